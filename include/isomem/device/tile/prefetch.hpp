#pragma once

#include "isomem/device/tile/view.hpp"

namespace isomem::device::tile {

// Sends for the first lines of each share of src, one a thread, so that memory does not idle while
// the members meet.
template <class Group, class T>
ISOMEM_DEVICE void prefetch(Group group, const Tiles<T>& tiles, unsigned shares) {
  constexpr unsigned kLineBytes = 128;
  const auto rows = static_cast<unsigned>(tiles.admitted.rows);
  const auto lines_per_row = static_cast<unsigned>((tiles.region().row_bytes - 1) / kLineBytes + 1);
  if (rows == 0) return;
  const unsigned line = group.rank() / shares;
  const unsigned row = group.rank() % shares * divide_up(rows, shares) + line / lines_per_row;
  if (row < rows)
    platform::prefetch(tiles.src.data + row * tiles.src.pitch + line % lines_per_row * kLineBytes);
}

}  // namespace isomem::device::tile
