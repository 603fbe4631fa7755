/* The standard integer types and their limits, also under NVRTC, which has no host headers. */
#pragma once

#ifdef __CUDACC_RTC__

#include <cuda/std/climits>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>

using cuda::std::int8_t, cuda::std::int16_t, cuda::std::int32_t, cuda::std::int64_t;
using cuda::std::ptrdiff_t, cuda::std::uintptr_t;
using cuda::std::uint8_t, cuda::std::uint16_t, cuda::std::uint32_t, cuda::std::uint64_t;

#else

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#endif
