/* Collective launch: a kernel whose blocks are all resident together. */
#pragma once

#include "nvshmem/stamp.h"

#if defined(__cplusplus) && defined(ISOMEM_HAS_HOST_CODE)
#include "isomem/platform/cooperative.hpp"

namespace isomem {

/* Prints the cause, and returns NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED. */
ISOMEM_EXPORT int refuse_launch(const char* call, const char* cause);

}  // namespace isomem

/* Each file has its own copy of these: only the CUDA runtime that it is linked with knows its
 * kernels. */

static inline int nvshmemx_collective_launch_query_gridsize(const void* func, dim3 block,
                                                            void** /*args*/, size_t shared_bytes,
                                                            int* gridsize) {
  const char* const failure =
      gridsize == nullptr ? "the pointer for the result is null"
                          : isomem::platform::resident_blocks(func, block, shared_bytes, gridsize);
  return failure == nullptr ? 0 : isomem::refuse_launch(__func__, failure);
}

static inline int nvshmemx_collective_launch(const void* func, dim3 grid, dim3 block, void** args,
                                             size_t shared_bytes, isomem_stream_t stream) {
  int resident = 0;
  const char* failure = isomem::platform::resident_blocks(func, block, shared_bytes, &resident);
  if (failure != nullptr) return isomem::refuse_launch(__func__, failure);

  if ((grid.x | grid.y | grid.z) == 0) grid = dim3(static_cast<unsigned>(resident));
  const double blocks = 1.0 * grid.x * grid.y * grid.z;
  failure = blocks < 1 || blocks > resident
                ? "the grid is empty, or has more blocks than are resident together; "
                  "nvshmemx_collective_launch_query_gridsize gives their number"
                : isomem::platform::launch_together(func, grid, block, args, shared_bytes, stream);
  return failure == nullptr ? 0 : isomem::refuse_launch(__func__, failure);
}

#endif
