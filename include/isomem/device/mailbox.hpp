// Small messages in one hop and with no fence: each 8-byte word carries its own tag, so a reader
// that sees the tag has the payload.
//
// Two buffers, by the parity of the epoch, suffice because in every exchange each member sends at
// least one letter to every member and hears from each. A member that starts exchange n + 2 has
// heard everyone's n + 1, which they sent only when they had finished reading n.
#pragma once

#include "isomem/device/payload.hpp"
#include "isomem/device/vigil.hpp"

namespace isomem::device {

// A letter to or from a member.
struct Spot {
  int member;
  unsigned index;
};

// One exchange. The whole group constructs it, sends, receives, and calls finish().
template <class Group>
class Mailbox {
 public:
  // Beyond a few letters a thread, two barriers and a direct transfer are faster.
  ISOMEM_DEVICE static bool is_quick(size_t letters) {
    return letters > 0 && letters <= 4 * (Group::kTypicalSize + 1);
  }

  // For an exchange in which every member sends that many.
  ISOMEM_DEVICE static bool suits(Team team, size_t letters) {
    return is_quick(letters) && static_cast<unsigned>(letters) * team.size() <= kMailboxLetters;
  }

  // Letter i of member m lies at m * `spacing` + i. All members must give the same spacing.
  ISOMEM_DEVICE Mailbox(Group group, Team team, unsigned spacing)
      : group_(group), team_(team), spacing_(spacing) {
    group_.sync();
    epoch_ = team_.slot().mailbox_epoch;
  }

  ISOMEM_DEVICE void send(Spot to, Payload payload) const {
    post(team_.slot_of(to.member), to.index, payload);
  }

  ISOMEM_DEVICE void send_to_all(unsigned index, Payload payload) const {
    ISOMEM_NO_UNROLL
    for (int first = 0; first < team_.size(); first += kAtOnce) {
      TeamSlot* slots[kAtOnce];
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) slots[i] = team_.slot_of(first + i);
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i < team_.size()) post(slots[i], index, payload);
      }
    }
  }

  // Waits for all of these letters at once.
  template <int kCount>
  ISOMEM_DEVICE void receive(const Spot (&from)[kCount], Payload (&payloads)[kCount]) const {
    for (Vigil vigil;;) {
      unsigned differences[kCount];
      unsigned all = 0;
      ISOMEM_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const Letter letter = look(from[i]);
        differences[i] = difference_from_this_tag(letter);
        all |= differences[i];
        payloads[i] = open(letter);
      }
      if (all >> kLengthBits == 0) return;
      vigil.pause(team_, [&] {
        int missing = from[0].member;
        ISOMEM_UNROLL
        for (int i = 1; i < kCount; ++i)
          missing = differences[i] >> kLengthBits != 0 ? from[i].member : missing;
        return missing;
      });
    }
  }

  ISOMEM_DEVICE Payload receive(Spot from) const {
    Payload payload[1];
    receive({from}, payload);
    return payload[0];
  }

  // Waits for one letter from each member, and hands them over in rank order.
  template <class Take>
  ISOMEM_DEVICE void receive_from_all(unsigned index, Take take) const {
    ISOMEM_NO_UNROLL
    for (int first = 0; first < team_.size(); first += kAtOnce) {
      Spot from[kAtOnce];
      Payload payloads[kAtOnce];
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) from[i] = {lesser(first + i, team_.size() - 1), index};
      receive(from, payloads);
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i < team_.size()) take(payloads[i]);
      }
    }
  }

  ISOMEM_DEVICE void finish() const {
    group_.sync();
    if (!usually(epoch_ < kEpochs - 2)) clear();
    if (group_.rank() == 0) team_.slot().mailbox_epoch = (epoch_ + 1) % kEpochs;
    group_.sync();
  }

 private:
  // Few enough that ordinary runs exercise the wrap.
  static constexpr unsigned kEpochs = 1U << 16;
  static constexpr unsigned kLengthBits = 4;
  static constexpr int kAtOnce = 4;

  // A tag is this with the payload's length in its low bits. It is never that of cleared memory.
  ISOMEM_DEVICE unsigned this_tag() const { return (epoch_ + 1) << kLengthBits; }

  ISOMEM_DEVICE static unsigned tag_of(uint64_t word) { return word >> 32; }

  ISOMEM_DEVICE Letter* buffer(TeamSlot& slot) const { return slot.mailbox[epoch_ % 2]; }

  ISOMEM_DEVICE void post(TeamSlot* to, unsigned index, Payload payload) const {
    platform::store_relaxed(buffer(*to) + (team_.rank() * spacing_ + index), seal(payload));
  }

  ISOMEM_DEVICE Letter look(Spot from) const {
    return platform::load_relaxed(buffer(team_.slot()) + (from.member * spacing_ + from.index));
  }

  // Above the length, zero for a letter of this exchange.
  ISOMEM_DEVICE unsigned difference_from_this_tag(Letter letter) const {
    return (tag_of(letter.word[0]) ^ this_tag()) | (tag_of(letter.word[1]) ^ this_tag());
  }

  ISOMEM_DEVICE Letter seal(Payload payload) const {
    const uint64_t tag = uint64_t{this_tag() | payload.bytes} << 32;
    return {{tag | static_cast<uint32_t>(payload.bits), tag | payload.bits >> 32}};
  }

  ISOMEM_DEVICE static Payload open(Letter letter) {
    return {letter.word[1] << 32 | static_cast<uint32_t>(letter.word[0]),
            tag_of(letter.word[0]) % (1U << kLengthBits)};
  }

  // Old tags must be gone before their epochs come round again. No member writes to this buffer
  // until it has this PE's next letter, which the fence orders after the clearing.
  ISOMEM_DEVICE void clear() const {
    ISOMEM_NO_UNROLL
    for (unsigned i = group_.rank(); i < kMailboxLetters; i += group_.size()) {
      platform::store_relaxed(buffer(team_.slot()) + i, Letter{});
    }
    platform::fence_release();
  }

  Group group_;
  Team team_;
  unsigned spacing_;
  unsigned epoch_;
};

}  // namespace isomem::device
