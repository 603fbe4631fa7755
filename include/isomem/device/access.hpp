// The ways in which one cell of a region is read and written. Reading has two steps, so that a
// thread can issue several loads before it needs the result of any.
#pragma once

#include "isomem/core/pack.hpp"
#include "isomem/device/basics.hpp"

namespace isomem::device {

// A pack or an element that is aligned on both sides.
template <class AlignedUnit>
struct AlignedAccess {
  using Unit = AlignedUnit;
  using Loaded = Unit;

  ISOMEM_DEVICE Loaded load(const char* address) const { return platform::load<Unit>(address); }
  ISOMEM_DEVICE Unit unpack(Loaded loaded, const char* /*address*/) const { return loaded; }
  ISOMEM_DEVICE void store(char* address, Unit unit) const { platform::store(address, unit); }
};

// An aligned pack whose copies are not worth keeping in the caches.
struct PassingOnAccess : AlignedAccess<Pack> {
  ISOMEM_DEVICE void store(char* address, Pack pack) const {
    platform::store_streaming(address, pack);
  }
};

// Nor is its source.
struct StreamingAccess : PassingOnAccess {
  ISOMEM_DEVICE Pack load(const char* address) const { return platform::load_streaming(address); }
};

// A pack that is aligned only where it is stored. It is cut, in registers, from the two aligned
// packs that hold it, so up to kPackBytes on either side of it are read.
struct ShiftedAccess : AlignedAccess<Pack> {
  struct Loaded {
    Pack low;
    Pack high;
  };

  ISOMEM_DEVICE Loaded load(const char* address) const {
    const char* const low = address - address_of(address) % kPackBytes;
    return {platform::load<Pack>(low), platform::load<Pack>(low + kPackBytes)};
  }

  // Shifts by 8, by 4 and by 0 to 3 bytes in turn: registers cannot be indexed by a variable.
  ISOMEM_DEVICE Pack unpack(Loaded loaded, const char* address) const {
    auto words = bit_cast<Array<uint32_t, Loaded>>(loaded);
    const auto shift = static_cast<unsigned>(address_of(address));
    ISOMEM_UNROLL
    for (int i = 0; i < 6; ++i) words.at[i] = (shift & 8) != 0 ? words.at[i + 2] : words.at[i];
    ISOMEM_UNROLL
    for (int i = 0; i < 5; ++i) words.at[i] = (shift & 4) != 0 ? words.at[i + 1] : words.at[i];
    Pack pack{};
    ISOMEM_UNROLL
    for (int i = 0; i < 4; ++i) {
      const uint64_t pair = uint64_t{words.at[i + 1]} << 32 | words.at[i];
      pack.word[i] = static_cast<uint32_t>(pair >> (shift % 4 * 8));
    }
    return pack;
  }
};

// The widest word, up to 8 bytes, that divides every address and length of a copy. An aligned
// variable is therefore never torn, whatever type the call named.
class WidestAccess {
 public:
  using Unit = uint64_t;
  using Loaded = uint64_t;

  // `alignments` is the bitwise or of those addresses and lengths.
  ISOMEM_DEVICE explicit WidestAccess(size_t alignments) {
    const auto bits = static_cast<unsigned>(alignments | sizeof(Unit));
    bytes_ = bits & (0 - bits);
  }

  ISOMEM_DEVICE unsigned bytes() const { return bytes_; }

  ISOMEM_DEVICE Loaded load(const char* address) const {
    if (bytes_ == 8) return platform::load<uint64_t>(address);
    if (bytes_ == 4) return platform::load<uint32_t>(address);
    if (bytes_ == 2) return platform::load<uint16_t>(address);
    return platform::load<uint8_t>(address);
  }

  ISOMEM_DEVICE Unit unpack(Loaded loaded, const char* /*address*/) const { return loaded; }

  ISOMEM_DEVICE void store(char* address, Unit unit) const {
    if (bytes_ == 8) platform::store(address, unit);
    if (bytes_ == 4) platform::store(address, static_cast<uint32_t>(unit));
    if (bytes_ == 2) platform::store(address, static_cast<uint16_t>(unit));
    if (bytes_ == 1) platform::store(address, static_cast<uint8_t>(unit));
  }

 private:
  unsigned bytes_;
};

}  // namespace isomem::device
