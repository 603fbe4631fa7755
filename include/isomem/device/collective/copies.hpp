// The collectives that only move bytes: broadcast, fcollect and alltoall.
#pragma once

#include "isomem/device/collective/slice.hpp"
#include "isomem/device/copy_reduce.hpp"

namespace isomem::device::collective {

struct Broadcast {
  static constexpr Pattern kPattern = Pattern::kBroadcast;

  // Each member passes on a share of the root's source. One that they cannot load, the root sends.
  template <class Group>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice) {
    if (slice.suits_mail()) return by_mail(slice);
    const Team team = slice.team;
    const int root = slice.operands.root;
    const bool shared = slice.enter_to_load([] {});
    if (shared || team.rank() == root) {
      copy(slice.group, Run{slice.bytes}, at(on_pe(slice.source(), team.pe(root))),
           on_members(team, slice.dest()), shared ? Owner{team.rank(), team.size()} : Owner{});
    }
    slice.leave();
  }

 private:
  // The others send one empty letter, as every exchange needs.
  template <class Group>
  ISOMEM_DEVICE static void by_mail(const Slice<Group>& slice) {
    const Mailbox<Group> mailbox(slice.group, slice.team);
    const int root = slice.operands.root;
    const auto send = [&](Piece piece) {
      if (slice.team.rank() != root) piece.bytes = 0;
      if (piece.bytes > 0 || piece.letter == 0) send_piece<kPattern, 1>(mailbox, slice, piece);
    };
    exchange(mailbox, slice.group, slice.bytes, send, [&](Piece piece) {
      write_payload<1>(slice.dest() + piece.offset, mailbox.receive_from(root, piece.letter));
      if (piece.letter == 0) mailbox.receive_from_all(0, [](Payload /*heard*/) {});
    });
  }
};

// Every member stores into its own part of every member's destination.
template <Pattern kGathering>
struct Gather {
  static constexpr Pattern kPattern = kGathering;

  template <class Group>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice) {
    if (slice.suits_mail()) return by_mail(slice);
    const Team team = slice.team;
    char* const own_part = slice.dest(team.rank());
    slice.enter();
    if constexpr (scatters(kPattern)) {
      // Each starts with another member, so that no link carries everyone's stores at once.
      ISOMEM_NO_UNROLL
      for (int turn = team.rank(); turn < team.rank() + team.size(); ++turn) {
        const int member = turn < team.size() ? turn : turn - team.size();
        copy(slice.group, Run{slice.bytes}, at(slice.source(member)),
             at(on_pe(own_part, team.pe(member))));
      }
    } else {
      copy(slice.group, Run{slice.bytes}, at(slice.source()), on_members(team, own_part));
    }
    slice.leave();
  }

 private:
  template <class Group>
  ISOMEM_DEVICE static void by_mail(const Slice<Group>& slice) {
    const Mailbox<Group> mailbox(slice.group, slice.team);
    const auto send = [&](Piece piece) { send_piece<kPattern, 1>(mailbox, slice, piece); };
    exchange(mailbox, slice.group, slice.bytes, send, [&](Piece piece) {
      int part = 0;
      mailbox.receive_from_all(piece.letter, [&](Payload payload) {
        write_payload<1>(slice.dest(part++) + piece.offset, payload);
      });
    });
  }
};

using Fcollect = Gather<Pattern::kFcollect>;
using Alltoall = Gather<Pattern::kAlltoall>;

}  // namespace isomem::device::collective
