// The answers to the version queries, for the host and for kernels.
#pragma once

#include "isomem/platform/qualifiers.h"
#include "nvshmem/version.h"

namespace isomem {

ISOMEM_HOST_DEVICE void openshmem_version(int* major, int* minor) {
  *major = NVSHMEM_MAJOR_VERSION;
  *minor = NVSHMEM_MINOR_VERSION;
}

ISOMEM_HOST_DEVICE void vendor_version(int* major, int* minor, int* patch) {
  *major = NVSHMEM_VENDOR_MAJOR_VERSION;
  *minor = NVSHMEM_VENDOR_MINOR_VERSION;
  *patch = NVSHMEM_VENDOR_PATCH_VERSION;
}

ISOMEM_HOST_DEVICE void vendor_name(char* name) {
  for (const char character : NVSHMEM_VENDOR_STRING) *name++ = character;
}

}  // namespace isomem
