// Start-up, allocation and team creation.
#include "harness.hpp"

namespace {

void allocate_and_free(int n) {
  while (n-- > 0) {
    void* const pointer = nvshmem_malloc(1 << 20);
    perf::require(pointer != nullptr, "malloc");
    nvshmem_free(pointer);
  }
}

void split_and_destroy(int n) {
  while (n-- > 0) {
    nvshmem_team_t team = NVSHMEM_TEAM_INVALID;
    nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, 0, 1, nvshmem_n_pes(), nullptr, 0, &team);
    perf::require(nvshmem_team_my_pe(team) == nvshmem_my_pe(), "split");
    nvshmem_team_destroy(team);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto describe = [](CLI::App& app) {
    app.description("Times start-up, allocation and team creation.");
  };
  return perf::run_job(argc, argv, describe, [](int iterations) {
    const int pes = nvshmem_n_pes();
    perf::report({"init, from a selected device", pes, 0, perf::init_microseconds});
    perf::report({"malloc and free", pes, 0, perf::measure(2 * iterations, allocate_and_free)});
    perf::report({"team split and destroy", pes, 0, perf::measure(iterations, split_and_destroy)});
  });
}
