// Where exceptions become what the C interface promises. Either way there is one line that gives
// PE, call, cause and remedy.
#pragma once

#include "core/error.hpp"
#include "core/log.hpp"
#include "host/runtime.hpp"
#include "nvshmem.h"

namespace isomem {

inline Runtime& runtime() { return Runtime::instance(); }
inline Job& job() { return runtime().job(); }

// For a call that is not collective, and so cannot finish start-up.
inline Job& started_job() {
  if (Job* const started = runtime().started_job()) return *started;
  runtime().require_init();
  throw Error(NVSHMEMX_ERROR_GPU_NOT_SELECTED,
              "start-up has not finished; allocate, or call nvshmem_barrier_all on all PEs, first");
}

// For a call by that many PEs.
inline Job& job_for(int callers) {
  return callers == runtime().channel().pe_count() ? job() : started_job();
}

template <class T>
T& non_null(T* pointer, const char* what) {
  if (pointer == nullptr)
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "the pointer for {} is null", what);
  return *pointer;
}

// Shows a call in a profiler's timeline.
class Traced {
 public:
  explicit Traced(const char* call) {
    if (traced_) platform::begin_range(call);
  }
  ~Traced() {
    if (traced_) platform::end_range();
  }
  Traced(const Traced&) = delete;
  Traced& operator=(const Traced&) = delete;

 private:
  bool traced_ = runtime().settings().trace;
};

// For a call that returns a status.
template <class Body>
int status_from(const char* call, Body body) noexcept {
  try {
    const Traced traced(call);
    body();
    return NVSHMEMX_SUCCESS;
  } catch (const std::exception& failure) {
    log::error(fmt::format("{}: {}", call, failure.what()));
    return status_of(failure);
  }
}

// For a call that has no way to fail: it ends the job.
template <class Body>
auto or_end_job(const char* call, Body body) noexcept {
  return log::fatal_if_throws(call, [&] {
    const Traced traced(call);
    return body();
  });
}

}  // namespace isomem
