#pragma once

#include <cstdint>
#include <string>

#include "isomem/core/fault.hpp"

namespace isomem {

std::string cause_of(FaultKind kind, std::int64_t value, int pe_count);

// A kernel's fault in words: call, place, cause and remedy.
std::string describe(const Fault& fault, int pe_count);

}  // namespace isomem
