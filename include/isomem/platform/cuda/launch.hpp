#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "isomem/platform/types.h"

namespace isomem {

using Stream = isomem_stream_t;
using bfloat16 = isomem_bfloat16_t;

// What takes a kernel is static: a kernel is known only to the CUDA runtime that its own library
// was linked with, so two libraries must not share one copy of such a function.

namespace platform {

inline void check(cudaError_t result, const char* call) {
  if (result != cudaSuccess) {
    throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(result));
  }
}

// CUDA loads a kernel at its first launch, which can deadlock behind one that is spinning.
template <class... Parameters>
static void preload(void (*kernel)(Parameters...)) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)), "load a kernel");
}

}  // namespace platform

inline constexpr bool kOnGpu = true;

// With no driver the query fails and leaves the count alone.
inline int device_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  return count;
}

inline void set_device(int index) { platform::check(cudaSetDevice(index), "cudaSetDevice"); }

inline int multiprocessor_count() {
  int device = 0;
  int count = 0;
  platform::check(cudaGetDevice(&device), "cudaGetDevice");
  platform::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device),
                  "cudaDeviceGetAttribute");
  return count;
}

inline size_t free_memory() {
  size_t available = 0;
  size_t total = 0;
  platform::check(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
  return available;
}

inline void synchronize_device() {
  platform::check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

inline Stream create_stream() {
  Stream stream = nullptr;
  platform::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return stream;
}

inline void destroy_stream(Stream stream) {
  platform::check(cudaStreamDestroy(stream), "cudaStreamDestroy");
}

inline void synchronize(Stream stream) {
  platform::check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

inline void copy_async(void* to, const void* from, size_t bytes, Stream stream) {
  platform::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
}

inline void fill_async(void* to, unsigned char byte, size_t bytes, Stream stream) {
  platform::check(cudaMemsetAsync(to, byte, bytes, stream), "cudaMemsetAsync");
}

inline void* allocate_local(size_t bytes) {
  void* pointer = nullptr;
  platform::check(cudaMalloc(&pointer, bytes), "cudaMalloc");
  return pointer;
}

inline void free_local(void* pointer) { platform::check(cudaFree(pointer), "cudaFree"); }

template <class... Parameters, class... Arguments>
static void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared_bytes,
                   Stream stream, const Arguments&... arguments) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, nullptr, 0};
  platform::check(cudaLaunchKernelEx(&config, kernel, arguments...), "kernel launch");
}

template <class... Parameters>
const void* kernel_address(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void*>(kernel);
}

class Graph {
 public:
  template <class Enqueue>
  Graph(Stream stream, Enqueue enqueue) {
    platform::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "begin a capture");
    enqueue();
    cudaGraph_t graph = nullptr;
    platform::check(cudaStreamEndCapture(stream, &graph), "end a capture");
    cudaGraphExec_t ready = nullptr;
    const cudaError_t result = cudaGraphInstantiate(&ready, graph);
    cudaGraphDestroy(graph);
    platform::check(result, "cudaGraphInstantiate");
    ready_.reset(ready, cudaGraphExecDestroy);
  }

  void replay(Stream stream) const {
    platform::check(cudaGraphLaunch(ready_.get(), stream), "cudaGraphLaunch");
  }

 private:
  std::shared_ptr<CUgraphExec_st> ready_;
};

#ifdef __CUDACC__
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ __align__(16) char isomem_dynamic_shared[];
  return reinterpret_cast<T*>(isomem_dynamic_shared);
}
#endif

}  // namespace isomem
