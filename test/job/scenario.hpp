// What programs of scenarios share. Each is run as: PROGRAM NAME
#pragma once

#include <nvshmemx.h>

#include <isomem/portable.hpp>
#include <map>
#include <stdexcept>
#include <string>

namespace test {

#define REQUIRE(condition) \
  if (!(condition)) throw std::runtime_error("line " + std::to_string(__LINE__) + ": " #condition)

inline void choose_device(int rank) { isomem::set_device(rank % isomem::device_count()); }

static __global__ void pass_on(int* inbox) {
  nvshmem_int_p(inbox, nvshmem_my_pe() + 1, (nvshmem_my_pe() + 1) % nvshmem_n_pes());
  nvshmem_barrier_all();
}

inline void use_the_job() {
  auto* const inbox = static_cast<int*>(nvshmem_malloc(sizeof(int)));
  isomem::launch(pass_on, 1, 1, 0, nullptr, inbox);
  REQUIRE(isomem::download(inbox, 1)[0] % nvshmem_n_pes() == nvshmem_my_pe());
  nvshmem_free(inbox);
  std::printf("PE %d of %d works\n", nvshmem_my_pe(), nvshmem_n_pes());
}

inline int status_of(void (*scenario)()) try {
  scenario();
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return EXIT_FAILURE;
}

inline int run_named(int argc, char** argv, const std::map<std::string, void (*)()>& scenarios) {
  const auto named = scenarios.find(argc > 1 ? argv[1] : "");
  return named != scenarios.end() ? status_of(named->second) : EXIT_FAILURE;
}

}  // namespace test
