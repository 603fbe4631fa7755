#pragma once

#include "isomem/platform/types.h"

namespace isomem {  // NOLINT(modernize-concat-nested-namespaces): C++11
namespace platform {

static inline const char* cause_of(cudaError_t result) {
  if (result == cudaSuccess) return nullptr;
  cudaGetLastError();
  return cudaGetErrorString(result);
}

static inline const char* resident_blocks(const void* kernel, dim3 block, size_t shared_bytes,
                                          int* blocks) {
  const auto threads = static_cast<int>(block.x * block.y * block.z);
  int device = 0;
  int multiprocessors = 0;
  int on_each = 0;
  cudaError_t result =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, kernel, threads, shared_bytes);
  if (result == cudaSuccess) result = cudaGetDevice(&device);
  if (result == cudaSuccess)
    result = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  *blocks = multiprocessors * on_each;
  return cause_of(result);
}

static inline const char* launch_together(const void* kernel, dim3 grid, dim3 block,
                                          void** arguments, size_t shared_bytes,
                                          isomem_stream_t stream) {
  return cause_of(
      cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream));
}

}  // namespace platform
}  // namespace isomem
