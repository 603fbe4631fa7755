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

// One exchange. The whole group constructs it, sends, receives, and calls finish().
template <class Group>
class Mailbox {
 public:
  // Beyond a few letters a thread, two barriers and a direct transfer are faster.
  ISOMEM_DEVICE static bool suits(Team team, size_t letters) {
    return letters > 0 && letters <= 4 * (Group::kTypicalSize + 1) &&
           letters <= team.slot().letters_per_member;
  }

  ISOMEM_DEVICE Mailbox(Group group, Team team) : group_(group), team_(team) {
    group_.sync();
    epoch_ = team_.slot().mailbox_epoch;
    letters_per_member_ = team_.slot().letters_per_member;
  }

  // Sends each member the letter that payload_for(its rank) gives.
  template <class PayloadFor>
  ISOMEM_DEVICE void send_to_each(unsigned index, PayloadFor payload_for) const {
    const unsigned position = team_.rank() * letters_per_member_ + index;
    ISOMEM_NO_UNROLL
    for (int first = 0; first < team_.size(); first += kAtOnce) {
      TeamSlot* slots[kAtOnce];
      Payload payloads[kAtOnce];
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        slots[i] = team_.slot_of(first + i);
        payloads[i] = payload_for(lesser(first + i, team_.size() - 1));
      }
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i >= team_.size()) break;
        platform::store_relaxed(buffer(*slots[i]) + position, seal(payloads[i]));
      }
    }
  }

  ISOMEM_DEVICE void send_to_all(unsigned index, Payload payload) const {
    send_to_each(index, [payload](int /*member*/) { return payload; });
  }

  // Waits for one letter from each member, and hands them over in rank order.
  template <class Take>
  ISOMEM_DEVICE void receive_from_all(unsigned index, Take take) const {
    ISOMEM_NO_UNROLL
    for (int first = 0; first < team_.size(); first += kAtOnce) {
      Letter letters[kAtOnce];
      await(letters, first, index);
      ISOMEM_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i < team_.size()) take(open(letters[i]));
      }
    }
  }

  ISOMEM_DEVICE Payload receive_from(int member, unsigned index) const {
    Letter letter[1];
    await(letter, member, index);
    return open(letter[0]);
  }

  ISOMEM_DEVICE void finish() const {
    group_.sync();
    if (epoch_ >= kEpochs - 2) clear();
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

  ISOMEM_DEVICE Letter look(int sender, unsigned index) const {
    return platform::load_relaxed(buffer(team_.slot()) + (sender * letters_per_member_ + index));
  }

  // The letters of consecutive members. Beyond the last, its letter is repeated.
  template <int kCount>
  ISOMEM_DEVICE void await(Letter (&letters)[kCount], int first, unsigned index) const {
    const int last = lesser(first + kCount, team_.size()) - 1;
    for (Vigil vigil;;) {
      ISOMEM_UNROLL
      for (int i = 0; i < kCount; ++i) letters[i] = look(lesser(first + i, last), index);
      unsigned differences = 0;
      ISOMEM_UNROLL
      for (const Letter& letter : letters) differences |= staleness(letter);
      if (differences >> kLengthBits == 0) return;
      vigil.pause(team_, [&] {
        int sender = first;
        ISOMEM_NO_UNROLL
        while (sender < last && staleness(look(sender, index)) >> kLengthBits == 0) ++sender;
        return sender;
      });
    }
  }

  // Above the length, zero for a letter of this exchange.
  ISOMEM_DEVICE unsigned staleness(Letter letter) const {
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
  unsigned epoch_;
  unsigned letters_per_member_;
};

}  // namespace isomem::device
