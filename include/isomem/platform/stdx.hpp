// The standard library that works on the host and in kernels, as isomem::stdx.
#pragma once

#include "isomem/platform/config.h"

#ifdef ISOMEM_BACKEND_CUDA

#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>

namespace isomem {
namespace stdx = cuda::std;
}

#else

#include <limits>
#include <tuple>
#include <type_traits>

namespace isomem {
namespace stdx = std;
}

#endif
