/* The collectives that move data, in every scope. */
#pragma once

#include "nvshmem/stamp.h"
#ifdef ISOMEM_HAS_DEVICE_CODE
#include "isomem/device/collective/copies.hpp"
#include "isomem/device/collective/reductions.hpp"
#endif

/* The lists call ISOMEM_COLLECTIVE(name, parameters, arguments of operands_of, algorithm...). The
 * library defines the host's and the stream's forms from them too. */

#define ISOMEM_UNROOTED(name, T, ...)                                                      \
  ISOMEM_COLLECTIVE(name, (nvshmem_team_t team, T * dest, const T* source, size_t nelems), \
                    (dest, source, nelems), __VA_ARGS__)

#define ISOMEM_COPIES(prefix, suffix, T)                                                       \
  ISOMEM_COLLECTIVE(prefix##broadcast##suffix,                                                 \
                    (nvshmem_team_t team, T * dest, const T* source, size_t nelems, int root), \
                    (dest, source, nelems, root), Broadcast)                                   \
  ISOMEM_UNROOTED(prefix##fcollect##suffix, T, Fcollect)                                       \
  ISOMEM_UNROOTED(prefix##alltoall##suffix, T, Alltoall)

#define ISOMEM_REDUCTIONS(name, T, Op)                             \
  ISOMEM_UNROOTED(name##_reduce, T, Reduce<isomem::device::Op, T>) \
  ISOMEM_UNROOTED(name##_reducescatter, T, ReduceScatter<isomem::device::Op, T>)

#define ISOMEM_COPIES_OF(name, T) ISOMEM_COPIES(name##_, , T)
#define ISOMEM_LOGIC_OF(name, T) ISOMEM_BITWISE_OPERATORS(ISOMEM_REDUCTIONS, name, T)
#define ISOMEM_ARITHMETIC_OF(name, T) ISOMEM_ARITHMETIC_OPERATORS(ISOMEM_REDUCTIONS, name, T)
#define ISOMEM_EXTREMES_OF(name, T) ISOMEM_EXTREME_OPERATORS(ISOMEM_REDUCTIONS, name, T)

#define ISOMEM_COPY_COLLECTIVES ISOMEM_RMA_TYPES(ISOMEM_COPIES_OF) ISOMEM_COPIES(, mem, void)

#define ISOMEM_ARITHMETIC_COLLECTIVES \
  ISOMEM_RMA_TYPES(ISOMEM_ARITHMETIC_OF) ISOMEM_BITWISE_REDUCE_TYPES(ISOMEM_LOGIC_OF)

#define ISOMEM_EXTREME_COLLECTIVES     \
  ISOMEM_RMA_TYPES(ISOMEM_EXTREMES_OF) \
  ISOMEM_UNROOTED(double2_maxloc_reduce, double2, Reduce<isomem::device::MaxLoc, double2>)

#define ISOMEM_ALL_COLLECTIVES \
  ISOMEM_COPY_COLLECTIVES ISOMEM_ARITHMETIC_COLLECTIVES ISOMEM_EXTREME_COLLECTIVES

#define ISOMEM_RUN(group, name, operands, ...)                                                 \
  isomem::device::collective::run<isomem::device::collective::__VA_ARGS__>(group, #name, team, \
                                                                           ISOMEM_LIST operands)

#if defined(ISOMEM_HAS_DEVICE_CODE) && !defined(ISOMEM_IN_HOST_PASS)

#define ISOMEM_COLLECTIVE(name, parameters, operands, ...) \
  ISOMEM_HOST_SYMBOL(int, nvshmem_##name, parameters)      \
  ISOMEM_ON_STREAM(int, name, parameters)                  \
  ISOMEM_HOST_DEVICE int nvshmem_##name parameters;        \
  ISOMEM_DEVICE int nvshmemx_##name##_warp parameters;     \
  ISOMEM_DEVICE int nvshmemx_##name##_block parameters;
ISOMEM_ALL_COLLECTIVES
#undef ISOMEM_COLLECTIVE

#define ISOMEM_COLLECTIVE(name, parameters, operands, ...)                                         \
  friend ISOMEM_HOST_DEVICE int nvshmem_##name parameters {                                        \
    return ISOMEM_IN_KERNEL_ELSE((ISOMEM_RUN(Thread{}, name, operands, __VA_ARGS__)),              \
                                 isomem::host_symbol::nvshmem_##name(team, ISOMEM_LIST operands)); \
  }                                                                                                \
  friend ISOMEM_DEVICE int nvshmemx_##name##_warp parameters {                                     \
    return ISOMEM_RUN(Warp{}, name, operands, __VA_ARGS__);                                        \
  }                                                                                                \
  friend ISOMEM_DEVICE int nvshmemx_##name##_block parameters {                                    \
    return ISOMEM_RUN(Block{}, name, operands, __VA_ARGS__);                                       \
  }

/* A plain inline body has its templates instantiated in every file, which for the reductions takes
 * seconds. A friend of a class template is an ordinary function too, but is compiled only if used.
 */
template <class Thread, class Warp, class Block>
struct isomem_collectives {
  ISOMEM_ALL_COLLECTIVES
};
static_assert(
    isomem::stdx::is_empty_v<
        isomem_collectives<isomem::device::Thread, isomem::device::Warp, isomem::device::Block>>);

#else

#define ISOMEM_COLLECTIVE(name, parameters, operands, ...)               \
  ISOMEM_EVERYWHERE(int, name, parameters, (team, ISOMEM_LIST operands), \
                    (ISOMEM_RUN(group, name, operands, __VA_ARGS__)))
ISOMEM_ALL_COLLECTIVES

#endif

#undef ISOMEM_COLLECTIVE
#undef ISOMEM_RUN
#undef ISOMEM_ALL_COLLECTIVES
