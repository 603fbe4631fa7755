// The tuples that work on the host and in kernels, in isomem::tuples.
#pragma once

#include "isomem/platform/config.h"

#ifdef ISOMEM_BACKEND_CUDA

#include <cuda/std/tuple>

namespace isomem {
namespace tuples = cuda::std;
}

#else

#include <tuple>

namespace isomem {
namespace tuples = std;
}

#endif
