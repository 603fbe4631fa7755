#include <vector>

#include "device/kernels.hpp"
#include "device/task.hpp"
#include "isomem/device/barrier.hpp"
#include "isomem/device/signal.hpp"

namespace isomem::kernels {
namespace {

std::vector<void (*)()>& loaders() {
  static std::vector<void (*)()> all;
  return all;
}

struct BarrierTask {
  nvshmem_team_t team;

  ISOMEM_DEVICE void operator()() const { device::Barrier(Block{}, device::Team(team)).sync(); }
};

struct QuietTask {
  ISOMEM_DEVICE void operator()() const { device::quiet(); }
};

struct StoreTask {
  char* variable;
  uint64_t bits;
  size_t bytes;

  ISOMEM_DEVICE void operator()() const {
    platform::store_word(variable, device::bit_cast<AnyWord>(bits), bytes);
  }
};

struct SignalTask {
  device::Signal signal;
  int pe;

  ISOMEM_DEVICE void operator()() const { signal.send({"signal"}, pe); }
};

struct MulticastSumTask {
  const char* words;
  char* sums;

  ISOMEM_DEVICE void operator()() const {
    using Load = platform::MulticastLoad<platform::Combination::kSum, uint32_t>;
    platform::fence_aliases();
    if (platform::kHasMulticast) platform::multicast_store(sums, Load::load(words));
    platform::fence_aliases();
  }
};

}  // namespace

void preload() {
  for (const auto load : loaders()) load();
}

bool add_to_preload(void (*load)()) { return loaders().emplace_back(load) != nullptr; }

void barrier(nvshmem_team_t team, isomem_stream_t stream) {
  start_ahead(BarrierTask{team}, stream, 1,
              device::lesser(platform::kWarpSize, platform::kOwnBlockThreads));
}

void quiet(isomem_stream_t stream) { start(QuietTask{}, stream); }

void store(char* variable, uint64_t bits, size_t bytes, isomem_stream_t stream) {
  start(StoreTask{variable, bits, bytes}, stream);
}

void add_to_signal(uint64_t* word, uint64_t value, int pe, isomem_stream_t stream) {
  start(SignalTask{{word, value, NVSHMEM_SIGNAL_ADD}, pe}, stream);
}

void multicast_sum(const char* words, char* sums, isomem_stream_t stream) {
  start(MulticastSumTask{words, sums}, stream);
}

}  // namespace isomem::kernels
