// Reductions by sum, product, and, or and xor.
#include "host/api/collectives.hpp"

ISOMEM_ARITHMETIC_COLLECTIVES
