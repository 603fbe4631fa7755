// Arithmetic on sizes and addresses, for the host and for kernels.
#pragma once

#include "isomem/core/integers.h"
#include "isomem/platform/qualifiers.h"

namespace isomem::device {

template <class T>
ISOMEM_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
ISOMEM_HOST_DEVICE constexpr T divide_up(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

// Larger than any heap, and small enough to be multiplied by a team's size.
inline constexpr size_t kTooLong = size_t{1} << 56;

// The length of `count` elements. One that does not fit stays too large for the heap.
ISOMEM_HOST_DEVICE size_t length_of(size_t count, size_t element_bytes) {
  return lesser(count, kTooLong / element_bytes) * element_bytes;
}

ISOMEM_HOST_DEVICE uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

ISOMEM_HOST_DEVICE char* bytes_of(void* pointer) { return static_cast<char*>(pointer); }

ISOMEM_HOST_DEVICE const char* bytes_of(const void* pointer) {
  return static_cast<const char*>(pointer);
}

ISOMEM_HOST_DEVICE bool lies_in(uintptr_t part, size_t part_bytes, uintptr_t whole,
                                size_t whole_bytes) {
  const size_t offset = part - whole;
  return offset <= whole_bytes && part_bytes <= whole_bytes - offset;
}

ISOMEM_HOST_DEVICE bool lies_in(const void* part, size_t part_bytes, const void* whole,
                                size_t whole_bytes) {
  return lies_in(address_of(part), part_bytes, address_of(whole), whole_bytes);
}

ISOMEM_HOST_DEVICE bool overlap(const void* a, size_t a_bytes, const void* b, size_t b_bytes) {
  return address_of(a) < address_of(b) + b_bytes && address_of(b) < address_of(a) + a_bytes;
}

}  // namespace isomem::device
