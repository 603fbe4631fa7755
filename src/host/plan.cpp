#include "host/plan.hpp"

#include <algorithm>
#include <array>

#include "core/bytes.hpp"
#include "isomem/device/ownership.hpp"

namespace isomem {
namespace {

using device::divide_up;
using device::collective::Meeting;
using device::collective::Pattern;

struct LinkCost {
  std::size_t bytes_per_us;
  std::size_t round_trip_ns;
  // What a block moves in one round trip. A smaller share would finish no sooner.
  std::size_t bytes_per_block;
  // What it takes on at a time, of a transfer that is dealt out. See device/dealer.hpp.
  std::size_t bytes_per_piece;
  // Letters add to the bytes, but spare two barriers: this much payload takes as long as those.
  std::size_t most_mailed;
};

// By Link. For a block on the CPU, the round trip is a few starts and switches of a thread.
constexpr std::array kCosts{
    LinkCost{20'000, 400'000, 4 * kMiB, 256 * kKiB, 0},
    LinkCost{3'000'000, 800, 16 * kKiB, 16 * kKiB, 768 * kKiB},
    LinkCost{370'000, 2'000, 16 * kKiB, 16 * kKiB, 768 * kKiB},
    LinkCost{50'000, 3'000, 16 * kKiB, 16 * kKiB, 192 * kKiB},
};

// Blocks spend part of their time with nothing in flight.
constexpr std::size_t kHeadroom = 2;

// With fewer, waiting for each other at every piece costs a block's threads more than it gains.
constexpr std::size_t kFewestPiecesPerBlock = 4;

// Hosts that have met before a kernel need one hop after it: so many times less than two barriers.
constexpr std::size_t kHostsMeetSooner = 4;

// What a block's threads take from a mailbox in one round trip.
constexpr std::size_t kMailedPerBlock = 4 * kKiB;

int blocks_for(std::size_t bytes, std::size_t each, int most) {
  return static_cast<int>(std::min<std::size_t>(divide_up(bytes, each), most));
}

}  // namespace

Plan plan_for(const CollectiveCall& call, int members, const Topology& topology, int duplicates,
              bool hosts_can_meet) {
  const LinkCost& link = kCosts.at(static_cast<std::size_t>(topology.link));
  const std::size_t part = call.operands.bytes;
  const int most = std::min(
      duplicates, topology.multiprocessors_per_pe * platform::kOwnBlocksPerMultiprocessor / 2);

  const Meeting meeting = hosts_can_meet ? Meeting::kOnHost : Meeting::kInKernel;
  const std::size_t most_mailed = link.most_mailed / (hosts_can_meet ? kHostsMeetSooner : 1);

  // A letter holds less than a maxloc's element.
  const std::size_t per_letter = device::collective::bytes_per_letter(call.operands.element_bytes);
  if (call.team == NVSHMEM_TEAM_WORLD && members > 1 && per_letter > 0 &&
      part * members <= most_mailed) {
    const int blocks = blocks_for(part * members, kMailedPerBlock, std::min(most, kWorldAnnexes));
    const std::size_t slice = device::owned_range(part, {.blocks = blocks}).size();
    if (divide_up(slice, per_letter) * members <= kMailboxLetters)
      return {blocks, Meeting::kInAnnexes, 0};
  }

  const std::size_t moved = std::max(call.operands.dest_bytes(call.pattern, members),
                                     call.operands.source_bytes(call.pattern, members));
  const std::size_t fills_link = link.bytes_per_us * link.round_trip_ns / 1000 * kHeadroom;
  const int blocks = blocks_for(std::min(moved, fills_link), link.bytes_per_block, most);

  // Members share each piece of these two, and a block gets as much of it as of any other.
  const bool shared = call.pattern == Pattern::kReduce || call.pattern == Pattern::kBroadcast;
  const std::size_t piece = link.bytes_per_piece * (shared ? members : 1);
  // Multicast would need its fences for each piece.
  const bool may_multicast = members > 2 && call.pattern != Pattern::kAlltoall &&
                             std::ranges::count(topology.multicast, true) > 2;
  if (may_multicast || call.pattern == Pattern::kReduceScatter ||
      part < kFewestPiecesPerBlock * blocks * piece)
    return {blocks, meeting, 0};

  // Where each load feeds several stores, one block keeps a multiprocessor busy.
  const bool fans_out =
      members > 2 && (call.pattern == Pattern::kFcollect || call.pattern == Pattern::kBroadcast);
  return {fans_out ? std::min(blocks, topology.multiprocessors_per_pe) : blocks, meeting, piece};
}

}  // namespace isomem
