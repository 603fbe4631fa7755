// Where the PEs of a unique-id job meet. Each sends one record, and gets everyone's when all have.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <thread>
#include <vector>

#include "bootstrap/tcp.hpp"
#include "core/short_text.hpp"

namespace isomem {

// What a PE sends. A connection that does not begin with the secret is dropped.
struct Arrival {
  using Secret = std::array<std::uint64_t, 2>;
  using Record = std::array<std::byte, 128>;

  Secret secret;
  Secret job;  // One meeting point serves all ids of a process, so an unused id holds nothing.
  int rank;
  int ranks;
  Record record;
};

// The answer. If it is empty, the records follow in rank order.
using Refusal = ShortText<256>;

class MeetingPoint {
 public:
  // How long a job may take to assemble, from the arrival of its first PE.
  static constexpr std::chrono::seconds kPatience{600};

  // Listens, from a thread of its own, until it is destroyed.
  MeetingPoint(tcp::Address address, Arrival::Secret secret);
  ~MeetingPoint();
  MeetingPoint(const MeetingPoint&) = delete;
  MeetingPoint& operator=(const MeetingPoint&) = delete;

  [[nodiscard]] tcp::Address address() const { return address_; }
  [[nodiscard]] Arrival::Secret secret() const { return secret_; }

 private:
  struct Caller {
    Descriptor socket;
    tcp::Deadline deadline;
    Arrival arrival{};
    std::size_t received = 0;

    [[nodiscard]] bool known() const { return received == sizeof arrival; }
  };

  void serve();
  void admit();
  void hear(Caller& caller);
  void consider(Arrival::Secret job);
  [[nodiscard]] std::multimap<int, Caller*> callers_of(Arrival::Secret job);
  void answer(Arrival::Secret job, std::string_view refusal);

  tcp::Address address_;
  Arrival::Secret secret_;
  Descriptor listener_;
  Descriptor stop_;
  std::vector<Caller> callers_;
  std::thread thread_;
};

}  // namespace isomem
