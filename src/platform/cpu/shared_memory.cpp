#include "platform/cpu/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <bit>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/short_text.hpp"

namespace isomem::platform {
namespace {

void* map_nothing(char* address, std::size_t bytes, int flags) {
  return mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1,
              0);
}

}  // namespace

Owned<char> reserve_addresses(std::size_t bytes, std::size_t alignment) {
  std::size_t padded = bytes + alignment;
  void* base = map_nothing(nullptr, padded, 0);
  if (base == MAP_FAILED) throw_errno("reserve addresses");
  const auto release = [base, padded](char* /*aligned*/) { munmap(base, padded); };
  return {static_cast<char*>(std::align(alignment, bytes, base, padded)), release};
}

Ticket ticket_for(const Descriptor& file) {
  const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), file.number());
  return std::bit_cast<Ticket>(ShortText<sizeof(Ticket)>(path));
}

Descriptor open_ticket(const Ticket& ticket) {
  return Descriptor(check_system(open(ticket.data(), O_RDWR | O_CLOEXEC), "open a peer's memory"));
}

Descriptor file_mapped_at(const char* address, std::size_t bytes) {
  const std::string maps(std::istreambuf_iterator<char>(std::ifstream("/proc/self/maps").rdbuf()),
                         {});
  const auto start = std::bit_cast<std::uintptr_t>(address);
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    struct stat file{};
    if (stat(entry.path().c_str(), &file) != 0) continue;
    const std::string mapping =
        fmt::format("{:08x}-{:08x} rw-s 00000000 {:02x}:{:02x} {} ", start, start + bytes,
                    major(file.st_dev), minor(file.st_dev), file.st_ino);
    if (maps.find(mapping) == std::string::npos) continue;
    return Descriptor(
        check_system(open(entry.path().c_str(), O_RDWR | O_CLOEXEC), "share the buffer's file"));
  }
  throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
              "the buffer must be one whole MAP_SHARED mapping, from its start, of a file that is "
              "still open");
}

void map_shared_memory_at(char* address, const Descriptor& file, std::size_t bytes) {
  if (mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file.number(), 0) ==
      MAP_FAILED) {
    throw_errno("map shared memory");
  }
}

Owned<char> HostMemory::map(char* address) const {
  map_shared_memory_at(address, file_, bytes_);
  return {address, [bytes = bytes_](char* mapped) { map_nothing(mapped, bytes, MAP_FIXED); }};
}

}  // namespace isomem::platform
