// Reductions by max, min and maxloc.
#include "host/api/collectives.hpp"

ISOMEM_EXTREME_COLLECTIVES
