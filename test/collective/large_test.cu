// Collectives and transfers that are too large to run in every mode.
#include "support/pe.hpp"

namespace test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

// Byte i of a part is that of `pe`, at `start` + i, and a sum of those over `summed` PEs from
// there.
struct Content {
  int pe;
  size_t start = 0;
  int summed = 1;

  __device__ unsigned char at(size_t i) const {
    const size_t place = start + i;
    const size_t first =
        place + (place >> 9) * 3 + (place >> 19) * 5 + (place >> 29) * 7 + size_t{41} * pe;
    return static_cast<unsigned char>(summed * first + 41 * summed * (summed - 1) / 2);
  }
};

template <bool kChecks>
__global__ void visit(unsigned char* bytes, size_t count, Content content, Checks checks) {
  bool right = true;
  constexpr size_t kStretch = 256;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t first = (blockIdx.x * blockDim.x + threadIdx.x) * kStretch; first < count;
       first += threads * kStretch) {
    for (size_t i = first; i < first + kStretch && i < count; ++i) {
      if (kChecks)
        right &= bytes[i] == content.at(i);
      else
        bytes[i] = content.at(i);
    }
  }
  KERNEL_EXPECT(checks, right);
}

class Large {
 public:
  explicit Large(size_t count) : bytes_(static_cast<unsigned char*>(nvshmem_calloc(count, 1))) {
    if (bytes_ == nullptr) throw std::bad_alloc();
  }
  ~Large() { nvshmem_free(bytes_); }
  Large(const Large&) = delete;
  Large& operator=(const Large&) = delete;

  unsigned char* data() const { return bytes_; }
  void fill(size_t count, Content content) const { over(visit<false>, 0, count, content); }
  void expect(size_t offset, size_t count, Content content) const {
    over(visit<true>, offset, count, content);
  }

 private:
  template <class Kernel>
  void over(Kernel kernel, size_t offset, size_t count, Content content) const {
    const KernelChecks checks;
    const unsigned wide = isomem::kOnGpu ? 256 : 1;
    run(kernel, wide, wide, bytes_ + offset, count, content, checks.handle());
  }

  unsigned char* bytes_;
};

void restart_with(const char* name, int value) {
  nvshmem_finalize();
  setenv(name, std::to_string(value).c_str(), 1);
  nvshmem_init();
}

// Up to one more than a collective may use here.
TEST(MaxCtas, EachDeliversEveryByte) {
  const size_t part = 40 * kMiB / pes() + 3;
  for (int ctas = 1; ctas <= std::min(128, 2 * isomem::multiprocessor_count()) + 1; ++ctas) {
    SCOPED_TRACE("NVSHMEM_MAX_CTAS=" + std::to_string(ctas));
    restart_with("NVSHMEM_MAX_CTAS", ctas);
    const Large source(part * pes());
    const Large exchanged(part * pes());
    const Large collected(part * pes());
    source.fill(part * pes(), {me()});
    nvshmemx_alltoallmem_on_stream(NVSHMEM_TEAM_WORLD, exchanged.data(), source.data(), part,
                                   nullptr);
    nvshmemx_fcollectmem_on_stream(NVSHMEM_TEAM_WORLD, collected.data(), source.data(), part,
                                   nullptr);
    nvshmemx_uint8_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, source.data(), source.data(), part,
                                        nullptr);
    for (int pe = 0; pe < pes(); ++pe) {
      exchanged.expect(pe * part, part, {pe, me() * part});
      collected.expect(pe * part, part, {pe});
    }
    source.expect(0, part, {0, 0, pes()});
  }
  restart_with("NVSHMEM_MAX_CTAS", 128);
}

