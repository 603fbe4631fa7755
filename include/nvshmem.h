/* NVSHMEM's C interface, for host files and for kernels. */
#pragma once

#include "isomem/platform/types.h"

/* Programs count on getting these from here. */
#ifdef ISOMEM_HAS_HOST_CODE
#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#include "nvshmem/atomics.h"
#include "nvshmem/barrier.h"
#include "nvshmem/collectives.h"
#include "nvshmem/memory.h"
#include "nvshmem/queue_pairs.h"
#include "nvshmem/rma.h"
#include "nvshmem/runtime.h"
#include "nvshmem/signal.h"
#include "nvshmem/teams.h"
#include "nvshmem/version.h"
#include "nvshmem/wait.h"
