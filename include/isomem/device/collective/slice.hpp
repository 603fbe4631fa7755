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
#include "isomem/device/region.hpp"

namespace isomem::device::collective {

// Where a group stands among those that share the collective on one PE.
struct Seat {
  int block = 0;
  int blocks = 1;
  Past past = Past::kAny;
  bool in_annex =
      false;  // Its team is one of the world's annexes, and its slice fits that mailbox.
};

template <class Group>
struct Slice {
  Group group;
  Team team;
  Seat seat;
  Operands operands;
  Range range;  // of each part

  ISOMEM_DEVICE size_t bytes() const { return range.size(); }
  ISOMEM_DEVICE Run run() const { return {bytes()}; }
  ISOMEM_DEVICE size_t letters() const { return divide_up<size_t>(bytes(), kPayloadBytes); }

  ISOMEM_DEVICE const char* source(int part = 0) const {
    return operands.source + part * operands.bytes + range.begin;
  }
  ISOMEM_DEVICE char* dest(int part = 0) const {
    return operands.dest + part * operands.bytes + range.begin;
  }

  // Each block has a duplicate team, but those have no mailbox.
  ISOMEM_DEVICE Barrier<Group> barrier() const { return {group, team, seat.block}; }

  ISOMEM_DEVICE bool suits_mail() const {
    return seat.in_annex || (seat.blocks == 1 && Mailbox<Group>::suits(team, letters()));
  }

  ISOMEM_DEVICE void enter() const { barrier().sync(seat.past); }

  // Enters, and says whether members can load from each other's sources: whether all lie at one
  // offset of the heap. If not, otherwise() has run on every member by the time that this returns.
  template <class Otherwise>
  ISOMEM_DEVICE bool enter_to_load(Pattern pattern, Otherwise otherwise) const {
    const bool symmetric = in_heap(operands.source, operands.source_bytes(pattern, team.size()));
    const uint64_t claim = symmetric
                               ? address_of(operands.source) - address_of(platform::state().heap)
                               : Barrier<Group>::kLargestClaim;
    const bool loadable = barrier().sync_and_compare(claim, seat.past) && symmetric;
    if (usually(loadable)) return true;
    otherwise();
    barrier().sync_after_difference();
    return false;
  }

  ISOMEM_DEVICE void leave() const { barrier().sync(); }
};

template <class Group>
ISOMEM_DEVICE Slice<Group> slice_of(Group group, Team team, Operands operands, Seat seat) {
  const Range range = seat.blocks == 1
                          ? Range{0, operands.bytes}
                          : owned_range(operands.bytes, {0, 1, seat.block, seat.blocks});
  return {group, team, seat, operands, range};
}

// A whole collective by one group. Algorithm has a kPattern and a run(slice).
template <class Algorithm, class Group, class T>
ISOMEM_DEVICE int run(Group group, const char* name, int handle, T* dest, const T* source,
                      size_t count, int root = 0) {
  const Call call{name};
  const Operands operands = operands_of(dest, source, count, root);
  const Team team(call, handle);
  check(call, operands, Algorithm::kPattern, team.size(), team.rank());
  if (operands.bytes == 0) {
    group.sync();
  } else {
    Algorithm::run(slice_of(group, team, operands, {}));
  }
  return 0;
}

}  // namespace isomem::device::collective
