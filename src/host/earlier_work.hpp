#pragma once

#include "core/patience.hpp"
#include "platform/device.hpp"

namespace isomem {

// What precedes a collective call on the host: the host's own operations complete.
//
// Programs also queue a memset and call a barrier with no synchronise between, so the default
// stream gets time to finish. Not for ever: it may be a kernel that waits for something after the
// barrier.
inline void finish_earlier_work(platform::Device& device) {
  constexpr std::chrono::milliseconds kLongest{500};
  device.finish();
  Patience patience;
  while (!device.default_stream_idle() && patience.waited() < kLongest) patience.pause();
}

}  // namespace isomem
