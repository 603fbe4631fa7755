#include "transport/topology.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>

#include "core/error.hpp"

namespace isomem {
namespace {

using platform::DeviceInfo;
using platform::Reach;
using platform::Sharing;

// The weakest of this PE's links to the others.
Reach reach_of_all(const platform::Device& device, const std::vector<DeviceInfo>& peers) {
  Reach weakest = Reach::kAtomics;
  for (std::size_t pe = 0; pe < peers.size(); ++pe) {
    const Reach reach = device.reach(peers[pe]);
    if (reach == Reach::kNone) {
      throw Error(NVSHMEMX_ERROR_NOT_SUPPORTED,
                  "this GPU has no peer access to the GPU of PE {}; choose GPUs that "
                  "`nvidia-smi topo -p2p r` shows as OK",
                  pe);
    }
    weakest = std::min(weakest, reach);
  }
  return weakest;
}

struct Tenancy {
  std::size_t pes = 0;
  int compute_percent = 0;
};

Tenancy tenancy_of(const DeviceInfo& device, const std::vector<DeviceInfo>& all) {
  Tenancy tenancy;
  for (const DeviceInfo& other : all) {
    if (other.id != device.id) continue;
    ++tenancy.pes;
    tenancy.compute_percent += other.compute_percent;
  }
  return tenancy;
}

// Only NVLink carries atomics between GPUs. A CPU with software multicast stands in for it in
// tests.
Link link_between(const std::vector<DeviceInfo>& all, bool peer_atomics) {
  if (all.front().sharing == Sharing::kUnlimited)
    return all.front().multicast_granularity != 0 ? Link::kNvLink : Link::kHostMemory;
  if (tenancy_of(all.front(), all).pes == all.size()) return Link::kDeviceMemory;
  return peer_atomics ? Link::kNvLink : Link::kPcie;
}

int multiprocessors_of(const DeviceInfo& device, Tenancy tenancy) {
  if (device.sharing != Sharing::kConcurrent) return device.multiprocessors;
  return std::max(1, device.multiprocessors * 100 / std::max(100, tenancy.compute_percent));
}

}  // namespace

Topology survey_devices(ControlChannel& channel, const platform::Device& device,
                        const Settings& settings) {
  const auto all = channel.gather(channel.world(), Topic::kStart, [&] {
    DeviceInfo info = device.info();
    if (settings.fixed_heap) info.granularity = 0;
    if (settings.no_multicast) info.multicast_granularity = 0;
    return info;
  });
  const auto reaches =
      channel.gather(channel.world(), Topic::kStart, [&] { return reach_of_all(device, all); });

  const bool grows = std::ranges::min(all, {}, &DeviceInfo::granularity).granularity != 0;
  const bool atomics = std::ranges::min(reaches) == Reach::kAtomics;
  Topology topology{
      SIZE_MAX, 0, {}, atomics, NVSHMEM_STATUS_IS_INITIALIZED, link_between(all, atomics), INT_MAX};
  for (const DeviceInfo& info : all) {
    const Tenancy tenancy = tenancy_of(info, all);
    const bool shared = tenancy.pes > 1 && info.sharing != Sharing::kUnlimited;
    topology.memory_per_pe = std::min(topology.memory_per_pe, info.memory_bytes / tenancy.pes);
    topology.multiprocessors_per_pe =
        std::min(topology.multiprocessors_per_pe, multiprocessors_of(info, tenancy));
    // A GPU can be in a multicast object only once.
    topology.multicast.push_back(grows && !shared && info.multicast_granularity != 0);
    if (grows) {
      topology.granularity =
          std::max({topology.granularity, info.granularity, info.multicast_granularity});
    }
    if (!shared) continue;
    const bool partitioned = info.sharing == Sharing::kConcurrent &&
                             (tenancy.compute_percent <= 100 || settings.trust_mps);
    topology.status = partitioned && topology.status != NVSHMEM_STATUS_LIMITED_MPG
                          ? NVSHMEM_STATUS_FULL_MPG
                          : NVSHMEM_STATUS_LIMITED_MPG;
  }
  return topology;
}

}  // namespace isomem
