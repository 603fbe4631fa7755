#include "bootstrap/control_channel.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "bootstrap/global_exit.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/patience.hpp"
#include "core/short_text.hpp"

namespace isomem {
namespace {

using MessageBytes = decltype(Message::payload);
using FailureText = ShortText<kMessageBytes>;

std::string_view name_of(Topic topic) {
  constexpr std::array kNames{"start-up",
                              "a barrier",
                              "an allocation",
                              "a free",
                              "a symmetric registration",
                              "a data collective",
                              "a team's creation",
                              "a team's destruction",
                              "setting up multicast",
                              "nvshmem_finalize"};
  return kNames.at(static_cast<std::size_t>(topic));
}

std::vector<int> first_numbers(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

Descriptor received(Descriptor descriptor) {
  if (descriptor.number() < 0)
    throw Error(NVSHMEMX_ERROR_INTERNAL, "too many open files; raise `ulimit -n`");
  return descriptor;
}

ControlChannel::ControlChannel(const Bootstrap& bootstrap)
    : pe_(bootstrap.pe),
      world_(first_numbers(bootstrap.pe_count)),
      sequences_(bootstrap.pe_count),
      mesh_(bootstrap),
      board_(map_shared_memory(
          received(broadcast_descriptor(
              world_, pe_ == 0 ? create_shared_memory(sizeof(Board)) : Descriptor())),
          sizeof(Board))),
      service_(mesh_, board(), pe_count()) {}

ControlChannel::~ControlChannel() { leave(); }

void ControlChannel::leave() { board().pes.at(pe_).left = true; }

void ControlChannel::exit_globally(int status) { isomem::exit_globally(board(), status); }

std::uint64_t ControlChannel::pes_that_left() const {
  std::uint64_t bits = 0;
  for (const int pe : world_) bits |= (board().pes.at(pe).left ? std::uint64_t{1} : 0) << pe;
  return bits;
}

void ControlChannel::wait_until_all_have_left() const {
  Patience patience;
  for (const int pe : world_) {
    while (!board().pes.at(pe).left) patience.pause();
  }
}

void ControlChannel::post(Members members, Topic topic, nvshmemx_status status,
                          std::span<const std::byte> payload) {
  for (const int member : members) {
    const std::uint32_t sequence = ++sequences_[member];
    Message& message = message_at(member, pe_, sequence);
    message.topic = topic;
    message.status = status;
    std::ranges::copy(payload, message.payload.begin());
    message.sequence.store(sequence, std::memory_order_release);
  }
}

Error ControlChannel::post_failure(Members members, Topic topic, const std::exception& failure) {
  post(members, topic, status_of(failure),
       std::bit_cast<MessageBytes>(FailureText(failure.what())));
  return {status_of(failure), "{}", failure.what()};
}

Error ControlChannel::failure_of(int member, const Message& message) {
  return {static_cast<nvshmemx_status>(message.status), "on PE {}: {}", member,
          std::bit_cast<FailureText>(message.payload).view()};
}

const Message& ControlChannel::await_message(int from, Topic topic) {
  const Message& message = message_at(pe_, from, sequences_[from]);
  const auto arrived = [&] {
    return message.sequence.load(std::memory_order_acquire) == sequences_[from];
  };
  for (Patience patience; !arrived(); patience.pause()) {
    if (board().pes.at(from).left && !arrived()) {
      follow_global_exit(board());
      log::fatal(
          fmt::format("PE {} has exited, but this PE waits for it in {}", from, name_of(topic)));
    }
  }
  if (message.topic != topic) {
    log::fatal(fmt::format(
        "this PE is in {} but PE {} is in {}; all members must make collective calls in one order",
        name_of(topic), from, name_of(message.topic)));
  }
  return message;
}

// In a ring, so that few descriptors are in flight: the kernel limits them for each user.
std::vector<Descriptor> ControlChannel::gather_descriptors(const Descriptor& mine) {
  std::vector<Descriptor> descriptors(pe_count());
  for (int distance = 1; distance < pe_count(); ++distance) {
    mesh_.send((pe_ + distance) % pe_count(), mine);
    const int from = (pe_ + pe_count() - distance) % pe_count();
    descriptors[from] = mesh_.receive(from);
  }
  return descriptors;
}

Descriptor ControlChannel::broadcast_descriptor(Members members, Descriptor first) {
  if (pe_ != members.front()) return mesh_.receive(members.front());
  for (const int member : members.subspan(1)) mesh_.send(member, first);
  return first;
}

std::vector<int> ControlChannel::rendezvous(std::uint64_t id, int size, int rank) {
  PeRecord& mine = board().pes.at(pe_);
  mine.rendezvous_size = size;
  mine.rendezvous_rank = rank;
  mine.rendezvous_key = id + 1;

  std::vector<int> members;
  for (Patience patience; std::ssize(members) < size; patience.pause()) {
    members.clear();
    std::ranges::copy_if(world_, std::back_inserter(members),
                         [&](int pe) { return board().pes.at(pe).rendezvous_key == id + 1; });
    const auto differs = [&](int pe) { return board().pes.at(pe).rendezvous_size != size; };
    // No error can be returned to all: who they are is just what is in doubt.
    if (std::ssize(members) > size || std::ranges::any_of(members, differs)) {
      log::fatal(
          "the PEs that make a team from one id disagree on its size; give all the same npes");
    }
    const auto present =
        std::ranges::count_if(world_, [&](int pe) { return !board().pes.at(pe).left; });
    if (present < size) log::fatal("too many PEs have exited for this team to be made");
  }
  std::ranges::stable_sort(members, {},
                           [&](int pe) { return board().pes.at(pe).rendezvous_rank.load(); });

  // All have read the board before any wipes its entry, and all have wiped before any goes on.
  barrier(members, Topic::kCreateTeam);
  mine.rendezvous_key = 0;
  barrier(members, Topic::kCreateTeam);
  return members;
}

}  // namespace isomem
