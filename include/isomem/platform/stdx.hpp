// Type traits and limits for the host and for kernels, as isomem::stdx. NVRTC has only libcu++'s,
// which take a second longer to compile.
#pragma once

#ifdef __CUDACC_RTC__

#include <cuda/std/limits>
#include <cuda/std/type_traits>

namespace isomem {
namespace stdx = cuda::std;
}

#else

#include <limits>
#include <type_traits>

namespace isomem {
namespace stdx = std;
}

#endif
