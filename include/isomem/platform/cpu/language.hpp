// CUDA's language extensions for the host compiler. A block is one OS thread, and its threads are
// fibers that give way to each other in every sync and every polling loop.
#pragma once

#include "isomem/core/linkage.h"
#include "isomem/platform/cpu/dim3.hpp"

#define __global__
#define __device__
#define __host__
#define __shared__ thread_local
#define __launch_bounds__(...)

ISOMEM_EXPORT extern __thread dim3 threadIdx, blockIdx, blockDim, gridDim;

ISOMEM_EXPORT void __syncthreads();
ISOMEM_EXPORT void __syncwarp();
