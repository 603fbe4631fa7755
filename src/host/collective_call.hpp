#pragma once

#include "host/when.hpp"
#include "isomem/core/constants.h"
#include "isomem/device/collective/operands.hpp"

namespace isomem {

// A data collective that the host issues, for itself or on a stream.
struct CollectiveCall {
  const char* name;
  When when;
  nvshmem_team_t team;
  device::collective::Pattern pattern;
  device::collective::Operands operands;
  void (*start)(const CollectiveCall&, int blocks, isomem_stream_t);
};

}  // namespace isomem
