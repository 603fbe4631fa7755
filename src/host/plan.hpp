// The cost model: how many blocks share a collective that the host starts.
#pragma once

#include <cstddef>

#include "transport/topology.hpp"

namespace isomem {

// `moved_bytes` is the more of what one member loads and what it stores. All arguments are the same
// on every member, so the answer is too. It never exceeds the duplicates, nor half of the blocks
// that can be resident: then two teams on two streams get on in whichever order their calls start.
int blocks_for(std::size_t moved_bytes, const Topology& topology, int duplicates);

}  // namespace isomem
