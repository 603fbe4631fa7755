// The part of the MPI bootstrap that links against MPI. It is loaded only when it is needed.
#pragma once

#include <cstddef>

#include "isomem/core/linkage.h"

namespace isomem {

// A null `communicator` means MPI_COMM_WORLD. A result is null, or the reason for a failure.
struct MpiPlugin {
  const char* (*join)(const void* communicator, int* rank, int* size);
  const char* (*all_gather)(const void* communicator, const std::byte* mine, std::byte* all,
                            int bytes_each);
  bool (*needs_finish)();
  void (*finish)();
  void (*abort)(int status);
};

}  // namespace isomem

ISOMEM_C_API const isomem::MpiPlugin* isomem_mpi_plugin();
