// Owners of operating-system resources.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace isomem {

// A resource, with whatever gives it back.
template <class T>
using Owned = std::unique_ptr<T, std::function<void(T*)>>;

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] Descriptor duplicate() const;

 private:
  int number_ = -1;
};

// Zero-filled memory with no name in any file system, so nothing outlives its processes.
Descriptor create_shared_memory(std::size_t bytes);
Owned<char> map_shared_memory(const Descriptor& memory, std::size_t bytes);

std::uint64_t random_word();
std::string host_name();

}  // namespace isomem
