/* The vendor's types that appear in the interface, and what code this file can hold. */
#pragma once

#include "isomem/platform/config.h"

#ifndef __CUDACC_RTC__
#define ISOMEM_HAS_HOST_CODE
#endif

#ifdef ISOMEM_BACKEND_CUDA

#ifdef __CUDACC_RTC__
typedef struct CUstream_st* isomem_stream_t;
#else
#include <cuda.h>
#include <cuda_runtime.h>
#define ISOMEM_HAS_MODULES
typedef cudaStream_t isomem_stream_t;
#endif
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
typedef __nv_bfloat16 isomem_bfloat16_t;
#endif
#if defined(__CUDACC__) && !defined(NVSHMEM_HOSTLIB_ONLY)
#if __cplusplus < 201703L
#error \
    "device code needs -std=c++17 or later; a file with none may define NVSHMEM_HOSTLIB_ONLY instead"
#endif
#define ISOMEM_HAS_DEVICE_CODE
#ifndef __CUDA_ARCH__
/* The compiler goes over the file once more for kernels. This time it needs only their calls'
 * names. */
#define ISOMEM_IN_HOST_PASS
#endif
#endif

#else

#ifdef __cplusplus
#include "isomem/platform/cpu/half.hpp"
#endif
typedef struct __attribute__((aligned(16))) double2 {
  double x, y;
} double2;
typedef struct isomem_cpu_stream* isomem_stream_t;
#if defined(__cplusplus) && __cplusplus >= 201703L && !defined(NVSHMEM_HOSTLIB_ONLY)
#define ISOMEM_HAS_DEVICE_CODE
#endif

#endif
