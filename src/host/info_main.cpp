// nvshmem-info: prints the version and the settings, whatever its arguments.
#include <fmt/core.h>

#include "core/settings.hpp"
#include "nvshmem/version.h"

int main() { fmt::print("{}\n{}", NVSHMEM_VENDOR_STRING, isomem::list_settings()); }
