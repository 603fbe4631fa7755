// What the benchmarks share: start-up, buffers and checking. It uses only
// NVSHMEM's interface, so that they build against NVIDIA's library too.
#pragma once

#include <nvshmem.h>
#include <nvshmemx.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <isomem/portable.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "table.hpp"

namespace perf {

template <class T>
T* allocate(size_t count) {
  void* const pointer = nvshmem_calloc(count, sizeof(T));
  if (pointer == nullptr) throw std::runtime_error("the buffers do not fit in the heap");
  return static_cast<T*>(pointer);
}

// A small integer, so that sums are exact in every type.
inline __host__ __device__ int pattern(int pe, size_t index) {
  return static_cast<int>((index * 64 + pe + 1) * 0x9e3779b97f4a7c15U >> 62);
}

inline void settle() {
  isomem::synchronize_device();
  nvshmem_barrier_all();
}

// Marks a result as unwritten.
template <class T>
void poison(T* buffer, size_t count) {
  settle();
  isomem::fill_async(buffer, 0x7f, count * sizeof(T), nullptr);
  settle();
}

// Calls visit(i) for each i below `count`, on the device.
template <class Visit>
__global__ void visit_all(size_t count, Visit visit) {
  const size_t step = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) visit(i);
}

template <class Visit>
void on_device(size_t count, Visit visit) {
  // Only a GPU gains from many threads.
  const unsigned width = isomem::kOnGpu ? 256 : 1;
  isomem::launch(visit_all<Visit>, width, width, 0, nullptr, count, visit);
}

template <class T>
struct Fill {
  T* buffer;
  int pe;
  __device__ void operator()(size_t i) const { buffer[i] = T(static_cast<float>(pattern(pe, i))); }
};

template <class T>
void fill(T* buffer, size_t count) {
  settle();
  on_device(count, Fill<T>{buffer, nvshmem_my_pe()});
  settle();
}

template <class T, class Expected>
struct Compare {
  const T* buffer;
  Expected expected;
  int* wrong;
  __device__ void operator()(size_t i) const {
    if (static_cast<float>(buffer[i]) != static_cast<float>(expected(i))) *wrong = 1;
  }
};

// Whether buffer[i] is expected(i) throughout.
template <class T, class Expected>
bool holds(const T* buffer, size_t count, Expected expected) {
  static auto* const kWrong = static_cast<int*>(isomem::allocate_local(sizeof(int)));
  isomem::fill_async(kWrong, 0, sizeof(int), nullptr);
  on_device(count, Compare<T, Expected>{buffer, expected, kWrong});
  return isomem::download(kWrong, 1).front() == 0;
}

inline void require(bool right, const std::string& row) {
  if (!right) throw std::runtime_error("wrong result in " + row);
}

// Until all PEs have finished. Rounds should be long beside the barrier that ends them.
inline double measure(int n, const std::function<void(int)>& run) {
  return median_time(n, run, settle);
}

inline void report(const Row& row) {
  if (nvshmem_my_pe() == 0) print(row);
}

inline double init_microseconds = 0;

// `describe` names the program and adds its flags.
template <class Describe, class Benchmarks>
int run_job(int argc, char** argv, Describe describe, Benchmarks benchmarks) try {
  int iterations = 100;
  CLI::App app;
  app.option_defaults()->always_capture_default();
  app.add_option("--iterations", iterations, "Scales the length of each round")
      ->check(CLI::Range(1, 1 << 20));
  app.add_flag("--csv", as_csv, "Print comma-separated values");
  describe(app);
  CLI11_PARSE(app, argc, argv);

  nvshmem_init();
  isomem::set_device(nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE) % isomem::device_count());
  isomem::synchronize_device();
  const auto start = Clock::now();
  nvshmem_barrier_all();
  init_microseconds = microseconds_since(start);
  benchmarks(iterations);
  nvshmem_finalize();
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return EXIT_FAILURE;
}

}  // namespace perf
