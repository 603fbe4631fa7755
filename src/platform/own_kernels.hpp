// The shape of the library's own kernels.
#pragma once

#include "isomem/platform/config.h"

namespace isomem::platform {

#if defined(ISOMEM_BACKEND_CUDA)
inline constexpr unsigned kOwnBlockThreads = 256;
#else
inline constexpr unsigned kOwnBlockThreads = 1;  // which needs no fiber
#endif

}  // namespace isomem::platform
