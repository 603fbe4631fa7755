#include "host/plan.hpp"

#include <algorithm>
#include <array>

#include "core/bytes.hpp"
#include "isomem/device/ownership.hpp"

namespace isomem {
namespace {

using device::divide_up;

struct LinkCost {
  std::size_t bytes_per_us;
  std::size_t round_trip_ns;
  // What a block moves in one round trip. A smaller share would finish no sooner.
  std::size_t bytes_per_block;
  // Letters double the bytes, but spare two barriers: this much payload takes as long as those.
  std::size_t most_mailed;
};

// By Link. For a block on the CPU, the round trip is a few starts and switches of a thread.
constexpr std::array kCosts{
    LinkCost{20'000, 400'000, 4 * kMiB, 0},
    LinkCost{3'000'000, 800, 16 * kKiB, 384 * kKiB},
    LinkCost{370'000, 2'000, 16 * kKiB, 512 * kKiB},
    LinkCost{50'000, 3'000, 16 * kKiB, 128 * kKiB},
};

// Blocks spend part of their time with nothing in flight.
constexpr std::size_t kHeadroom = 2;

// What a block's threads take from a mailbox in one round trip, and what it holds in all.
constexpr std::size_t kMailedPerBlock = 4 * kKiB;
constexpr std::size_t kMailboxBytes = kMailboxLetters * sizeof(std::uint64_t);

int blocks_for(std::size_t bytes, std::size_t each, int most) {
  return static_cast<int>(std::min<std::size_t>(divide_up(bytes, each), most));
}

}  // namespace

Plan plan_for(const CollectiveCall& call, int members, const Topology& topology, int duplicates) {
  const LinkCost& link = kCosts.at(static_cast<std::size_t>(topology.link));
  const std::size_t part = call.operands.bytes;
  const int most = std::min(
      duplicates, topology.multiprocessors_per_pe * platform::kOwnBlocksPerMultiprocessor / 2);

  // A letter holds less than a maxloc's element.
  const bool in_letters = call.operands.element_bytes <= sizeof(std::uint64_t);
  if (call.team == NVSHMEM_TEAM_WORLD && members > 1 && in_letters &&
      part * members <= link.most_mailed) {
    const int blocks = blocks_for(part * members, kMailedPerBlock, std::min(most, kWorldAnnexes));
    const std::size_t slice = device::owned_range(part, {.blocks = blocks}).size();
    if (slice * members <= kMailboxBytes) return {blocks, true};
  }

  const std::size_t moved = std::max(call.operands.dest_bytes(call.pattern, members),
                                     call.operands.source_bytes(call.pattern, members));
  const std::size_t fills_link = link.bytes_per_us * link.round_trip_ns / 1000 * kHeadroom;
  return {blocks_for(std::min(moved, fills_link), link.bytes_per_block, most), false};
}

}  // namespace isomem
