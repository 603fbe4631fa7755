// Every typed name for kernels exists, with the interface's signature. The typed tests call those
// of a sample of the types, or of all.
#include <nvshmemx.h>

#include <type_traits>

#include "names/types.h"

#define HAS(name, ...) static_assert(std::is_same_v<decltype(name), __VA_ARGS__>);
#define IN_GROUPS(prefix, name, ...) \
  HAS(prefix##name, __VA_ARGS__)     \
  HAS(nvshmemx_##name##_warp, __VA_ARGS__) HAS(nvshmemx_##name##_block, __VA_ARGS__)

#define WITH_QP(name, ...)                     \
  IN_GROUPS(nvshmem_, name, void(__VA_ARGS__)) \
  IN_GROUPS(nvshmemx_, qp_##name, void(__VA_ARGS__, nvshmemx_qp_handle_t))

#define COLLECTIVE(name, T) IN_GROUPS(nvshmem_, name, int(nvshmem_team_t, T*, const T*, size_t))
#define REDUCTIONS(name, T) COLLECTIVE(name##_reduce, T) COLLECTIVE(name##_reducescatter, T)

#define OF_ANY_TYPE(name, T)                                                              \
  WITH_QP(name##_put, T*, const T*, size_t, int)                                          \
  WITH_QP(name##_put_nbi, T*, const T*, size_t, int)                                      \
  WITH_QP(name##_get, T*, const T*, size_t, int)                                          \
  WITH_QP(name##_get_nbi, T*, const T*, size_t, int)                                      \
  WITH_QP(name##_put_signal, T*, const T*, size_t, uint64_t*, uint64_t, int, int)         \
  WITH_QP(name##_put_signal_nbi, T*, const T*, size_t, uint64_t*, uint64_t, int, int)     \
  IN_GROUPS(nvshmem_, name##_iput, void(T*, const T*, ptrdiff_t, ptrdiff_t, size_t, int)) \
  IN_GROUPS(nvshmem_, name##_iget, void(T*, const T*, ptrdiff_t, ptrdiff_t, size_t, int)) \
  HAS(nvshmem_##name##_p, void(T*, T, int))                                               \
  HAS(nvshmem_##name##_g, T(const T*, int))                                               \
  HAS(nvshmemx_qp_##name##_p, void(T*, T, int, nvshmemx_qp_handle_t))                     \
  HAS(nvshmemx_qp_##name##_g, T(const T*, int, nvshmemx_qp_handle_t))                     \
  IN_GROUPS(nvshmem_, name##_broadcast, int(nvshmem_team_t, T*, const T*, size_t, int))   \
  COLLECTIVE(name##_fcollect, T)                                                          \
  COLLECTIVE(name##_alltoall, T)                                                          \
  REDUCTIONS(name##_sum, T)                                                               \
  REDUCTIONS(name##_prod, T) REDUCTIONS(name##_max, T) REDUCTIONS(name##_min, T)

#define OF_BITWISE_TYPE(name, T) \
  REDUCTIONS(name##_and, T) REDUCTIONS(name##_or, T) REDUCTIONS(name##_xor, T)

TEST_RMA_TYPES(OF_ANY_TYPE)
TEST_BITWISE_REDUCE_TYPES(OF_BITWISE_TYPE)
