// How the PEs' hosts talk after the bootstrap: small records through shared memory, descriptors
// through sockets. It never calls MPI.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "bootstrap/board.hpp"
#include "bootstrap/service_thread.hpp"
#include "bootstrap/socket_mesh.hpp"
#include "core/error.hpp"

namespace isomem {

// World ranks, in the order of a team. The caller is one of them.
using Members = std::span<const int>;

// Throws if a descriptor from the channel could not be received.
Descriptor received(Descriptor descriptor);

template <class Value>
struct Dissent {
  int pe;
  Value value;
};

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

  // Runs a local step on every member, and calls take(member, its result) for each in turn. If the
  // step throws on any, this throws on all. It is also a barrier.
  template <class Step, class Take, class Result = std::invoke_result_t<Step>>
  void exchange(Members members, Topic topic, Step step, Take take) {
    static_assert(std::is_trivially_copyable_v<Result> && sizeof(Result) <= kMessageBytes);
    std::optional<Error> failure;
    try {
      const Result mine = step();
      post(members, topic, NVSHMEMX_SUCCESS, std::as_bytes(std::span(&mine, 1)));
    } catch (const std::exception& mine) {
      failure = post_failure(members, topic, mine);
    }
    for (const int member : members) {
      const Message& message = await_message(member, topic);
      if (failure) continue;
      if (message.status == NVSHMEMX_SUCCESS) {
        Result theirs;
        std::memcpy(&theirs, message.payload.data(), sizeof theirs);
        take(member, theirs);
      } else {
        failure = failure_of(member, message);
      }
    }
    if (failure) throw Error(*failure);
  }

  // Room for more in the next exchange's message to that member.
  [[nodiscard]] char* enclosure_to(int member) {
    return message_at(member, pe_, sequences_[member] + 1).enclosure.data();
  }

  // What came with that member's last message. It stays until the caller's next exchange.
  [[nodiscard]] const char* enclosure_from(int member) const {
    return message_at(pe_, member, sequences_[member]).enclosure.data();
  }

  // Gives each member all the results.
  template <class Step, class Result = std::invoke_result_t<Step>>
  std::vector<Result> gather(Members members, Topic topic, Step step) {
    std::vector<Result> results;
    results.reserve(members.size());
    exchange(members, topic, step,
             [&](int /*member*/, const Result& result) { results.push_back(result); });
    return results;
  }

  // Gives the first member whose result differs from the caller's. Then every member finds one.
  template <class Step, class Result = std::invoke_result_t<Step>>
  std::optional<Dissent<Result>> compare(Members members, Topic topic, Step step) {
    Result mine{};
    std::optional<Dissent<Result>> dissent;
    exchange(
        members, topic, [&] { return mine = step(); },
        [&](int member, const Result& theirs) {
          if (!dissent && theirs != mine) dissent = {member, theirs};
        });
    return dissent;
  }

  // For a step without a result.
  template <class Step>
  void agree(Members members, Topic topic, Step step) {
    compare(members, topic, [&] { return step(), true; });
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
  void post(Members members, Topic topic, nvshmemx_status status,
            std::span<const std::byte> payload);
  Error post_failure(Members members, Topic topic, const std::exception& failure);
  static Error failure_of(int member, const Message& message);
  const Message& await_message(int from, Topic topic);
  [[nodiscard]] Message& message_at(int to, int from, std::uint32_t sequence) const {
    return board().messages.at(to).at(from).at(sequence % 2);
  }
  [[nodiscard]] Board& board() const { return *reinterpret_cast<Board*>(board_.get()); }

  int pe_;
  std::vector<int> world_;
  std::vector<std::uint32_t> sequences_;  // of the last exchange with each PE
  SocketMesh mesh_;
  Owned<char> board_;
  ServiceThread service_;
};

}  // namespace isomem
