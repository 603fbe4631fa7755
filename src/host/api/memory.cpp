#include <cstdint>

#include "host/api/boundary.hpp"

using namespace isomem;

long nvshmem_error = 0;

namespace {

void* allocate(const char* call, Heap::Request request) {
  void* pointer = nullptr;
  status_from(call, [&] {
    const long earlier_error = std::exchange(nvshmem_error, 1);
    Job& started = job();
    nvshmem_error = earlier_error;
    if (request.bytes > 0) pointer = started.allocate(request);
  });
  return pointer;
}

}  // namespace

void* nvshmem_malloc(size_t size) { return allocate(__func__, {.bytes = size}); }

void* nvshmem_calloc(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  return allocate(__func__, {.bytes = bytes, .zeroed = true});
}

void* nvshmem_align(size_t alignment, size_t size) {
  return allocate(__func__, {.bytes = size, .alignment = alignment});
}

void nvshmem_free(void* pointer) {
  if (pointer == nullptr) return;
  or_end_job(__func__, [&] { job().release(static_cast<const char*>(pointer)); });
}

void* nvshmem_ptr(const void* pointer, int pe) {
  const Job* const started = runtime().started_job();
  if (started == nullptr) return nullptr;
  return started->peer_pointer(static_cast<const char*>(pointer), pe);
}

void* nvshmemx_mc_ptr(nvshmem_team_t team, const void* pointer) {
  const Job* const started = runtime().started_job();
  if (started == nullptr) return nullptr;
  return started->multicast_pointer(team, static_cast<const char*>(pointer));
}