// Sources at different offsets cannot be loaded by peers, so then blocks must keep to what they
// have staged, or the root works alone. Each call finds the count of pieces as the last one left
// it.
TEST(DealtPieces, CoverEveryByteCallAfterCall) {
  constexpr size_t kBytes = 24 * kMiB + 5;
  const Large source(kBytes + pes());
  const Large dest(kBytes);
  source.fill(kBytes + pes(), {me()});
  for (const int offset : {0, me(), 0}) {
    const Large moved(kBytes + pes());
    isomem::copy(moved.data() + offset, source.data(), kBytes);
    nvshmem_uint8_sum_reduce(NVSHMEM_TEAM_WORLD, dest.data(), moved.data() + offset, kBytes);
    dest.expect(0, kBytes, {0, 0, pes()});
    nvshmemx_broadcastmem_on_stream(NVSHMEM_TEAM_WORLD, dest.data(), moved.data() + offset, kBytes,
                                    pes() - 1, nullptr);
    dest.expect(0, kBytes, {pes() - 1});
    nvshmemx_uint8_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, dest.data(), moved.data() + offset,
                                        kBytes, nullptr);
    dest.expect(0, kBytes, {0, 0, pes()});
    nvshmem_broadcastmem(NVSHMEM_TEAM_WORLD, dest.data(), moved.data() + offset, kBytes, 0);
    dest.expect(0, kBytes, {0});
  }
}

TEST(TwoStreams, ChainsOnTwoTeamsGetOnInOppositeOrders) {
  constexpr size_t kBytes = 32 * kMiB;
  const Teams first(1);
  const Teams second(1);
  const nvshmem_team_t teams[] = {first.front(), second.front()};
  const isomem::Stream streams[] = {isomem::create_stream(), isomem::create_stream()};
  const Large source(kBytes);
  const Large dests[] = {Large(kBytes), Large(kBytes)};
  source.fill(kBytes, {me()});
  for (const int chain : {me() % 2, 1 - me() % 2}) {
    for (int call = 0; call < 4; ++call) {
      unsigned char* const dest = dests[chain].data();
      nvshmemx_broadcastmem_on_stream(teams[chain], dest, source.data(), kBytes, call % pes(),
                                      streams[chain]);
      nvshmemx_uint8_sum_reduce_on_stream(teams[chain], dest, source.data(), kBytes,
                                          streams[chain]);
    }
  }
  for (const Large& dest : dests) dest.expect(0, kBytes, {0, 0, pes()});
  for (const isomem::Stream stream : streams) isomem::destroy_stream(stream);
}

constexpr size_t kHuge = (size_t{4} << 30) + 4099;

__global__ void put_by_one_block(void* dest, const void* source, size_t bytes, int pe) {
  nvshmemx_putmem_block(dest, source, bytes, pe);
}

TEST(Huge, TransfersBeyond4GiB) {
  const Large source(kHuge);
  const Large dest(kHuge);
  source.fill(kHuge, {me()});
  run(put_by_one_block, 1, 1024, dest.data(), source.data() + 1, kHuge - 1, next_pe());
  dest.expect(0, kHuge - 1, {previous_pe(), 1});
  nvshmem_getmem(dest.data(), source.data(), kHuge, me());
  dest.expect(0, kHuge, {me()});
  nvshmemx_putmem_on_stream(dest.data(), source.data(), kHuge, next_pe(), nullptr);
  dest.expect(0, kHuge, {previous_pe()});

  nvshmem_iget8(dest.data(), source.data() + 7, 1, ptrdiff_t{1} << 32, 2, me());
  dest.expect(1, 1, {me(), (size_t{1} << 32) + 7});
}

TEST(Huge, CollectivesBeyond32BitsOfElements) {
  const Large source(kHuge);
  const Large dest(kHuge);
  source.fill(kHuge, {me()});
  EXPECT_EQ(nvshmem_uint8_sum_reduce(NVSHMEM_TEAM_WORLD, dest.data(), source.data(), kHuge), 0);
  dest.expect(0, kHuge, {0, 0, pes()});
  const size_t part = kHuge / pes();
  EXPECT_EQ(nvshmem_alltoallmem(NVSHMEM_TEAM_WORLD, dest.data(), source.data(), part), 0);
  for (int pe = 0; pe < pes(); ++pe) dest.expect(pe * part, part, {pe, me() * part});
}

}  // namespace
}  // namespace test
