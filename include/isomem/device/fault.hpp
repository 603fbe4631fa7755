// How a kernel refuses bad input. Kernels rarely look at a result, and peers may already be waiting
// for the caller, so a refusal ends the job.
#pragma once

#include "isomem/device/basics.hpp"

namespace isomem::device {

ISOMEM_COLD_DEVICE void report(const char* call, FaultKind kind, int64_t value) {
  Fault* const fault = platform::state().fault;
  if (fault == nullptr) platform::fail_before_init();
  if (platform::atomic_swap(&fault->claimed, uint32_t{1}) == 0) {
    fault->kind = kind;
    fault->block = block_in_grid();
    fault->thread = thread_in_block();
    fault->value = value;
    ISOMEM_NO_UNROLL
    for (size_t i = 0; i + 1 < sizeof fault->call && call[i] != 0; ++i) fault->call[i] = call[i];
    platform::fence_release();  // pairs with the service thread's acquiring load of `written`
    platform::store_relaxed(&fault->written, uint32_t{1});
  }
}

// Halts outside the call, where the compiler can see that no register need survive it.
[[noreturn]] ISOMEM_DEVICE void fail(const char* call, FaultKind kind, int64_t value) {
  report(call, kind, value);
  platform::halt();
}

// Names a call, for the checks that it makes.
struct Call {
  const char* name;

  ISOMEM_DEVICE void require(bool condition, FaultKind kind, int64_t value = 0) const {
    if (!usually(condition)) fail(name, kind, value);
  }
};

}  // namespace isomem::device
