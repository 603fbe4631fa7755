// Collectives that follow each other closely, within a kernel and in graphs.
#include "collective/device_forms.hpp"

namespace test {
namespace {

#define TEST_FORM TEST_DEFINE_CALL
TEST_UNTYPED_FORMS
#undef TEST_FORM
#define TEST_FORM TEST_ADD_FORMS

TEST(KernelCollectives, BytesAndMaxloc) {
  const Buffer<int> failed(1, Memory::kLocal);
  std::vector<Form> forms;
  TEST_UNTYPED_FORMS
  for (uint64_t seed = 0; seed < 3; ++seed) check_forms(forms, 48, seed, 40'000);
  EXPECT_EQ(failed.front(), 0);
}

constexpr size_t kMostWords = 1200;

__device__ uint64_t expected_word(Kind kind, int round, size_t count, size_t i) {
  const int rank = nvshmem_my_pe();
  if (kind == Kind::kBroadcast) return hash(round % nvshmem_n_pes(), i, round);
  if (kind == Kind::kFcollect) return hash(i / count, i % count, round);
  if (kind == Kind::kAlltoall) return hash(i / count, rank * count + i % count, round);
  uint64_t sum = 0;
  for (int pe = 0; pe < nvshmem_n_pes(); ++pe)
    sum += hash(pe, kind == Kind::kReduce ? i : rank * count + i, round);
  return sum;
}

// Threads write the source just before each call and read dest just after it, with no sync of their
// own. Every third source is in shared memory.
__global__ void mixed_collectives(uint64_t* dest, uint64_t* symmetric, int rounds, Checks checks) {
  __shared__ uint64_t staged[kMostWords];
  const int size = nvshmem_n_pes();
  for (int round = 0; round < rounds; ++round) {
    const auto kind = static_cast<Kind>(hash(round, 0) % 5);
    const size_t count = 1 + hash(round, 1) % (round % 2 == 0 ? 9 : kMostWords / size);
    uint64_t* const source = round % 3 == 0 ? staged : symmetric;
    if (static_cast<int>(hash(round, 2) % (4 * size)) == nvshmem_my_pe()) pause_us(50);
    for (size_t i = threadIdx.x; i < count * size; i += blockDim.x)
      source[i] = hash(nvshmem_my_pe(), i, round);

    const nvshmem_team_t team = NVSHMEM_TEAM_WORLD;
    if (kind == Kind::kBroadcast)
      nvshmemx_uint64_broadcast_block(team, dest, source, count, round % size);
    if (kind == Kind::kFcollect) nvshmemx_uint64_fcollect_block(team, dest, source, count);
    if (kind == Kind::kAlltoall) nvshmemx_uint64_alltoall_block(team, dest, source, count);
    if (kind == Kind::kReduce) nvshmemx_uint64_sum_reduce_block(team, dest, source, count);
    if (kind == Kind::kReduceScatter)
      nvshmemx_uint64_sum_reducescatter_block(team, dest, source, count);

    const size_t results =
        kind == Kind::kFcollect || kind == Kind::kAlltoall ? count * size : count;
    for (size_t i = blockDim.x - 1 - threadIdx.x; i < results; i += blockDim.x) {
      KERNEL_EXPECT(checks, dest[i] == expected_word(kind, round, count, i));
    }
  }
}

TEST(KernelCollectives, OfDifferentKindsBackToBack) {
  const Buffer<uint64_t> dest(kMostWords);
  const Buffer<uint64_t> source(kMostWords);
  const KernelChecks checks;
  run(mixed_collectives, 1, 40, dest.data(), source.data(), 400, checks.handle());
}

// What the stream tests reduce: it depends on a round that the device counts.
__global__ void fill_next_round(uint32_t* source, size_t count, uint32_t* round) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x)
    source[i] = (*round + 1) * (nvshmem_my_pe() + 1) + i;
  __syncthreads();
  if (threadIdx.x == 0) ++*round;
  if (*round % 97 == 0 && nvshmem_my_pe() == 0) pause_us(300);
}

__global__ void check_round(const uint32_t* dest, size_t count, const uint32_t* round,
                            Checks checks) {
  const uint32_t size = nvshmem_n_pes();
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) {
    KERNEL_EXPECT(checks,
                  dest[i] == static_cast<uint32_t>(*round * (size * (size + 1) / 2) + i * size));
  }
}

TEST(CapturedCollectives, ReplayWithFreshInputsAmongDirectCalls) {
  constexpr size_t kCounts[] = {5, 20'001};
  const Buffer<uint32_t> dest(kCounts[1]);
  const Buffer<uint32_t> source(kCounts[1]);
  const Buffer<uint32_t> round(1, Memory::kLocal);
  const KernelChecks checks;
  isomem::platform::preload(check_round);
  const isomem::Stream stream = isomem::create_stream();
  const auto step = [&] {
    for (const size_t count : kCounts) {
      isomem::launch(fill_next_round, 1, 8, 0, stream, source.data(), count, round.data());
      if (count == kCounts[0]) nvshmemx_barrier_all_on_stream(stream);
      nvshmemx_uint32_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, dest.data(), source.data(), count,
                                           stream);
      isomem::launch(check_round, 1, 8, 0, stream, dest.data(), count, round.data(),
                     checks.handle());
    }
  };
  const isomem::Graph graph(stream, step);
  EXPECT_EQ(round.front(), 0U);
  for (int replay = 0; replay < 1000; ++replay) {
    // Now and then a PE calls directly where its peers replay, and then all call directly.
    replay % 50 == me() ? step() : graph.replay(stream);
    if (replay % 10 == 0) step();
  }
  isomem::synchronize(stream);
  isomem::destroy_stream(stream);
  EXPECT_EQ(round.front(), 2U * 1100);
}

}  // namespace
}  // namespace test
