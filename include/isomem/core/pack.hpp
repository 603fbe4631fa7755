#pragma once

#include "isomem/core/integers.h"

namespace isomem {

// The widest access that a thread can make, and the unit in which bulk data moves.
struct alignas(16) Pack {
  uint32_t word[4];
};

inline constexpr size_t kPackBytes = sizeof(Pack);

}  // namespace isomem
