#include "platform/cuda/state_copies.hpp"

#include <bit>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "core/log.hpp"
#include "isomem/platform/cuda/unit.hpp"
#include "platform/cuda/driver.hpp"
#include "platform/cuda/last_initialiser.hpp"

namespace isomem::platform {
namespace {

constexpr const char* kSymbol = "isomem_device_state";

class StateCopies {
 public:
  using Locator = std::function<DeviceState*()>;

  // Returns false if there is a state, but the copy cannot be found yet.
  bool attach(const void* owner, Locator locator) {
    const std::scoped_lock lock(mutex_);
    Copy copy{std::move(locator), nullptr};
    if (device_ != nullptr) device_->use([&] { fill(copy); });
    copies_[owner] = copy;
    return device_ == nullptr || copy.address != nullptr;
  }

  void detach(const void* owner) {
    const std::scoped_lock lock(mutex_);
    copies_.erase(owner);
  }

  void publish(Device& device, const DeviceState& state) {
    const std::scoped_lock lock(mutex_);
    device_ = &device;
    state_ = state;
    for (auto& [owner, copy] : copies_) fill(copy);
  }

  void withdraw() {
    const std::scoped_lock lock(mutex_);
    state_ = {};
    for (auto& [owner, copy] : copies_) {
      if (copy.address != nullptr) fill(copy);
    }
    device_ = nullptr;
  }

 private:
  struct Copy {
    Locator locate;
    DeviceState* address;
  };

  // Looks it up afresh: the device may have changed, or the program may have unloaded a module.
  void fill(Copy& copy) {
    copy.address = copy.locate();
    if (copy.address == nullptr) return;
    device_->write(reinterpret_cast<char*>(copy.address), std::as_bytes(std::span(&state_, 1)));
  }

  std::mutex mutex_;
  std::map<const void*, Copy> copies_;
  Device* device_ = nullptr;
  DeviceState state_{};
};

// Never destroyed: units detach from static destructors.
StateCopies& state_copies() {
  static auto* const kCopies = new StateCopies;
  return *kCopies;
}

bool attach_unit(const Unit& unit) {
  try {
    return state_copies().attach(&unit, [&unit] { return unit.locate(); });
  } catch (const std::exception& failure) {
    log::fatal(std::string("loading device code: ") + failure.what());
  }
}

template <class Handle>
void attach_loaded(Handle handle,
                   CUresult (*get_global)(CUdeviceptr*, size_t*, Handle, const char*)) {
  if (handle == nullptr) throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "the handle is null");
  state_copies().attach(handle, [=]() -> DeviceState* {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    if (get_global(&address, &bytes, handle, kSymbol) != CUDA_SUCCESS) return nullptr;
    if (bytes == sizeof(DeviceState)) return std::bit_cast<DeviceState*>(address);
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
                "a module was compiled with the headers of another isomem; compile it again");
  });
}

}  // namespace

// The units of a library built with -rdc can be located only once the last of them has loaded, and
// that one need not include our headers.
Unit::Unit(Locator locator, Initialiser last) : locator_(locator) {
  if (!attach_unit(*this)) displaced_ = replace_last_initialiser(last);
}

Unit::~Unit() { state_copies().detach(this); }

void Unit::finish_loading(int count, char** arguments, char** environment) const {
  displaced_(count, arguments, environment);
  attach_unit(*this);
}

void publish_to_copies(Device& device, const DeviceState& state) {
  state_copies().publish(device, state);
}

void withdraw_from_copies() { state_copies().withdraw(); }

void attach(CUmodule module) { attach_loaded(module, driver().cuModuleGetGlobal); }
void attach(CUlibrary library) { attach_loaded(library, driver().cuLibraryGetGlobal); }
void detach(CUmodule module) { state_copies().detach(module); }
void detach(CUlibrary library) { state_copies().detach(library); }

}  // namespace isomem::platform
