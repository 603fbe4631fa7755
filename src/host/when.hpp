#pragma once

#include "isomem/platform/types.h"

namespace isomem {

enum class Completion { kOnReturn, kAtQuiet, kInStreamOrder };

// When an operation that the host issues is done.
struct When {
  Completion completion;
  isomem_stream_t stream = nullptr;
};

inline constexpr When kNow{Completion::kOnReturn};
inline constexpr When kByQuiet{Completion::kAtQuiet};

inline When on(isomem_stream_t stream) { return {Completion::kInStreamOrder, stream}; }

}  // namespace isomem
