/* All of nvshmem.h, collective launch and the tile calls. */
#pragma once

#include "nvshmem.h"
#include "nvshmem/launch.h"
#include "nvshmem/tile.h"
