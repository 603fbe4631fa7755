// Buffers outside the heap that kernels can reach. Any thread may add and remove them.
#pragma once

#include <map>
#include <mutex>

#include "core/posix.hpp"

namespace isomem {

class RegisteredBuffers {
 public:
  void add(char* address, std::size_t bytes);
  void remove(const char* address);
  void remove_all();

 private:
  struct Registration {
    std::size_t bytes;
    Owned<char> pinned;
  };

  std::mutex mutex_;
  std::map<const char*, Registration> registrations_;
};

}  // namespace isomem
