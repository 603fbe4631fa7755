// Where the host can touch the heap, a short host collective needs no hop of its own: the sources
// go along with the messages in which the members agree on the call.
#pragma once

#include <cstddef>

namespace isomem {

// What the members have enclosed for this PE, in rank order, as places for the copy and reduce
// kernels.
struct Enclosures {
  const char* address;
  const char* const* by_rank;
  int members;

  [[nodiscard]] int count() const { return members; }

  // Kernels ask in batches, past the last member too.
  [[nodiscard]] std::ptrdiff_t offset(int rank) const {
    return rank < members ? by_rank[rank] - address : 0;
  }
};

}  // namespace isomem
