// Part of a library of kernels. ENTRY names its function, which says whether the kernel saw the
// job.
#include <nvshmem.h>

#include <isomem/portable.hpp>

namespace {

__global__ void count_pes(int* word) {
  *word = 0;
  nvshmem_barrier_all();
  for (int pe = 0; pe < nvshmem_n_pes(); ++pe) nvshmem_int_atomic_inc(word, pe);
  nvshmem_barrier_all();
}

}  // namespace

extern "C" bool ENTRY(int* word) {
  isomem::launch(count_pes, 1, 1, 0, nullptr, word);
  return isomem::download(word, 1).front() == nvshmem_n_pes();
}
