// A library that only starts and stops the job.
#include <nvshmem.h>

#include <isomem/portable.hpp>

extern "C" int* start() {
  nvshmem_init();
  isomem::set_device(nvshmem_my_pe() % isomem::device_count());
  return static_cast<int*>(nvshmem_malloc(sizeof(int)));
}

extern "C" void stop() { nvshmem_finalize(); }
