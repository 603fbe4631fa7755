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

// Whether the bytes can be accessed in parts of that size.
ISOMEM_DEVICE bool goes_in(unsigned part_bytes, const char* address, unsigned bytes) {
  return (address_of(address) | bytes) % part_bytes == 0;
}

template <size_t kElementBytes>
ISOMEM_DEVICE Payload read_payload(const char* address, unsigned bytes) {
  if (usually(goes_in(8, address, bytes))) return {read_parts<uint64_t>(address, bytes), bytes};
  if (kElementBytes < 4 && goes_in(4, address, bytes))
    return {read_parts<uint32_t>(address, bytes), bytes};
  return {read_parts<Word<kElementBytes>>(address, bytes), bytes};
}

template <size_t kElementBytes>
ISOMEM_DEVICE void write_payload(char* address, Payload payload) {
  if (usually(goes_in(8, address, payload.bytes))) {
    write_parts<uint64_t>(address, payload);
  } else if (kElementBytes < 4 && goes_in(4, address, payload.bytes)) {
    write_parts<uint32_t>(address, payload);
  } else {
    write_parts<Word<kElementBytes>>(address, payload);
  }
}

}  // namespace isomem::device
