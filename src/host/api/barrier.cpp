#include "device/kernels.hpp"
#include "host/api/boundary.hpp"

using namespace isomem;

namespace {

void barrier_on_stream(nvshmem_team_t team, isomem_stream_t stream) {
  static_cast<void>(job().teams().at(team));
  job().submit(on(stream), [team](isomem_stream_t into) { kernels::barrier(team, into); });
}

}  // namespace

// With mapped peers alone, a sync completes as much as a barrier.
#define ISOMEM_BARRIER(name, name_for_all)                                        \
  int nvshmem_##name(nvshmem_team_t team) {                                       \
    return status_from(__func__, [&] { job().barrier(team); });                   \
  }                                                                               \
  void nvshmem_##name_for_all() {                                                 \
    or_end_job(__func__, [] { job().barrier(NVSHMEM_TEAM_WORLD); });              \
  }                                                                               \
  int nvshmemx_##name##_on_stream(nvshmem_team_t team, isomem_stream_t stream) {  \
    return status_from(__func__, [&] { barrier_on_stream(team, stream); });       \
  }                                                                               \
  void nvshmemx_##name_for_all##_on_stream(isomem_stream_t stream) {              \
    or_end_job(__func__, [&] { barrier_on_stream(NVSHMEM_TEAM_WORLD, stream); }); \
  }

ISOMEM_BARRIER(barrier, barrier_all)
ISOMEM_BARRIER(team_sync, sync_all)
