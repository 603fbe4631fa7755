#pragma once

#include "isomem/device/basics.hpp"

namespace isomem::device {

// The end of a copy that starts on a pack but ends between two: the usual ragged case. The group's
// last thread loads it before the packs and stores it afterwards, so a short copy waits for memory
// once. Each binary digit of its length is one access, which tears no aligned variable.
class Tail {
 public:
  template <class Group>
  ISOMEM_DEVICE Tail(Group group, const char* to, const char* from, size_t bytes) {
    const bool starts_on_a_pack = (address_of(to) | address_of(from)) % kPackBytes == 0;
    const unsigned tail_bytes = starts_on_a_pack ? bytes % kPackBytes : 0;
    rest_ = bytes ^ tail_bytes;
    mine_ = group.rank() == group.size() - 1 ? tail_bytes : 0;
    for_each_word([&](auto& word, size_t offset) {
      word = platform::load<stdx::remove_reference_t<decltype(word)>>(from + offset);
    });
  }

  // The bytes before it.
  ISOMEM_DEVICE size_t rest() const { return rest_; }

  ISOMEM_DEVICE void store(char* to) {
    for_each_word([&](auto word, size_t offset) { platform::store(to + offset, word); });
  }

 private:
  template <class Visit>
  ISOMEM_DEVICE void for_each_word(Visit visit) {
    if ((mine_ & 8) != 0) visit(eight_, rest_);
    if ((mine_ & 4) != 0) visit(four_, rest_ | (mine_ & 8));
    if ((mine_ & 2) != 0) visit(two_, rest_ | (mine_ & 12));
    if ((mine_ & 1) != 0) visit(one_, rest_ | (mine_ & 14));
  }

  size_t rest_;
  unsigned mine_;
  uint64_t eight_ = 0;
  uint32_t four_ = 0;
  uint16_t two_ = 0;
  uint8_t one_ = 0;
};

}  // namespace isomem::device
