// How the PEs' hosts talk after the bootstrap: small records through shared memory, descriptors
// through sockets. It never calls MPI.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "bootstrap/board.hpp"
#include "bootstrap/service_thread.hpp"
#include "bootstrap/socket_mesh.hpp"

namespace isomem {

// World ranks, in the order of a team. The caller is one of them.
using Members = std::span<const int>;

// Throws if a descriptor from the channel could not be received.
Descriptor received(Descriptor descriptor);

class ControlChannel {
 public:
  explicit ControlChannel(const Bootstrap& bootstrap);
  ~ControlChannel();
  ControlChannel(const ControlChannel&) = delete;
  ControlChannel& operator=(const ControlChannel&) = delete;

  [[nodiscard]] int pe() const { return pe_; }
  [[nodiscard]] int pe_count() const { return static_cast<int>(world_.size()); }
  [[nodiscard]] Members world() const { return world_; }
  [[nodiscard]] ServiceThread& service() { return service_; }

  // Runs a local step on every member and gives each all the results. If the step throws on any,
  // this throws on all. It is also a barrier.
  template <class Step, class Result = std::invoke_result_t<Step>>
  std::vector<Result> gather(Members members, Topic topic, Step step) {
    static_assert(std::is_trivially_copyable_v<Result> && sizeof(Result) <= kMessageBytes);
    std::vector<Result> results(members.size());
    exchange(members, topic, std::as_writable_bytes(std::span(results)), [&](std::byte* mine) {
      const Result result = step();
      std::memcpy(mine, &result, sizeof result);
    });
    return results;
  }

  // The same for a step without a result.
  template <class Step>
  void agree(Members members, Topic topic, Step step) {
    exchange(members, topic, {}, [&](std::byte* /*mine*/) { step(); });
  }

  void barrier(Members members, Topic topic) {
    agree(members, topic, [] {});
  }

  // Gives every PE each other PE's descriptor, by PE.
  std::vector<Descriptor> gather_descriptors(const Descriptor& mine);

  // Gives every member the descriptor of the first.
  Descriptor broadcast_descriptor(Members members, Descriptor first);

  // Finds the `size` PEs that call with this id, in the order of the ranks that they give.
  std::vector<int> rendezvous(std::uint64_t id, int size, int rank);

  // From now on this process may end. That is an error only for a peer that waits for it.
  void leave();
  void wait_until_all_have_left() const;
  [[nodiscard]] std::uint64_t pes_that_left() const;  // a bit each

  [[noreturn]] void exit_globally(int status);

 private:
  void exchange(Members members, Topic topic, std::span<std::byte> results,
                const std::function<void(std::byte*)>& step);
  const Message& await_message(int from, Topic topic);
  [[nodiscard]] Board& board() const { return *reinterpret_cast<Board*>(board_.get()); }

  int pe_;
  std::vector<int> world_;
  std::vector<std::uint32_t> sequences_;  // of the last exchange with each PE
  SocketMesh mesh_;
  Owned<char> board_;
  ServiceThread service_;
};

}  // namespace isomem
