// The cost model: how to carry out a collective that the host starts.
#pragma once

#include "host/collective_call.hpp"
#include "transport/topology.hpp"

namespace isomem {

// It looks only at what is the same on every member. The blocks never outnumber the duplicates, nor
// half of those that can be resident: then two teams on two streams get on in whichever order their
// calls start.
Plan plan_for(const CollectiveCall& call, int members, const Topology& topology, int duplicates,
              bool hosts_can_meet);

}  // namespace isomem
