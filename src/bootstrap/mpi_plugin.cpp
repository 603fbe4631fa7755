#include "bootstrap/mpi_plugin.hpp"

#include <mpi.h>

namespace {

bool started_here = false;

bool holds(int (*query)(int*)) {
  int answer = 0;
  query(&answer);
  return answer != 0;
}

MPI_Comm resolve(const void* communicator) {
  return communicator != nullptr ? *static_cast<const MPI_Comm*>(communicator) : MPI_COMM_WORLD;
}

const char* join(const void* communicator, int* rank, int* size) {
  if (holds(MPI_Finalized)) return "MPI has been finalized; initialise before MPI_Finalize";
  if (!holds(MPI_Initialized)) {
    if (communicator != nullptr) return "MPI is not running; call MPI_Init first";
    if (MPI_Init(nullptr, nullptr) != MPI_SUCCESS) return "MPI_Init failed";
    started_here = true;
  }
  MPI_Comm comm = resolve(communicator);
  if (comm == MPI_COMM_NULL) return "the communicator is MPI_COMM_NULL";
  const bool known =
      MPI_Comm_rank(comm, rank) == MPI_SUCCESS && MPI_Comm_size(comm, size) == MPI_SUCCESS;
  return known ? nullptr : "attr->mpi_comm does not point at a valid MPI_Comm";
}

const char* all_gather(const void* communicator, const std::byte* mine, std::byte* all,
                       int bytes_each) {
  const int result =
      MPI_Allgather(mine, bytes_each, MPI_BYTE, all, bytes_each, MPI_BYTE, resolve(communicator));
  return result == MPI_SUCCESS ? nullptr : "MPI_Allgather failed";
}

bool needs_finish() { return started_here && !holds(MPI_Finalized); }

void finish() { MPI_Finalize(); }

void abort_job(int status) {
  if (holds(MPI_Initialized) && !holds(MPI_Finalized)) MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace

const isomem::MpiPlugin* isomem_mpi_plugin() {
  static constexpr isomem::MpiPlugin kPlugin{join, all_gather, needs_finish, finish, abort_job};
  return &kPlugin;
}
