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

ISOMEM_DEVICE bool is_whole_payload(const char* address, unsigned bytes) {
  return bytes == kPayloadBytes && address_of(address) % kPayloadBytes == 0;
}

template <size_t kElementBytes>
ISOMEM_DEVICE Payload read_payload(const char* address, unsigned bytes) {
  if (is_whole_payload(address, bytes)) return {platform::load<uint64_t>(address), bytes};
  Array<Word<kElementBytes>, uint64_t> elements{};
  ISOMEM_UNROLL
  for (unsigned at = 0; at < kPayloadBytes; at += kElementBytes) {
    if (at < bytes)
      elements.at[at / kElementBytes] = platform::load<Word<kElementBytes>>(address + at);
  }
  return {bit_cast<uint64_t>(elements), bytes};
}

template <size_t kElementBytes>
ISOMEM_DEVICE void write_payload(char* address, Payload payload) {
  if (is_whole_payload(address, payload.bytes)) return platform::store(address, payload.bits);
  const auto elements = bit_cast<Array<Word<kElementBytes>, uint64_t>>(payload.bits);
  ISOMEM_UNROLL
  for (unsigned at = 0; at < kPayloadBytes; at += kElementBytes) {
    if (at < payload.bytes) platform::store(address + at, elements.at[at / kElementBytes]);
  }
}

}  // namespace isomem::device
