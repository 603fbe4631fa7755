// The sized and untyped RMA names in kernels. device/typed_test.cu has the typed ones.
#include "names/device_rma.hpp"
#include "names/types.h"

namespace test {
namespace {

#define KERNELS(size, bytes)                                                                      \
  __global__ void thread_##size(Stretch at) { TEST_SIZED_IN_KERNEL(nvshmem_, size, , bytes) }     \
  __global__ void warp_##size(Stretch at) { TEST_SIZED_IN_KERNEL(nvshmemx_, size, _warp, bytes) } \
  __global__ void block_##size(Stretch at) { TEST_SIZED_IN_KERNEL(nvshmemx_, size, _block, bytes) }
TEST_SIZES(KERNELS)

__global__ void thread_mem(Stretch at) { TEST_BULK_IN_KERNEL(nvshmem_, putmem, getmem, , void, 1) }
__global__ void warp_mem(Stretch at) {
  TEST_BULK_IN_KERNEL(nvshmemx_, putmem, getmem, _warp, void, 1)
}
__global__ void block_mem(Stretch at) {
  TEST_BULK_IN_KERNEL(nvshmemx_, putmem, getmem, _block, void, 1)
}
#define CHECK_SCOPES(size, calls)        \
  check_kernel(thread_##size, calls, 1); \
  check_kernel(warp_##size, calls, 20);  \
  check_kernel(block_##size, calls, 40);
#define CHECK_SIZE(size, bytes) CHECK_SCOPES(size, 8)

TEST(KernelRma, EverySizedName) {
  TEST_SIZES(CHECK_SIZE)
  CHECK_SCOPES(mem, 6)
}

__global__ void transpose(short* dest, const short* source, int rows, int columns, int pe) {
  nvshmemx_short_iput_block(dest + blockIdx.x * rows, source + blockIdx.x, 1, columns, rows, pe);
}

TEST(KernelRma, AStridedPutOfManyElements) {
  constexpr int kRows = 1237;
  constexpr int kColumns = 3;
  const Buffer<short> source(inputs_of<short>(me(), kRows * kColumns), Memory::kLocal);
  const Buffer<short> dest(kRows * kColumns);
  run(transpose, kColumns, 70, dest.data(), source.data(), kRows, kColumns, next_pe());
  const std::vector<short> sent = inputs_of<short>(previous_pe(), kRows * kColumns);
  std::vector<short> expected(sent.size());
  for (size_t i = 0; i < sent.size(); ++i) expected[i % kColumns * kRows + i / kColumns] = sent[i];
  EXPECT_TRUE(same_bits(dest.read(), expected));
}

}  // namespace
}  // namespace test
