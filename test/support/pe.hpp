// Buffers, teams and launches for tests that every PE runs.
#pragma once

#include <gtest/gtest.h>
#include <nvshmemx.h>

#include <algorithm>
#include <cstring>
#include <isomem/portable.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace test {

inline int me() { return nvshmem_my_pe(); }
inline int pes() { return nvshmem_n_pes(); }
inline int next_pe() { return (me() + 1) % pes(); }
inline int previous_pe() { return (me() + pes() - 1) % pes(); }

inline int setting(const char* name, int otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : otherwise;
}

inline void settle() {
  isomem::synchronize_device();
  nvshmem_barrier_all();
}

// Launches on every PE once all are ready, and returns once all have finished.
template <class Kernel, class... Arguments>
void run(Kernel kernel, dim3 grid, dim3 block, const Arguments&... arguments) {
  settle();
  isomem::launch(kernel, grid, block, 0, nullptr, arguments...);
  settle();
}

enum class Memory { kSymmetric, kLocal };

template <class T>
class Buffer {
 public:
  explicit Buffer(const std::vector<T>& values, Memory memory = Memory::kSymmetric)
      : memory_(memory), count_(values.size()) {
    const size_t bytes = std::max<size_t>(count_, 1) * sizeof(T);
    data_ = static_cast<T*>(memory == Memory::kLocal ? isomem::allocate_local(bytes)
                                                     : nvshmem_malloc(bytes));
    if (data_ == nullptr) throw std::bad_alloc();
    isomem::upload(data_, values);
  }

  explicit Buffer(size_t count, Memory memory = Memory::kSymmetric)
      : Buffer(std::vector<T>(count), memory) {}

  ~Buffer() { (memory_ == Memory::kLocal ? isomem::free_local : nvshmem_free)(data_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  T* data() const { return data_; }
  std::vector<T> read() const { return isomem::download(data_, count_); }
  T front() const { return read().front(); }

 private:
  Memory memory_;
  size_t count_;
  T* data_;
};

// Fails the test, at the end of its scope, if a check in a kernel has failed.
class KernelChecks {
 public:
  struct Handle {
    int* line;
    __device__ void expect(bool condition, int at) const {
      if (!condition) *line = at;
    }
  };

  KernelChecks() = default;
  KernelChecks(const KernelChecks&) = delete;
  KernelChecks& operator=(const KernelChecks&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): if the device has failed, the job may as well end
  ~KernelChecks() { EXPECT_EQ(line_.front(), 0) << "a kernel's check failed on that line"; }

  Handle handle() const { return {line_.data()}; }

 private:
  Buffer<int> line_{1, Memory::kLocal};
};

using Checks = KernelChecks::Handle;
#define KERNEL_EXPECT(checks, condition) (checks).expect(condition, __LINE__)

inline nvshmem_team_t split_world(int start, int stride, int size) {
  nvshmem_team_t team = NVSHMEM_TEAM_INVALID;
  EXPECT_EQ(nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, start, stride, size, nullptr, 0, &team),
            0);
  return team;
}

// A team of the given PEs in that order. Others get NVSHMEM_TEAM_INVALID.
inline nvshmem_team_t team_of(const std::vector<int>& members) {
  static nvshmemx_team_uniqueid_t next_id = 0;
  nvshmem_team_config_t config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
  config.uniqueid = next_id++ * 64 + members.front();
  nvshmem_team_t team = NVSHMEM_TEAM_INVALID;
  const auto rank = std::find(members.begin(), members.end(), me()) - members.begin();
  if (rank == std::ptrdiff_t(members.size())) return team;
  EXPECT_EQ(nvshmemx_team_init(&team, &config, NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID,
                               static_cast<int>(members.size()), static_cast<int>(rank)),
            0);
  return team;
}

inline bool team_limit_is_reached() {
  nvshmem_team_t team = NVSHMEM_TEAM_INVALID;
  const int result = nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, 0, 1, pes(), nullptr, 0, &team);
  nvshmem_team_destroy(team);
  return result == NVSHMEMX_ERROR_OUT_OF_MEMORY && team == NVSHMEM_TEAM_INVALID;
}

inline std::vector<int> all_pes() {
  std::vector<int> members(pes());
  for (int pe = 0; pe < pes(); ++pe) members[pe] = pe;
  return members;
}

// The even or the odd PEs, whichever this one is among.
inline std::vector<int> my_half() {
  std::vector<int> members;
  for (int pe = me() % 2; pe < pes(); pe += 2) members.push_back(pe);
  return members;
}

// Teams with the same members, for groups that work side by side.
class Teams {
 public:
  explicit Teams(int count, const std::vector<int>& members = all_pes())
      : handles_(make(count, members)), on_device_(handles_, Memory::kLocal) {}

  ~Teams() {
    for (const nvshmem_team_t team : handles_) nvshmem_team_destroy(team);
  }

  Teams(const Teams&) = delete;
  Teams& operator=(const Teams&) = delete;

  const nvshmem_team_t* data() const { return on_device_.data(); }
  nvshmem_team_t front() const { return handles_.front(); }

 private:
  static std::vector<nvshmem_team_t> make(int count, const std::vector<int>& members) {
    std::vector<nvshmem_team_t> handles(count);
    for (nvshmem_team_t& team : handles) {
      team = members == all_pes() ? split_world(0, 1, pes()) : team_of(members);
    }
    return handles;
  }

  std::vector<nvshmem_team_t> handles_;
  Buffer<nvshmem_team_t> on_device_;
};

#ifdef ISOMEM_HAS_DEVICE_CODE
// Holds the calling thread back.
inline __device__ void pause_us(uint64_t microseconds) {
  const uint64_t end = isomem::platform::now_ns() + microseconds * 1000;
  while (isomem::platform::now_ns() < end) isomem::platform::relax();
}
#endif

inline __host__ __device__ uint64_t hash(uint64_t a, uint64_t b, uint64_t c = 0) {
  uint64_t x =
      (a + 1) * 0x9e3779b97f4a7c15U + (b + 1) * 0xc2b2ae3d27d4eb4fU + c * 0x165667b19e3779f9U;
  x = (x ^ x >> 31) * 0xd6e8feb86659fd93U;
  return x ^ x >> 32;
}

// Multicast adds in an order of its own, so it needs inputs whose sums are exact in float.
enum class Order { kMatters, kAny };

// What a PE holds: any bits for an integer, and a number whose sums need rounding otherwise.
template <class T>
std::vector<T> inputs_of(int pe, size_t count, uint64_t seed = 0, Order order = Order::kMatters) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bits = hash(pe, i, seed);
    if constexpr (std::is_integral_v<T>) {
      values[i] = static_cast<T>(bits);
    } else if (order == Order::kAny) {
      values[i] = T(static_cast<float>(static_cast<int16_t>(bits)) / 256);
    } else if constexpr (std::is_same_v<T, double>) {
      values[i] = static_cast<double>(static_cast<int64_t>(bits)) / 3e17;
    } else {
      values[i] = T(static_cast<float>(static_cast<int32_t>(bits)) / 7e7F);
    }
  }
  return values;
}

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (size_t i = 0; i < actual.size(); ++i) {
    const auto* const bytes = reinterpret_cast<const char*>(&actual[i]);
    if (std::equal(bytes, bytes + sizeof(T), reinterpret_cast<const char*>(&expected[i]))) continue;
    return testing::AssertionFailure()
           << "element " << i << " of " << actual.size() << " is " << static_cast<double>(actual[i])
           << ", not " << static_cast<double>(expected[i]);
  }
  return testing::AssertionSuccess();
}

}  // namespace test
