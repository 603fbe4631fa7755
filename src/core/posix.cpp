#include "core/posix.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "core/error.hpp"

namespace isomem {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::duplicate() const {
  return Descriptor(check_system(fcntl(number_, F_DUPFD_CLOEXEC, 0), "duplicate a descriptor"));
}

Descriptor create_shared_memory(std::size_t bytes) {
  Descriptor memory(check_system(memfd_create("isomem", MFD_CLOEXEC), "create shared memory"));
  check_system(ftruncate(memory.number(), static_cast<off_t>(bytes)), "size shared memory");
  return memory;
}

Owned<char> map_shared_memory(const Descriptor& memory, std::size_t bytes) {
  void* const base = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory.number(), 0);
  if (base == MAP_FAILED) throw_errno("map shared memory");
  return {static_cast<char*>(base), [bytes](char* mapped) { munmap(mapped, bytes); }};
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  check_system(gethostname(name.data(), name.size()), "get the host's name");
  return name.data();
}

std::uint64_t random_word() {
  std::uint64_t word = 0;
  check_system(getentropy(&word, sizeof word), "get random bytes");
  return word;
}

}  // namespace isomem
