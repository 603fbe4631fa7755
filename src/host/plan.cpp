#include "host/plan.hpp"

#include <algorithm>
#include <array>

#include "core/bytes.hpp"
#include "isomem/device/arithmetic.hpp"

namespace isomem {
namespace {

struct LinkCost {
  std::size_t bytes_per_us;
  std::size_t round_trip_ns;
  // What a block moves in one round trip. A smaller share would finish no sooner.
  std::size_t bytes_per_block;
};

// By Link. For a block on the CPU, the round trip is the start of its thread.
constexpr std::array kCosts{
    LinkCost{20'000, 50'000, 256 * kKiB},
    LinkCost{3'000'000, 800, 16 * kKiB},
    LinkCost{370'000, 2'000, 16 * kKiB},
    LinkCost{50'000, 3'000, 16 * kKiB},
};

// Blocks spend part of their time with nothing in flight.
constexpr std::size_t kHeadroom = 2;

}  // namespace

int blocks_for(std::size_t moved_bytes, const Topology& topology, int duplicates) {
  const LinkCost& link = kCosts.at(static_cast<std::size_t>(topology.link));
  const std::size_t fills_link = link.bytes_per_us * link.round_trip_ns / 1000 * kHeadroom;
  const auto useful =
      static_cast<int>(device::divide_up(std::min(moved_bytes, fills_link), link.bytes_per_block));
  const int resident = topology.multiprocessors_per_pe * platform::kOwnBlocksPerMultiprocessor;
  return std::min({useful, duplicates, resident / 2});
}

}  // namespace isomem
