// The CPU back end's memory: files without a name, mapped into reserved addresses.
#pragma once

#include "platform/device.hpp"

namespace isomem::platform {

Owned<char> reserve_addresses(std::size_t bytes, std::size_t alignment);
void map_shared_memory_at(char* address, const Descriptor& file, std::size_t bytes);

// Where another process of the same user can open a descriptor of this one.
Ticket ticket_for(const Descriptor& file);
Descriptor open_ticket(const Ticket& ticket);

// Throws unless the buffer is a shared mapping, from its start, of a file that is still open.
Descriptor file_mapped_at(const char* address, std::size_t bytes);

class HostMemory : public Memory {
 public:
  HostMemory(Descriptor file, std::size_t bytes) : file_(std::move(file)), bytes_(bytes) {}

  [[nodiscard]] Descriptor share() const override { return file_.duplicate(); }
  [[nodiscard]] Owned<char> map(char* address) const override;
  [[nodiscard]] Ticket ticket() const { return ticket_for(file_); }

 private:
  Descriptor file_;
  std::size_t bytes_;
};

}  // namespace isomem::platform
