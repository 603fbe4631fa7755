// The back end's half of isomem/portable.hpp.
#pragma once

#include "isomem/platform/config.h"

#ifdef ISOMEM_BACKEND_CUDA
#include "isomem/platform/cuda/launch.hpp"
#else
#include "isomem/platform/cpu/launch.hpp"
#endif
