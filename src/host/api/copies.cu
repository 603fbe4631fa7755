// Broadcast, fcollect and alltoall.
#include "host/api/collectives.hpp"

ISOMEM_COPY_COLLECTIVES
