// Keeps the copies of the device state up to date: those of translation units, and those of modules
// that the program loads itself.
#pragma once

#include "platform/device.hpp"

namespace isomem::platform {

// `device` is used for copies that come later, until it is withdrawn.
void publish_to_copies(Device& device, const DeviceState& state);
void withdraw_from_copies();

// Each gets the state at once, or when there is one. A module that makes no call has no copy.
void attach(CUmodule module);
void attach(CUlibrary library);
void detach(CUmodule module);
void detach(CUlibrary library);

}  // namespace isomem::platform
