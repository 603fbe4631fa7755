// The host's atomics. A kernel carries them out, so they are atomic with those of other kernels.
#include "device/task.hpp"
#include "host/api/launches.hpp"
#include "isomem/device/atomic.hpp"
#include "nvshmem/atomics.h"

namespace isomem::kernels {
namespace {

template <device::Atomic kOperation, class W>
struct AtomicTask {
  device::AtomicCall<kOperation, W> call;
  W* previous;  // may be null

  ISOMEM_DEVICE void operator()() const {
    const W value = call.fetch();
    if (previous != nullptr) *previous = value;
  }
};

// Names that mean the same operation share a kernel.
template <device::Atomic kOperation, class T>
void start_atomic(device::AtomicCall<kOperation, T> call, uint64_t* previous,
                  isomem_stream_t stream) {
  using W = device::AtomicWord<kOperation, T>;
  start(AtomicTask<kOperation, W>{device::bit_cast<device::AtomicCall<kOperation, W>>(call),
                                  reinterpret_cast<W*>(previous)},
        stream);
}

template <device::Atomic kOperation, class T>
void update(const char* name, device::AtomicCall<kOperation, T> call) {
  submit(name, kByQuiet, [&](isomem_stream_t stream) { start_atomic(call, nullptr, stream); });
}

template <device::Atomic kOperation, class T>
T fetch(const char* name, device::AtomicCall<kOperation, T> call) {
  const uint64_t bits = result_of(name, [&](uint64_t* previous, isomem_stream_t stream) {
    start_atomic(call, previous, stream);
  });
  return device::bit_cast<T>(static_cast<device::Word<sizeof(T)>>(bits));
}

}  // namespace
}  // namespace isomem::kernels

#define ISOMEM_ATOMIC(Result, name, parameters, arguments, T, operation, method, operands) \
  Result name parameters {                                                                 \
    return isomem::kernels::method(__func__, ISOMEM_ATOMIC_CALL(T, operation, operands));  \
  }
ISOMEM_ALL_ATOMICS
