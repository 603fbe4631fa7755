#include "host/registered_buffers.hpp"

#include "core/error.hpp"
#include "isomem/device/arithmetic.hpp"
#include "platform/work.hpp"

namespace isomem {

void RegisteredBuffers::add(char* address, std::size_t bytes) {
  if (address == nullptr || bytes == 0 || bytes >= device::kTooLong) {
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "{} bytes at {} are no buffer", bytes,
                static_cast<void*>(address));
  }
  const std::scoped_lock lock(mutex_);
  if (auto before = registrations_.lower_bound(address + bytes); before != registrations_.begin()) {
    const auto& [other, registration] = *--before;
    if (device::overlap(address, bytes, other, registration.bytes)) {
      throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
                  "the buffer overlaps the one registered at {}; unregister that first",
                  static_cast<const void*>(other));
    }
  }
  registrations_.emplace(address, Registration{bytes, platform::pin(address, bytes)});
}

void RegisteredBuffers::remove(const char* address) {
  const std::scoped_lock lock(mutex_);
  if (registrations_.erase(address) == 0) {
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "no registered buffer starts at {}",
                static_cast<const void*>(address));
  }
}

void RegisteredBuffers::remove_all() {
  const std::scoped_lock lock(mutex_);
  registrations_.clear();
}

}  // namespace isomem
