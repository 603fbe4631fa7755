// What follows from the devices that the PEs run on.
#pragma once

#include "bootstrap/control_channel.hpp"
#include "isomem/core/constants.h"
#include "platform/device.hpp"

namespace isomem {

// What the slowest pair of PEs is joined by.
enum class Link { kHostMemory, kDeviceMemory, kNvLink, kPcie };

// The same on every PE.
struct Topology {
  std::size_t memory_per_pe;    // of the PE that has the least
  std::size_t granularity;      // of a growing heap; 0 if the heap is fixed
  std::vector<bool> multicast;  // by PE: whether it can and may join a multicast object
  bool peer_atomics;
  nvshmemx_init_status_t status;
  Link link;
  int multiprocessors_per_pe;  // that each PE can count on having to itself
};

// Collective. Throws on all PEs if any cannot access another's device.
Topology survey_devices(ControlChannel& channel, const platform::Device& device,
                        const Settings& settings);

}  // namespace isomem
