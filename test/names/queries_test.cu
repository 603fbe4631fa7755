// Version queries, queue pairs and collective launch.
#include "support/pe.hpp"

namespace test {
namespace {

struct Versions {
  int numbers[5];
  char name[NVSHMEM_MAX_NAME_LEN];

  __host__ __device__ void ask() {
    nvshmem_info_get_version(numbers, numbers + 1);
    nvshmemx_vendor_get_version_info(numbers + 2, numbers + 3, numbers + 4);
    nvshmem_info_get_name(name);
  }
};

__global__ void ask_in_kernel(Versions* versions) { versions->ask(); }

TEST(Queries, HostAndKernelsNameTheVersions) {
  const Buffer<Versions> in_kernel(1, Memory::kLocal);
  run(ask_in_kernel, 1, 1, in_kernel.data());
  Versions on_host{};
  on_host.ask();
  for (const Versions& versions : {on_host, in_kernel.front()}) {
    EXPECT_EQ(std::vector<int>(versions.numbers, versions.numbers + 5),
              (std::vector<int>{1, 3, 3, 5, 0}));
    EXPECT_STREQ(versions.name, "isomem (NVSHMEM v3.5.0 interface)");
  }
}

TEST(Queries, AStatusHasItsEnumeratorsName) {
#define EXPECT_NAMED(status) EXPECT_STREQ(nvshmemx_status_string(status), #status)
  EXPECT_NAMED(NVSHMEMX_SUCCESS);
  EXPECT_NAMED(NVSHMEMX_ERROR_SYMMETRY);
  EXPECT_NAMED(NVSHMEMX_ERROR_INTERNAL);
  EXPECT_STREQ(nvshmemx_status_string(8), "unknown status");
}

__global__ void signal_through(nvshmemx_qp_handle_t handle, uint64_t* word, int pe) {
  nvshmemx_qp_signal_op(word, 4, NVSHMEM_SIGNAL_SET, pe, handle);
  nvshmemx_qp_quiet(pe, &handle, 1);
}

TEST(QueuePairs, AreCreatedOnAllOrNone) {
  nvshmemx_qp_handle_t* handles = nullptr;
  EXPECT_EQ(nvshmemx_qp_create(me() == 0 ? 0 : 2, &handles), NVSHMEMX_ERROR_INVALID_VALUE);
  EXPECT_EQ(handles, nullptr);
  ASSERT_EQ(nvshmemx_qp_create(3, &handles), 0);
  EXPECT_EQ(std::vector<int>(handles, handles + 3), std::vector<int>(3, NVSHMEMX_QP_DEFAULT));
  const Buffer<uint64_t> word(1);
  run(signal_through, 1, 1, handles[2], word.data(), next_pe());
  EXPECT_EQ(word.front(), 4U);
  std::free(handles);
}

// Finishes only if all of its blocks are resident together.
__global__ void meet_in_grid(unsigned* arrived, unsigned step) {
  if (threadIdx.x != 0) return;
  nvshmem_uint_atomic_add(arrived, step, nvshmem_my_pe());
  nvshmem_uint_wait_until(arrived, NVSHMEM_CMP_EQ, step * gridDim.x * gridDim.y);
}

TEST(CollectiveLaunch, RunsAsManyBlocksAsAreResidentAndNoMore) {
  const Buffer<unsigned> arrived(1);
  unsigned* counter = arrived.data();
  unsigned step = 3;
  void* arguments[] = {static_cast<void*>(&counter), &step};
  const void* const kernel = isomem::kernel_address(meet_in_grid);
  const auto blocks_that_ran = [&](dim3 grid) {
    isomem::upload(counter, {0U});
    const int status = nvshmemx_collective_launch(kernel, grid, 1024, arguments, 0, nullptr);
    return status == 0 ? static_cast<int>(arrived.front() / step) : -status;
  };
  int resident = 0;
  EXPECT_EQ(nvshmemx_collective_launch_query_gridsize(kernel, 1024, arguments, 0, &resident), 0);
  EXPECT_GE(resident, isomem::multiprocessor_count());
  // PEs that share a device take turns.
  for (int turn = 0; turn < std::min(pes(), 2); ++turn) {
    if (turn == me()) {
      EXPECT_EQ(blocks_that_ran(dim3(0, 0, 0)), resident);
    }
    nvshmem_barrier_all();
  }
  EXPECT_EQ(blocks_that_ran(dim3(1, 2)), 2);
  EXPECT_EQ(blocks_that_ran(resident + 1), -NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED);
  EXPECT_EQ(blocks_that_ran(dim3(0, 1, 1)), -NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED);
}

}  // namespace
}  // namespace test
