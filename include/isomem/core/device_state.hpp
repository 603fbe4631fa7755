#pragma once

#include "isomem/core/fault.hpp"
#include "isomem/core/integers.h"
#include "isomem/core/team_slot.hpp"

namespace isomem {

// All that device code knows of the job. It lies in constant memory, and is zero before init and
// after finalize. In between only heap_bytes changes, and a running kernel need not see that.
struct DeviceState {
  int pe;
  int pe_count;
  char* heap;
  size_t heap_bytes;
  const uint64_t* latest_heap_bytes;
  char* lent;  // where programs' own buffers become symmetric
  size_t lent_bytes;
  char* team_slots;
  uint32_t team_slot_bytes;
  int team_slot_count;
  bool peer_atomics;  // PCIe alone carries none
  Fault* fault;
  const uint64_t* exited_pes;      // a bit each, in host memory
  ptrdiff_t peer_offset[kMaxPes];  // from a symmetric address to that PE's copy
};

}  // namespace isomem
