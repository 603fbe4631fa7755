#pragma once

#include "host/collective_call.hpp"
#include "host/job.hpp"

namespace isomem {

// A host call throws on all members or on none. A stream call cannot ask the others without
// blocking, and they may already wait in their kernels, so bad operands end the job.
void issue(Job& job, const CollectiveCall& call);

}  // namespace isomem
