// Kernels that make one library call, with nothing known at compile time and no launch bounds.
#include <nvshmemx.h>

using namespace nvshmemx;
using Coord = shape<int64_t, int64_t>;
template <class T>
using Tile = Tensor<T, Layout<Coord, Coord>>;

__global__ void put(void* to, const void* from, size_t bytes, uint64_t* signal, int pe) {
  nvshmemx_putmem_signal_block(to, from, bytes, signal, 1, NVSHMEM_SIGNAL_ADD, pe);
}

// A loop invites the compiler to keep more in registers.
__global__ void get_again(void* to, const void* from, size_t bytes, int pe) {
  for (int i = 0; i < pe; ++i) nvshmemx_getmem_warp(to, from, bytes, pe);
}

#define TILE_KERNEL(name, call, T, algorithm, ...)                                   \
  __global__ void name(int team, Tile<T> src, Tile<T> dst, Coord start, Coord end) { \
    call<Tile<T>, Tile<T>, Coord, algorithm>(__VA_ARGS__);                           \
  }
#define REDUCTION(name, call, T, algorithm) \
  TILE_KERNEL(name, call, T, algorithm, team, src, dst, start, end, team, 0)

REDUCTION(sum_bfloat16, tile_sum_reduce_block, isomem_bfloat16_t, isomem::AUTO)
REDUCTION(sum_bytes, tile_sum_reduce_warpgroup, uint8_t, isomem::AUTO)
REDUCTION(max_bytes, tile_max_reduce_warp, int8_t, isomem::AUTO)
REDUCTION(max_half, tile_max_reduce, half, isomem::AUTO)
REDUCTION(min_double, tile_min_rooted_reduce_block, double, isomem::AUTO)
REDUCTION(pull_float, tile_sum_reduce_block, float, NVLS_ONE_SHOT_PULL_NBI)
REDUCTION(two_shot_short, tile_min_reduce_warp, short, NVLS_TWO_SHOT_PUSH_NBI)
TILE_KERNEL(gather, tile_allgather_block, char, isomem::AUTO, team, src, dst, start, end, 0)
TILE_KERNEL(get, tile_get_warp, half, PEER_PULL_NBI, src, dst, start, end, team, 0)

#define COLLECTIVE(name, call, T, ...)                                     \
  __global__ void name(int team, T* dest, const T* source, size_t count) { \
    call(team, dest, source, count __VA_ARGS__);                           \
  }
#define AND_ROOT , team

COLLECTIVE(sum_float, nvshmemx_float_sum_reduce_block, float, )
COLLECTIVE(product_half, nvshmemx_half_prod_reduce_warp, half, )
COLLECTIVE(product_bytes, nvshmem_int8_prod_reduce, int8_t, )
COLLECTIVE(min_bfloat16, nvshmemx_bfloat16_min_reducescatter_block, isomem_bfloat16_t, )
COLLECTIVE(xor_words, nvshmemx_uint64_xor_reducescatter_warp, uint64_t, )
COLLECTIVE(scatter_floats, nvshmemx_float_min_reducescatter_block, float, )
COLLECTIVE(scatter_doubles, nvshmemx_double_sum_reducescatter_warp, double, )
COLLECTIVE(scatter_bytes, nvshmemx_uint8_prod_reducescatter_block, uint8_t, )
COLLECTIVE(maxloc, nvshmemx_double2_maxloc_reduce_block, double2, )
COLLECTIVE(broadcast, nvshmemx_broadcastmem_block, char, AND_ROOT)
COLLECTIVE(fcollect, nvshmemx_short_fcollect_warp, short, )
COLLECTIVE(sum_half_alone, nvshmem_half_sum_reducescatter, half, )
COLLECTIVE(alltoall_in_warp, nvshmemx_float_alltoall_warp, float, )
COLLECTIVE(alltoall, nvshmemx_alltoallmem_block, char, )

__global__ void strided(int* to, const int* from, ptrdiff_t stride, size_t count, int pe) {
  nvshmemx_int_iput_block(to, from, stride, pe, count, pe);
}
