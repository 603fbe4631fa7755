// One group's share of a collective, and the two ways in which it meets its twins on other members.
//
// A small slice goes by mail, in one hop. For a large one the twins enter together, load from and
// store to each other's buffers, and leave together. Either way no buffer is touched before its PE
// has called, or after it has returned.
#pragma once

#include "isomem/device/barrier.hpp"
#include "isomem/device/collective/operands.hpp"
#include "isomem/device/mailbox.hpp"
#include "isomem/device/ownership.hpp"

namespace isomem::device::collective {

// Where a group stands among those that share the collective on one PE.
struct Seat {
  int block = 0;
  int blocks = 1;
  Past past = Past::kAny;
};

template <class Group>
struct Slice {
  Group group;
  Team team;
  Seat seat;
  Operands operands;  // `dest` and `source` point at this slice of their first parts
  size_t bytes;
  bool source_is_symmetric;

  ISOMEM_DEVICE const char* source(int part = 0) const {
    return operands.source + part * operands.bytes;
  }

  ISOMEM_DEVICE char* dest(int part = 0) const { return operands.dest + part * operands.bytes; }

  // Each block has a duplicate team, but the first alone a mailbox.
  ISOMEM_DEVICE Barrier<Group> barrier() const { return {group, team, seat.block}; }

  ISOMEM_DEVICE bool suits_mail() const {
    return seat.blocks == 1 && Mailbox<Group>::suits(team, divide_up<size_t>(bytes, kPayloadBytes));
  }

  ISOMEM_DEVICE void enter() const { barrier().sync(seat.past); }

  // Enters, and says whether members can load from each other's sources: whether all lie at one
  // offset of the heap. If not, otherwise() has run on every member by the time that this returns.
  template <class Otherwise>
  ISOMEM_DEVICE bool enter_to_load(Otherwise otherwise) const {
    const uint64_t claim = source_is_symmetric
                               ? address_of(source()) - address_of(platform::state().heap)
                               : Barrier<Group>::kLargestClaim;
    if (barrier().sync_and_compare(claim, seat.past) && source_is_symmetric) return true;
    otherwise();
    barrier().sync_after_difference();
    return false;
  }

  ISOMEM_DEVICE void leave() const { barrier().sync(); }
};

template <class Group>
ISOMEM_DEVICE Slice<Group> slice_of(Group group, Team team, Pattern pattern, Operands operands,
                                    Seat seat) {
  const bool symmetric = in_heap(operands.source, operands.source_bytes(pattern, team.size()));
  const Range range = seat.blocks == 1
                          ? Range{0, operands.bytes}
                          : owned_range(operands.bytes, {0, 1, seat.block, seat.blocks});
  operands.dest += range.begin;
  operands.source += range.begin;
  return {group, team, seat, operands, range.size(), symmetric};
}

// Eight bytes of a slice, or what is left at its end, and the letter in which they travel.
struct Piece {
  unsigned letter;
  unsigned offset;
  unsigned bytes;
};

template <class Group, class Visit>
ISOMEM_DEVICE void for_each_piece(Group group, unsigned bytes, Visit visit) {
  ISOMEM_NO_UNROLL
  for (unsigned letter = group.rank(); letter * kPayloadBytes < bytes; letter += group.size()) {
    const unsigned offset = letter * kPayloadBytes;
    visit(Piece{letter, offset, lesser(bytes - offset, unsigned{kPayloadBytes})});
  }
}

// A thread receives the pieces that it sent, so a collective in place needs no sync in between.
template <class Group, class Send, class Receive>
ISOMEM_DEVICE void exchange(const Mailbox<Group>& mailbox, Group group, unsigned bytes, Send send,
                            Receive receive) {
  for_each_piece(group, bytes, send);
  for_each_piece(group, bytes, receive);
  mailbox.finish();
}

// Sends each member its part of the source, or all of them the one part that there is.
template <Pattern kPattern, size_t kElementBytes, class Group>
ISOMEM_DEVICE void send_piece(const Mailbox<Group>& mailbox, const Slice<Group>& slice,
                              Piece piece) {
  const auto read = [&](int part) {
    return read_payload<kElementBytes>(slice.source(part) + piece.offset, piece.bytes);
  };
  if constexpr (scatters(kPattern)) {
    mailbox.send_to_each(piece.letter, read);
  } else {
    mailbox.send_to_all(piece.letter, read(0));
  }
}

// A whole collective by one group. Algorithm has a kPattern and a run(slice).
template <class Algorithm, class Group, class T>
ISOMEM_DEVICE int run(Group group, const char* name, int handle, T* dest, const T* source,
                      size_t count, int root = 0) {
  const Call call{name};
  const Operands operands = operands_of(dest, source, count, root);
  const Team team(call, handle);
  operands.check(call, Algorithm::kPattern, team.size(), team.rank());
  if (operands.bytes == 0) {
    group.sync();
  } else {
    Algorithm::run(slice_of(group, team, Algorithm::kPattern, operands, {}));
  }
  return 0;
}

}  // namespace isomem::device::collective
