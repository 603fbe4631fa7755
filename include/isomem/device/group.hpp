// The sets of threads that make one call together. Each algorithm is written once, for any of them.
//
// kTypicalSize is what an algorithm assumes where all members of a team must choose alike: their
// real sizes may differ. all() is a sync that says whether every thread voted true.
#pragma once

#include "isomem/device/fault.hpp"

namespace isomem::device {

struct Thread {
  static constexpr unsigned kTypicalSize = 1;
  ISOMEM_DEVICE unsigned rank() const { return 0; }
  ISOMEM_DEVICE unsigned size() const { return 1; }
  ISOMEM_DEVICE void sync() const { platform::sync_thread(); }
  ISOMEM_DEVICE bool all(bool vote) const { return sync(), vote; }
};

// The last warp of a block may be short.
struct Warp {
  static constexpr unsigned kTypicalSize = platform::kWarpSize;
  ISOMEM_DEVICE unsigned rank() const { return thread_in_block() % platform::kWarpSize; }
  ISOMEM_DEVICE unsigned size() const {
    return lesser(unsigned{platform::kWarpSize}, threads_per_block() - thread_in_block() + rank());
  }
  ISOMEM_DEVICE void sync() const { platform::sync_warp(); }
  ISOMEM_DEVICE bool all(bool vote) const { return platform::all_in_warp(vote); }
};

struct Warpgroup {
  static constexpr unsigned kTypicalSize = 128;
  ISOMEM_DEVICE Warpgroup() {
    Call{"warpgroup call"}.require(threads_per_block() % size() == 0, FaultKind::kPartialWarpgroup,
                                   threads_per_block());
  }
  ISOMEM_DEVICE unsigned rank() const { return thread_in_block() % size(); }
  ISOMEM_DEVICE unsigned size() const { return kTypicalSize; }
  ISOMEM_DEVICE void sync() const { platform::sync_warpgroup(thread_in_block() / size()); }
};

struct Block {
  static constexpr unsigned kTypicalSize = 256;
  ISOMEM_DEVICE unsigned rank() const { return thread_in_block(); }
  ISOMEM_DEVICE unsigned size() const { return threads_per_block(); }
  ISOMEM_DEVICE void sync() const { platform::sync_block(); }
  ISOMEM_DEVICE bool all(bool vote) const { return platform::all_in_block(vote); }
};

}  // namespace isomem::device
