// What a letter holds, and how that is taken from and put into a buffer of elements.
#pragma once

#include "isomem/device/basics.hpp"

namespace isomem::device {

// Up to 8 bytes, from the low end of `bits`.
struct Payload {
  uint64_t bits;
  unsigned bytes;
};

inline constexpr unsigned kPayloadBytes = sizeof(Payload::bits);

// Narrow elements go four bytes at a time where they can. Eight would need a branch more.
template <size_t kElementBytes>
using Widened = Word < kElementBytes<4 ? 4 : kElementBytes>;

template <class Part>
ISOMEM_DEVICE uint64_t read_parts(const char* address, unsigned bytes) {
  Array<Part, uint64_t> parts{};
  ISOMEM_UNROLL
  for (unsigned at = 0; at < kPayloadBytes; at += sizeof(Part)) {
    if (at < bytes) parts.at[at / sizeof(Part)] = platform::load<Part>(address + at);
  }
  return bit_cast<uint64_t>(parts);
}

template <class Part>
ISOMEM_DEVICE void write_parts(char* address, Payload payload) {
  const auto parts = bit_cast<Array<Part, uint64_t>>(payload.bits);
  ISOMEM_UNROLL
  for (unsigned at = 0; at < kPayloadBytes; at += sizeof(Part)) {
    if (at < payload.bytes) platform::store(address + at, parts.at[at / sizeof(Part)]);
  }
}

template <size_t kElementBytes>
ISOMEM_DEVICE Payload read_payload(const char* address, unsigned bytes) {
  const bool words = kElementBytes >= 4 || usually((address_of(address) | bytes) % 4 == 0);
  return {words ? read_parts<Widened<kElementBytes>>(address, bytes)
                : read_parts<Word<kElementBytes>>(address, bytes),
          bytes};
}

template <size_t kElementBytes>
ISOMEM_DEVICE void write_payload(char* address, Payload payload) {
  if (kElementBytes >= 4 || usually((address_of(address) | payload.bytes) % 4 == 0)) {
    write_parts<Widened<kElementBytes>>(address, payload);
  } else {
    write_parts<Word<kElementBytes>>(address, payload);
  }
}

}  // namespace isomem::device
