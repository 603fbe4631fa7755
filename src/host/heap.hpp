// The symmetric heap. Its calls are collective over all PEs and are barriers.
#pragma once

#include "host/range_allocator.hpp"
#include "transport/symmetric_space.hpp"

namespace isomem {

class Heap {
 public:
  struct Request {
    std::size_t bytes;
    std::size_t alignment = RangeAllocator::kUnit;
    bool zeroed = false;

    bool operator==(const Request&) const = default;
  };

  Heap(ControlChannel& channel, platform::Device& device, SymmetricSpace& space)
      : channel_(channel), device_(device), space_(space), allocator_(space.heap_capacity()) {}

  // Throws on all PEs or on none, and a failure changes nothing.
  char* allocate(Request request);
  void release(const char* pointer);

 private:
  [[nodiscard]] std::size_t offset_of(const char* pointer) const;
  void require_same_everywhere(Request request);
  std::size_t place(Request request);

  ControlChannel& channel_;
  platform::Device& device_;
  SymmetricSpace& space_;
  RangeAllocator allocator_;
};

}  // namespace isomem
