// CUDA's virtual memory management: address ranges, and memory shared by file descriptor.
#pragma once

#include "platform/cuda/driver.hpp"
#include "platform/device.hpp"

namespace isomem::platform {

inline constexpr auto kShareableHandle = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

// 0 if the GPU cannot share such memory.
std::size_t memory_granularity(const Gpu& gpu);

Owned<char> reserve_addresses(const Gpu& gpu, std::size_t bytes, std::size_t alignment);

class GpuMemory : public Memory {
 public:
  GpuMemory(const Gpu& gpu, std::size_t bytes);
  GpuMemory(const Gpu& gpu, const Descriptor& shared, std::size_t bytes);
  GpuMemory(const Gpu& gpu, CUmemGenericAllocationHandle adopted, std::size_t bytes)
      : gpu_(gpu), bytes_(bytes), handle_(adopted) {}
  ~GpuMemory() override;
  GpuMemory(const GpuMemory&) = delete;
  GpuMemory& operator=(const GpuMemory&) = delete;

  [[nodiscard]] Descriptor share() const override;
  [[nodiscard]] Owned<char> map(char* address) const override;

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] CUmemGenericAllocationHandle handle() const { return handle_; }

 private:
  Gpu gpu_;
  std::size_t bytes_;
  CUmemGenericAllocationHandle handle_ = 0;
};

// Throws unless the buffer is one whole mapping from cuMemMap.
std::unique_ptr<GpuMemory> memory_behind(const Gpu& gpu, char* address, std::size_t bytes);

}  // namespace isomem::platform
