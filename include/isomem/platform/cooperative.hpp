// Launches of blocks that are all resident together, in C++11. Each function returns null, or the
// cause of its failure.
#pragma once

#include "isomem/platform/types.h"

#ifdef ISOMEM_BACKEND_CUDA
#include "isomem/platform/cuda/cooperative.hpp"
#else
#include "isomem/platform/cpu/cooperative.hpp"
#endif
