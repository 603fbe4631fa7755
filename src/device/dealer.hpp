// Multiprocessors get unequal parts of the memory's bandwidth, so equal slices would leave the last
// blocks to finish alone. Instead blocks draw the pieces of a large collective one by one.
//
// A block then works on bytes whose twins it has not met. That is right in a kernel that does
// nothing else: a member of which one block has entered is ready as a whole, and a kernel ends only
// when the twins of all its blocks have left.
#pragma once

#include "isomem/device/collective/slice.hpp"

namespace isomem::kernels {

struct Dealer {
  // Of each part, which has at least a piece for each block; 0 if blocks keep their slices.
  size_t piece_bytes;

  template <class Group, class Work>
  ISOMEM_DEVICE void for_each(device::collective::Slice<Group> slice, bool may_deal,
                              Work work) const {
    __shared__ uint32_t tickets[2];
    const size_t bytes = slice.operands.bytes;
    const bool deals = may_deal && piece_bytes > 0;
    const bool draws = deals && slice.group.rank() == 0;
    uint32_t* const drawn = &slice.team.slot().pieces_drawn;
    size_t begin = slice.seat.block * piece_bytes;
    ISOMEM_NO_UNROLL
    for (unsigned turn = 0; begin < bytes; turn ^= 1) {
      if (deals) slice.range = {begin, device::lesser(begin + piece_bytes, bytes)};
      // Drawn ahead, so that nobody waits for it.
      const uint32_t ticket = draws ? platform::atomic_add(drawn, uint32_t{1}) : 0;
      work(slice);
      if (!deals) return;
      if (draws) {
        tickets[turn] = ticket;
        // One is drawn for each piece. The last leaves the count ready for the next collective.
        if ((ticket + 1) * piece_bytes >= bytes) platform::store_relaxed(drawn, uint32_t{0});
      }
      slice.group.sync();
      begin = (slice.seat.blocks + tickets[turn]) * piece_bytes;
    }
  }
};

}  // namespace isomem::kernels
