// A small slice as mailbox letters: letter i of a part holds its bytes from 8 * i on.
#pragma once

#include "isomem/device/collective/slice.hpp"

namespace isomem::device::collective {

// The whole group constructs it, sends, receives, and calls finish(). A result is written only when
// the caller's own letter for it has come, so it may replace the source.
template <class Group, size_t kElementBytes>
class Mail {
 public:
  ISOMEM_DEVICE explicit Mail(const Slice<Group>& slice)
      : Mail(slice, static_cast<unsigned>(slice.letters())) {}

  ISOMEM_DEVICE Mail(const Slice<Group>& slice, unsigned spacing)
      : slice_(slice),
        mailbox_(slice.group, slice.team, spacing),
        bytes_(static_cast<unsigned>(slice.bytes())) {}

  ISOMEM_DEVICE const Mailbox<Group>& mailbox() const { return mailbox_; }

  template <class Visit>
  ISOMEM_DEVICE void for_each_letter(Visit visit) const {
    ISOMEM_NO_UNROLL
    for (unsigned index = slice_.group.rank(); index < letters(); index += slice_.group.size())
      visit(index);
  }

  ISOMEM_DEVICE Payload read(Spot letter) const {
    return read_payload<kElementBytes>(slice_.source(letter.member) + letter.index * kPayloadBytes,
                                       bytes_in(letter.index));
  }

  ISOMEM_DEVICE void write(Spot letter, uint64_t bits) const {
    write_payload<kElementBytes>(slice_.dest(letter.member) + letter.index * kPayloadBytes,
                                 {bits, bytes_in(letter.index)});
  }

  // Sends each member its part of the source, or all of them the one part that there is.
  template <Pattern kPattern>
  ISOMEM_DEVICE void send() const {
    if constexpr (scatters(kPattern)) {
      for_each_pair([&](const Spot(&to)[2], bool both) {
        const Payload payloads[] = {read(to[0]), read(to[1])};
        mailbox_.send(to[0], payloads[0]);
        if (both) mailbox_.send(to[1], payloads[1]);
      });
    } else {
      for_each_letter([&](unsigned index) { mailbox_.send_to_all(index, read({0, index})); });
    }
  }

  // Each member's letters go to its part of the destination.
  ISOMEM_DEVICE void gather() const {
    for_each_pair([&](const Spot(&from)[2], bool both) {
      Payload payloads[2];
      mailbox_.receive(from, payloads);
      write(from[0], payloads[0].bits);
      if (both) write(from[1], payloads[1].bits);
    });
  }

  ISOMEM_DEVICE void finish() const { mailbox_.finish(); }

 private:
  ISOMEM_DEVICE unsigned letters() const { return divide_up(bytes_, unsigned{kPayloadBytes}); }

  ISOMEM_DEVICE unsigned bytes_in(unsigned index) const {
    return lesser(bytes_ - index * kPayloadBytes, unsigned{kPayloadBytes});
  }

  // Deals all members' letters among the threads, two at a time. An odd one comes twice.
  template <class Visit>
  ISOMEM_DEVICE void for_each_pair(Visit visit) const {
    ISOMEM_NO_UNROLL
    for (RowsCursor cursor(slice_.group, slice_.team.size(), letters()); cursor.inside();) {
      const Position first = cursor.take();
      const Position second = cursor.take();
      const Spot pair[] = {spot_at(first), spot_at(second.inside ? second : first)};
      visit(pair, second.inside);
    }
  }

  ISOMEM_DEVICE static Spot spot_at(Position cell) {
    return {static_cast<int>(cell.row), static_cast<unsigned>(cell.column)};
  }

  const Slice<Group>& slice_;
  Mailbox<Group> mailbox_;
  unsigned bytes_;
};

}  // namespace isomem::device::collective
