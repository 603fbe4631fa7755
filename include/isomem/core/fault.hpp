#pragma once

#include "isomem/core/integers.h"

namespace isomem {

enum class FaultKind : uint32_t {
  kBadPe,
  kBadTeam,
  kBadRoot,
  kOutsideHeap,
  kNullOperand,
  kMisaligned,
  kBadComparison,
  kBadSignalOp,
  kNoPeerAtomics,
  kPartialWarpgroup,
  kReservedFlag,
  kNoContiguousDimension,
  kTileTooSmall,
  kTileTooLarge,
  kUnequalTiles,
  kBadStride,
  kOverlap,
  kPeerExited,
  kGlobalExit,  // no fault, but it ends the job the same way
};

// A kernel's report of a call that it cannot carry out. It lies in host memory, where the service
// thread finds it, puts it into words and ends the job.
struct Fault {
  uint32_t claimed;  // by the first thread to fail
  uint32_t written;
  FaultKind kind;
  uint32_t block;
  uint32_t thread;
  int64_t value;  // the offending argument
  char call[48];
};

}  // namespace isomem
