// The unique-id bootstrap: one process names a meeting point, and the program tells the others.
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <mutex>
#include <optional>

#include "bootstrap/bootstrap.hpp"
#include "bootstrap/meeting_point.hpp"
#include "core/error.hpp"
#include "core/patience.hpp"
#include "isomem/core/team_slot.hpp"

namespace isomem {
namespace {

using HostName = ShortText<56>;

// What the 128 bytes hold.
struct UniqueId {
  int version = ISOMEM_RECORD_VERSION(nvshmemx_uniqueid_t);
  std::uint32_t mark = kMark;
  Arrival::Secret secret{};
  Arrival::Secret job{};
  tcp::Address address{};
  std::uint32_t unused = 0;
  HostName host;

  static constexpr std::uint32_t kMark = 0x69736f31;
};

Arrival::Secret random_secret() { return {random_word(), random_word()}; }

// Never destroyed, since an id may be used at any time. Its thread does not survive a fork.
const MeetingPoint& meeting_point_of_this_process(const Settings& settings) {
  static std::mutex mutex;
  static auto* const kPoints = new std::map<std::pair<pid_t, std::string>, MeetingPoint>;
  const tcp::Address address =
      tcp::address_of_interface(settings.id_interfaces, settings.id_family);
  const std::scoped_lock lock(mutex);
  return kPoints->try_emplace({getpid(), address.text()}, address, random_secret()).first->second;
}

UniqueId opened(const nvshmemx_uniqueid_t* bytes) {
  if (bytes == nullptr || std::bit_cast<UniqueId>(*bytes).mark != UniqueId::kMark) {
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
                "the id does not come from nvshmemx_get_uniqueid; give every PE all of its bytes");
  }
  const auto id = std::bit_cast<UniqueId>(*bytes);
  if (id.host != HostName(host_name())) {
    throw Error(NVSHMEMX_ERROR_NOT_SUPPORTED,
                "the id was made on host {:.55}, and there is no network transport; run all PEs on "
                "one host",
                id.host.view());
  }
  return id;
}

// With a fixed address, rank 0 may not be listening yet.
Descriptor call(const tcp::Address& address, bool patiently) {
  for (Patience patience;; patience.pause()) {
    if (Descriptor socket = tcp::connect_to(address); socket.number() >= 0) return socket;
    if (patiently && patience.waited() < MeetingPoint::kPatience) continue;
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "nothing listens at {}; {}", address.text(),
                patiently ? "rank 0 has not started"
                          : "the process that made the id must run until all PEs have joined");
  }
}

void meet(const Descriptor& socket, Arrival arrival, std::span<const std::byte> mine,
          std::span<std::byte> all) {
  std::ranges::copy(mine, arrival.record.begin());
  const auto deadline = tcp::Deadline::clock::now() + 2 * MeetingPoint::kPatience;
  Refusal refusal;
  std::vector<Arrival::Record> records(arrival.ranks);
  const bool answered =
      tcp::send_all(socket, std::as_bytes(std::span(&arrival, 1))) &&
      tcp::receive_all(socket, std::as_writable_bytes(std::span(&refusal, 1)), deadline);
  if (answered && !refusal.view().empty())
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "{}", refusal.view());
  if (!answered ||
      !tcp::receive_all(socket, std::as_writable_bytes(std::span(records)), deadline)) {
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
                "the process that made the id has ended, or does not know the id's secret");
  }
  auto next = all.begin();
  for (const Arrival::Record& record : records)
    next = std::copy_n(record.begin(), mine.size(), next);
}

}  // namespace

nvshmemx_uniqueid_t new_unique_id(const Settings& settings) {
  UniqueId id{.host = HostName(host_name())};
  if (settings.id_address.empty()) {
    const MeetingPoint& point = meeting_point_of_this_process(settings);
    id.secret = point.secret();
    id.job = random_secret();
    id.address = point.address();
  }
  return std::bit_cast<nvshmemx_uniqueid_t>(id);
}

Bootstrap unique_id_bootstrap(const nvshmemx_uniqueid_args_t& arguments, const Settings& settings) {
  const int rank = arguments.myrank;
  const int ranks = arguments.nranks;
  if (rank < 0 || rank >= ranks || ranks > kMaxPes) {
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
                "myrank is {} and nranks {}; pass nvshmemx_set_attr_uniqueid_args a rank from 0 "
                "up, of at most {} PEs",
                rank, ranks, kMaxPes);
  }
  const bool fixed = !settings.id_address.empty();
  const UniqueId id = fixed ? UniqueId{.address = tcp::resolve(settings.id_address), .host = {}}
                            : opened(arguments.id);
  return {rank, ranks, [=](std::span<const std::byte> mine, std::span<std::byte> all) {
            std::optional<MeetingPoint> point;
            if (fixed && rank == 0) point.emplace(id.address, id.secret);
            meet(call(id.address, fixed), {id.secret, id.job, rank, ranks, {}}, mine, all);
          }};
}

}  // namespace isomem
