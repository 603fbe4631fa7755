#include <dlfcn.h>

#include <filesystem>

#include "bootstrap/bootstrap.hpp"
#include "bootstrap/mpi_plugin.hpp"
#include "core/error.hpp"

namespace isomem {
namespace {

const MpiPlugin* plugin = nullptr;

// The plug-in lies beside this library. MPI's own plug-ins need its symbols to be global.
const MpiPlugin* load_plugin() {
  Dl_info library{};
  dladdr(static_cast<const void*>(&plugin), &library);
  const auto path = std::filesystem::path(library.dli_fname).replace_filename(ISOMEM_MPI_PLUGIN);
  void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const entry = handle != nullptr ? dlsym(handle, "isomem_mpi_plugin") : nullptr;
  if (entry == nullptr) {
    throw Error(NVSHMEMX_ERROR_NOT_SUPPORTED,
                "cannot load the MPI bootstrap ({}); install the MPI that isomem was built with",
                dlerror());
  }
  return reinterpret_cast<decltype(&isomem_mpi_plugin)>(entry)();
}

void check(const char* failure) {
  if (failure != nullptr) throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "{}", failure);
}

}  // namespace

Bootstrap mpi_bootstrap(const void* communicator) {
  if (plugin == nullptr) plugin = load_plugin();
  const auto all_gather = [communicator](std::span<const std::byte> mine,
                                         std::span<std::byte> all) {
    check(plugin->all_gather(communicator, mine.data(), all.data(), static_cast<int>(mine.size())));
  };
  Bootstrap bootstrap{0, 0, all_gather};
  check(plugin->join(communicator, &bootstrap.pe, &bootstrap.pe_count));
  return bootstrap;
}

bool must_finish_mpi() { return plugin != nullptr && plugin->needs_finish(); }

void finish_mpi() { plugin->finish(); }

void abort_mpi(int status) {
  if (plugin != nullptr) plugin->abort(status);
}

}  // namespace isomem
