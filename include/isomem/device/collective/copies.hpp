// The collectives that only move bytes: broadcast, fcollect and alltoall.
#pragma once

#include "isomem/device/collective/mail.hpp"
#include "isomem/device/copy_reduce.hpp"

namespace isomem::device::collective {

struct Broadcast {
  static constexpr Pattern kPattern = Pattern::kBroadcast;

  // Each member passes on a share of the root's source. One that they cannot load, the root sends.
  template <class Group>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice) {
    const Team team = slice.team;
    if (suits_mail(slice)) {
      by_mail(slice);
      return;
    }
    const int root = slice.operands.root;
    const bool shared = slice.enter_to_load(kPattern, [] {});
    if (shared || team.rank() == root) {
      copy(slice.group, slice.run(), at(on_pe(slice.source(), team.pe(root))),
           on_members(team, slice.dest()), shared ? Owner{team.rank(), team.size()} : Owner{});
    }
    slice.leave();
  }

 private:
  // The root alone sends, so it can fill the mailbox, if that takes it only a few stores a thread.
  template <class Group>
  ISOMEM_DEVICE static bool suits_mail(const Slice<Group>& slice) {
    const auto letters = static_cast<unsigned>(slice.letters());
    const unsigned members = slice.team.size();
    return slice.seat.in_annex ||
           (slice.seat.blocks == 1 && Mailbox<Group>::is_quick(slice.letters()) &&
            letters * members <= 16 * (Group::kTypicalSize + 4) &&
            letters + 2 * members <= kMailboxLetters);
  }

  // Every member sends the one empty letter that an exchange needs, so the root's data has nearly
  // the whole mailbox, behind those.
  template <class Group>
  ISOMEM_DEVICE static void by_mail(const Slice<Group>& slice) {
    const Mail<Group, 1> mail(slice, 1);
    const Mailbox<Group>& mailbox = mail.mailbox();
    const int root = slice.operands.root;
    const int members = slice.team.size();
    // From the far end of the group, where threads are least likely to have data to see to.
    const auto first = static_cast<int>(slice.group.size() - 1 - slice.group.rank());
    for (int member = first; member < members; member += slice.group.size())
      mailbox.send({member, 0}, {});
    if (slice.team.rank() == root) {
      mail.for_each_letter(
          [&](unsigned index) { mailbox.send_to_all(members + index, mail.read({0, index})); });
    }
    mail.for_each_letter([&](unsigned index) {
      mail.write({0, index}, mailbox.receive({root, members + index}).bits);
    });
    for (int member = first; member < members; member += slice.group.size())
      mailbox.receive({member, 0});
    mail.finish();
  }
};

// Every member stores into its own part of every member's destination.
template <Pattern kGathering>
struct Gather {
  static constexpr Pattern kPattern = kGathering;

  template <class Group>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice) {
    if (slice.suits_mail()) {
      const Mail<Group, 1> mail(slice);
      mail.template send<kPattern>();
      mail.gather();
      mail.finish();
      return;
    }
    const Team team = slice.team;
    char* const own_part = slice.dest(team.rank());
    slice.enter();
    if constexpr (scatters(kPattern)) {
      // Each starts with another member, so that no link carries everyone's stores at once.
      ISOMEM_NO_UNROLL
      for (int turn = team.rank(); turn < team.rank() + team.size(); ++turn) {
        const int member = turn < team.size() ? turn : turn - team.size();
        copy(slice.group, slice.run(), at(slice.source(member)), on_member(team, member, own_part));
      }
    } else {
      copy(slice.group, slice.run(), at(slice.source()), on_members(team, own_part));
    }
    slice.leave();
  }
};

using Fcollect = Gather<Pattern::kFcollect>;
using Alltoall = Gather<Pattern::kAlltoall>;

}  // namespace isomem::device::collective
