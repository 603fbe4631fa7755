#include "platform/cpu/multicast.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "isomem/platform/cpu/multicast.hpp"
#include "platform/cpu/shared_memory.hpp"

namespace isomem::platform {
namespace {

struct Binding {
  int member;
  std::size_t offset;
  std::size_t bytes;
  Ticket memory;
};

struct SharedList {
  std::atomic<int> members;
  std::atomic<std::size_t> binding_count;
  std::array<Binding, 16384> bindings;
};

// What lies behind one mapping: each member's memory, one after the other.
struct Shadow {
  std::size_t bytes;
  int members;
  Owned<char> range;
  std::vector<Owned<char>> mappings;
};

struct Shadows {
  std::shared_mutex mutex;
  std::map<const char*, Shadow, std::greater<>> by_address;
};

// Never destroyed: a kernel may still be running when the process exits.
Shadows& shadows() {
  static auto* const kShadows = new Shadows;
  return *kShadows;
}

std::atomic<int> slots_in_use = 0;
std::array<std::atomic<std::size_t>, 2> uses;

class SoftwareMulticast : public Multicast {
 public:
  SoftwareMulticast(Descriptor file, std::size_t bytes, int slots)
      : file_(std::move(file)),
        list_(map_shared_memory(file_, sizeof(SharedList))),
        bytes_(bytes),
        slots_(slots) {}

  ~SoftwareMulticast() override { slots_in_use -= member_ >= 0 ? 1 : 0; }
  SoftwareMulticast(const SoftwareMulticast&) = delete;
  SoftwareMulticast& operator=(const SoftwareMulticast&) = delete;

  [[nodiscard]] Descriptor share() const override { return file_.duplicate(); }

  void join() override {
    if (slots_in_use >= slots_) {
      throw Error(NVSHMEMX_ERROR_OUT_OF_MEMORY, "all {} multicast slots are taken", slots_);
    }
    ++slots_in_use;
    member_ = list().members++;
  }

  void bind(std::size_t offset, const Memory& memory, std::size_t bytes) override {
    const Ticket ticket = dynamic_cast<const HostMemory&>(memory).ticket();
    list().bindings.at(list().binding_count++) = {member_, offset, bytes, ticket};
  }

  [[nodiscard]] Owned<char> map(char* address) const override {
    Shadow shadow{bytes_, list().members, reserve_addresses(bytes_ * list().members, kMiB), {}};
    for (const Binding& binding : std::span(list().bindings).first(list().binding_count)) {
      const HostMemory memory(open_ticket(binding.memory), binding.bytes);
      shadow.mappings.push_back(
          memory.map(shadow.range.get() + binding.member * bytes_ + binding.offset));
    }
    const std::scoped_lock lock(shadows().mutex);
    shadows().by_address.emplace(address, std::move(shadow));
    return {address, [](const char* mapped) {
              const std::scoped_lock unmapping(shadows().mutex);
              shadows().by_address.erase(mapped);
            }};
  }

 private:
  [[nodiscard]] SharedList& list() const { return *reinterpret_cast<SharedList*>(list_.get()); }

  Descriptor file_;
  Owned<char> list_;
  std::size_t bytes_;
  int slots_;
  int member_ = -1;
};

}  // namespace

std::unique_ptr<Multicast> create_software_multicast(std::size_t bytes, int slots) {
  return import_software_multicast(create_shared_memory(sizeof(SharedList)), bytes, slots);
}

std::unique_ptr<Multicast> import_software_multicast(Descriptor shared, std::size_t bytes,
                                                     int slots) {
  return std::make_unique<SoftwareMulticast>(std::move(shared), bytes, slots);
}

Copies copies_of(const char* address, MulticastUse use) {
  uses.at(static_cast<std::size_t>(use)).fetch_add(1, std::memory_order_relaxed);
  const std::shared_lock lock(shadows().mutex);
  const auto found = shadows().by_address.lower_bound(address);
  if (found == shadows().by_address.end() || address >= found->first + found->second.bytes) {
    log::fatal("kernel: a multicast access to an address that has no multicast mapping");
  }
  const Shadow& shadow = found->second;
  return {shadow.range.get() + (address - found->first), shadow.bytes, shadow.members};
}

size_t multicast_uses(MulticastUse use) { return uses.at(static_cast<std::size_t>(use)); }

}  // namespace isomem::platform
