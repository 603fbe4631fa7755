#pragma once

#include "host/when.hpp"
#include "isomem/core/constants.h"
#include "isomem/device/collective/operands.hpp"

namespace isomem {

// How the blocks of a PE share a collective.
struct Plan {
  int blocks;
  bool in_annexes;  // by mail, each through a mailbox of its own
};

// A data collective that the host issues, for itself or on a stream.
struct CollectiveCall {
  const char* name;
  When when;
  nvshmem_team_t team;
  device::collective::Pattern pattern;
  device::collective::Operands operands;
  void (*start)(const CollectiveCall&, Plan, isomem_stream_t);
};

}  // namespace isomem
