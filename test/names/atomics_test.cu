// Every atomic's name, from the host and from a thread.
#include "names/types.h"
#include "support/pe.hpp"

namespace test {
namespace {

// Each script works on the next PE's variable, which starts at 0, and says whether all went right.
#define ATOMIC(name, operation) nvshmem_##name##_atomic_##operation

#define EXTENDED_SCRIPT(name, T)                                                \
  struct name##_extended {                                                      \
    __host__ __device__ static bool run(T* variable, int pe) {                  \
      ATOMIC(name, set)(variable, 5.0F, pe);                                    \
      nvshmem_fence();                                                          \
      return static_cast<float>(ATOMIC(name, swap)(variable, 9.0F, pe)) == 5 && \
             static_cast<float>(ATOMIC(name, fetch)(variable, pe)) == 9;        \
    }                                                                           \
  };

// All ones, so that a narrow operation shows, and a sum wraps.
#define STANDARD_SCRIPT(name, T)                                       \
  struct name##_standard {                                             \
    __host__ __device__ static bool run(T* variable, int pe) {         \
      const auto ones = static_cast<T>(-1);                            \
      ATOMIC(name, inc)(variable, pe);                                 \
      ATOMIC(name, add)(variable, 6, pe);                              \
      nvshmem_fence();                                                 \
      return ATOMIC(name, fetch_inc)(variable, pe) == 7 &&             \
             ATOMIC(name, fetch_add)(variable, ones, pe) == 8 &&       \
             ATOMIC(name, compare_swap)(variable, 8, 1, pe) == 7 &&    \
             ATOMIC(name, compare_swap)(variable, 7, ones, pe) == 7 && \
             ATOMIC(name, fetch)(variable, pe) == ones;                \
    }                                                                  \
  };

#define BITWISE_SCRIPT(name, T)                                     \
  struct name##_bitwise {                                           \
    __host__ __device__ static bool run(T* variable, int pe) {      \
      ATOMIC(name, xor)(variable, static_cast<T>(-1), pe);          \
      ATOMIC(name, and)(variable, 0x3c, pe);                        \
      ATOMIC(name, or)(variable, 0x66, pe);                         \
      ATOMIC(name, xor)(variable, 0x03, pe);                        \
      nvshmem_fence();                                              \
      return ATOMIC(name, fetch_and)(variable, 0xb6, pe) == 0x7d && \
             ATOMIC(name, fetch_or)(variable, 0x05, pe) == 0x34 &&  \
             ATOMIC(name, fetch_xor)(variable, 0x0f, pe) == 0x35 && \
             ATOMIC(name, fetch)(variable, pe) == 0x3a;             \
    }                                                               \
  };

#define FLOAT_SCRIPT(name, T)                                                               \
  struct name##_float {                                                                     \
    __host__ __device__ static bool run(T* variable, int pe) {                              \
      nvshmemx_##name##_atomic_add(variable, 1.5F, pe);                                     \
      nvshmem_fence();                                                                      \
      return static_cast<float>(nvshmemx_##name##_atomic_fetch_add(variable, -4.0F, pe)) == \
                 1.5F &&                                                                    \
             static_cast<float>(ATOMIC(name, fetch)(variable, pe)) == -2.5F;                \
    }                                                                                       \
  };

TEST_STANDARD_ATOMIC_TYPES(EXTENDED_SCRIPT)
TEST_FLOAT_ATOMIC_TYPES(EXTENDED_SCRIPT)
TEST_STANDARD_ATOMIC_TYPES(STANDARD_SCRIPT)
TEST_BITWISE_ATOMIC_TYPES(BITWISE_SCRIPT)
TEST_FLOAT_ATOMIC_TYPES(FLOAT_SCRIPT)

template <class Script, class T>
__global__ void run_script(T* variable, int pe, Checks checks) {
  KERNEL_EXPECT(checks, Script::run(variable, pe));
}

// The variables on either side must stay 0.
template <class Script, class T>
void check(const char* script) {
  SCOPED_TRACE(script);
  const Buffer<T> variables(5);
  const KernelChecks checks;
  run(run_script<Script, T>, 1, 1, variables.data() + 1, next_pe(), checks.handle());
  EXPECT_TRUE(Script::run(variables.data() + 3, next_pe()));
  nvshmem_barrier_all();
  const std::vector<T> seen = variables.read();
  EXPECT_TRUE(same_bits(seen, {T{}, seen[1], T{}, seen[1], T{}}));
  EXPECT_NE(static_cast<float>(seen[1]), 0);
}

#define CHECK_EXTENDED(name, T) check<name##_extended, T>(#name);
#define CHECK_STANDARD(name, T) check<name##_standard, T>(#name);
#define CHECK_BITWISE(name, T) check<name##_bitwise, T>(#name);
#define CHECK_FLOAT(name, T) check<name##_float, T>(#name);

TEST(Atomics, FetchSetAndSwap) {
  TEST_STANDARD_ATOMIC_TYPES(CHECK_EXTENDED)
  TEST_FLOAT_ATOMIC_TYPES(CHECK_EXTENDED)
}
TEST(Atomics, AddIncAndCompareSwap) { TEST_STANDARD_ATOMIC_TYPES(CHECK_STANDARD) }
TEST(Atomics, AndOrAndXor) { TEST_BITWISE_ATOMIC_TYPES(CHECK_BITWISE) }
TEST(Atomics, FloatAdd) { TEST_FLOAT_ATOMIC_TYPES(CHECK_FLOAT) }

constexpr int kTurns = 20;

// words: a counter, a lock, and a counter that only the lock guards.
__global__ void contend(long* words, double* total) {
  for (int turn = 0; turn < kTurns; ++turn) {
    nvshmem_long_atomic_inc(words, 0);
    nvshmemx_double_atomic_add(total, 0.5, 0);
    if (threadIdx.x != 0) continue;
    while (nvshmem_long_atomic_compare_swap(words + 1, 0, 1, 0) != 0) continue;
    long guarded = 0;
    nvshmem_long_get(&guarded, words + 2, 1, 0);
    nvshmem_long_p(words + 2, guarded + 1, 0);
    nvshmem_fence();
    nvshmem_long_atomic_set(words + 1, 0, 0);
  }
}

TEST(Atomics, HostsAndKernelsOfAllPesLoseNothing) {
  const Buffer<long> words(3);
  const Buffer<double> total(1);
  settle();
  isomem::launch(contend, 2, 32, 0, nullptr, words.data(), total.data());
  for (int turn = 0; turn < kTurns; ++turn) nvshmem_long_atomic_add(words.data(), 1, 0);
  settle();
  const long turns = me() == 0 ? kTurns * pes() : 0;
  EXPECT_EQ(words.read(), (std::vector<long>{65 * turns, 0, 2 * turns}));
  EXPECT_EQ(total.front(), 32.0 * static_cast<double>(turns));
}

}  // namespace
}  // namespace test
