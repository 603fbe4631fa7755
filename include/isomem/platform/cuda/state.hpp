// Where device code finds the job: a block of constant memory, which the runtime fills. Modules
// that are loaded at run time are searched for it by name.
#pragma once

#include "isomem/core/device_state.hpp"
#include "isomem/platform/types.h"

// Code that is linked for the device shares one copy. Otherwise each file has its own.
extern "C" {
#if defined(__CUDACC_RTC__) && defined(__CUDACC_RDC__)
inline __constant__ isomem::DeviceState isomem_device_state;
#elif defined(__CUDACC_RTC__)
__constant__ isomem::DeviceState isomem_device_state;
#elif defined(__CUDACC_RDC__)
inline __constant__ __attribute__((visibility("hidden"))) isomem::DeviceState isomem_device_state;
#else
static __constant__ isomem::DeviceState isomem_device_state;
#endif
}

#ifdef ISOMEM_HAS_HOST_CODE
#include "isomem/platform/cuda/unit.hpp"

namespace isomem::platform {

// The lookup has to run here: only this file's copy of the CUDA runtime knows the symbol.
static Unit this_unit(
    []() -> DeviceState* {
      void* address = nullptr;
      if (cudaGetSymbolAddress(&address, isomem_device_state) != cudaSuccess) cudaGetLastError();
      return static_cast<DeviceState*>(address);
    },
    [](int count, char** arguments, char** environment) {
      this_unit.finish_loading(count, arguments, environment);
    });

}  // namespace isomem::platform
#endif
