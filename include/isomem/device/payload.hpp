// How the words that a letter holds are taken from and put into a buffer of elements.
#pragma once

#include "isomem/device/basics.hpp"

namespace isomem::device {

// Reads up to a whole Unit, a Part at a time. What lies beyond `bytes` is zero.
template <class Unit, class Part>
ISOMEM_DEVICE Unit read_parts(const char* address, int bytes) {
  Array<Part, Unit> parts{};
  ISOMEM_UNROLL
  for (int at = 0; at < int{sizeof(Unit)}; at += sizeof(Part)) {
    if (at < bytes) parts.at[at / sizeof(Part)] = platform::load<Part>(address + at);
  }
  return bit_cast<Unit>(parts);
}

template <class Part, class Unit>
ISOMEM_DEVICE void write_parts(char* address, int bytes, Unit unit) {
  const auto parts = bit_cast<Array<Part, Unit>>(unit);
  ISOMEM_UNROLL
  for (int at = 0; at < int{sizeof(Unit)}; at += sizeof(Part)) {
    if (at < bytes) platform::store(address + at, parts.at[at / sizeof(Part)]);
  }
}

}  // namespace isomem::device
