#include "bootstrap/meeting_point.hpp"

#include <fmt/ranges.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>

#include "core/error.hpp"

namespace isomem {
namespace {

using Clock = tcp::Deadline::clock;

// A PE speaks as soon as it has connected. Whoever does not must not use up the descriptors.
constexpr std::chrono::seconds kStrangersTime{30};
constexpr std::ptrdiff_t kMostStrangers = 256;

}  // namespace

MeetingPoint::MeetingPoint(tcp::Address address, Arrival::Secret secret)
    : address_(address),
      secret_(secret),
      listener_(tcp::listen_at(address_)),
      stop_(check_system(eventfd(0, EFD_CLOEXEC), "create an event")),
      thread_([this] { serve(); }) {}

MeetingPoint::~MeetingPoint() {
  eventfd_write(stop_.number(), 1);
  thread_.join();
}

void MeetingPoint::serve() {
  for (;;) {
    std::vector<pollfd> watched{{stop_.number(), POLLIN, 0}, {listener_.number(), POLLIN, 0}};
    for (const Caller& caller : callers_) watched.push_back({caller.socket.number(), POLLIN, 0});
    poll(watched.data(), watched.size(), callers_.empty() ? -1 : 1000);
    if (watched[0].revents != 0) return;

    for (std::size_t i = 0; i < callers_.size(); ++i) {
      Caller& caller = callers_[i];
      if (watched[i + 2].revents != 0 && caller.socket.number() >= 0) hear(caller);
      if (Clock::now() < caller.deadline) continue;
      if (caller.known()) consider(caller.arrival.job);
      caller.socket = {};
    }
    if (watched[1].revents != 0) admit();
    std::erase_if(callers_, [](const Caller& caller) { return caller.socket.number() < 0; });
  }
}

void MeetingPoint::admit() {
  Descriptor socket(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
  const auto strange = [](const Caller& caller) { return !caller.known(); };
  const auto strangers = std::ranges::count_if(callers_, strange);
  if (strangers >= (socket.number() < 0 ? 1 : kMostStrangers)) {
    std::ranges::find_if(callers_, strange)->socket = {};
  }
  callers_.push_back({std::move(socket), Clock::now() + kStrangersTime});
}

void MeetingPoint::hear(Caller& caller) {
  if (caller.known()) {
    answer(caller.arrival.job,
           fmt::format("rank {} went away before all had joined", caller.arrival.rank));
    return;
  }
  const auto rest = std::as_writable_bytes(std::span(&caller.arrival, 1)).subspan(caller.received);
  const auto received = recv(caller.socket.number(), rest.data(), rest.size(), MSG_DONTWAIT);
  if (received > 0) caller.received += received;
  if (received <= 0 || (caller.known() && caller.arrival.secret != secret_)) {
    caller = {};
  } else if (caller.known()) {
    caller.deadline = Clock::now() + kPatience;
    consider(caller.arrival.job);
  }
}

// Answers the job's callers once they are complete, contradict each other or have waited too long.
void MeetingPoint::consider(Arrival::Secret job) {
  const auto callers = callers_of(job);
  if (callers.empty()) return;
  const int ranks = callers.begin()->second->arrival.ranks;
  bool late = false;
  for (const auto& [rank, caller] : callers) {
    if (caller->arrival.ranks != ranks) {
      return answer(job, fmt::format("nranks is {} on one PE and {} on another; give all the same",
                                     ranks, caller->arrival.ranks));
    }
    if (callers.count(rank) > 1)
      return answer(job, fmt::format("two PEs have rank {}; give each another", rank));
    late |= Clock::now() >= caller->deadline;
  }
  if (std::ssize(callers) == ranks) return answer(job, "");
  if (!late) return;
  std::vector<int> missing;
  for (int rank = 0; rank < ranks && missing.size() < 32; ++rank) {
    if (!callers.contains(rank)) missing.push_back(rank);
  }
  answer(job, fmt::format("ranks {} did not join within {} s", fmt::join(missing, ","),
                          kPatience.count()));
}

std::multimap<int, MeetingPoint::Caller*> MeetingPoint::callers_of(Arrival::Secret job) {
  std::multimap<int, Caller*> by_rank;
  for (Caller& caller : callers_) {
    if (caller.known() && caller.arrival.job == job) by_rank.emplace(caller.arrival.rank, &caller);
  }
  return by_rank;
}

void MeetingPoint::answer(Arrival::Secret job, std::string_view refusal) {
  const auto callers = callers_of(job);
  const Refusal text(refusal);
  const auto head = std::as_bytes(std::span(&text, 1));
  std::vector<std::byte> message(head.begin(), head.end());
  for (const auto& [rank, caller] : callers) {
    if (refusal.empty()) std::ranges::copy(caller->arrival.record, std::back_inserter(message));
  }
  for (const auto& [rank, caller] : callers) {
    tcp::send_all(caller->socket, message);
    *caller = {};
  }
}

}  // namespace isomem
