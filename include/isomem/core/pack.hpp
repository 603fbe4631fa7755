#pragma once

#include "isomem/core/integers.h"

namespace isomem {

// The widest access that a thread can make, and the unit in which bulk data moves.
struct alignas(16) Pack {
  uint32_t word[4];
};

inline constexpr size_t kPackBytes = sizeof(Pack);

// A word of 1, 2, 4 or 8 bytes, from the low end.
struct AnyWord {
  uint32_t low;
  uint32_t high;
};

}  // namespace isomem
