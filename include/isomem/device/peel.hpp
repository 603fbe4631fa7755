// Cuts each row of a region into a head, a body of packs that are aligned in the destination, and
// a tail. Rows may all be cut differently: a pitch need not be a multiple of a pack.
#pragma once

#include "isomem/device/sweep.hpp"

namespace isomem::device {

template <class Region>
class Peel {
 public:
  ISOMEM_DEVICE Peel(Region region, const char* from, const char* to)
      : region_(region),
        from_phase_(static_cast<unsigned>(address_of(from))),
        to_phase_(static_cast<unsigned>(address_of(to))) {}

  ISOMEM_DEVICE Region region() const { return region_; }

  // The bitwise or of all that decides how the region's bytes are aligned.
  ISOMEM_DEVICE size_t alignments() const {
    return from_phase_ | to_phase_ | region_.row_bytes | region_.from_pitch | region_.to_pitch;
  }

  // Whether the source of some row is out of step with its destination.
  ISOMEM_DEVICE bool shifted() const {
    return ((from_phase_ ^ to_phase_) | (region_.from_pitch ^ region_.to_pitch)) % kPackBytes != 0;
  }

  // The most packs in a row's body, and the most bytes in its head and tail together.
  ISOMEM_DEVICE size_t body_packs() const { return uniform() ? packs(head(0)) : packs(margin()); }

  ISOMEM_DEVICE size_t edge_bytes() const {
    const size_t fewest_packs = uniform() ? body_packs() : packs(margin() + kPackBytes - 1);
    return region_.row_bytes - fewest_packs * kPackBytes;
  }

  // The bodies, in units that divide a pack.
  template <size_t kUnitBytes = kPackBytes>
  ISOMEM_DEVICE auto body() const {
    constexpr size_t kUnits = kPackBytes / kUnitBytes;
    return cells_of(region_, body_packs() * kUnits, [*this](ptrdiff_t row, size_t unit) {
      const size_t pack_end = head(row) + (unit / kUnits + 1) * kPackBytes;
      return cell(row, head(row) + unit * kUnitBytes,
                  kIsRun<Region> || pack_end + margin() <= region_.row_bytes);
    });
  }

  // Each row's head and, straight after it, its tail.
  ISOMEM_DEVICE auto edges(unsigned unit_bytes) const {
    const unsigned units = divide_by_word(static_cast<unsigned>(edge_bytes()), unit_bytes);
    return cells_of(region_, units, [*this, unit_bytes](ptrdiff_t row, size_t unit) {
      const unsigned byte = static_cast<unsigned>(unit) * unit_bytes;
      const size_t offset = byte < head(row) ? byte : byte + packs(head(row)) * kPackBytes;
      return cell(row, offset, kIsRun<Region> || offset < region_.row_bytes);
    });
  }

 private:
  // By 1, 2, 4, 8 or 16. A GPU has no instruction that divides.
  ISOMEM_DEVICE static unsigned divide_by_word(unsigned bytes, unsigned word_bytes) {
    return bytes >> (word_bytes < 8 ? word_bytes / 2 : word_bytes / 8 + 2);
  }

  // A shifted load reads round its pack. The body keeps that far from both ends of the row.
  ISOMEM_DEVICE unsigned margin() const { return shifted() ? kPackBytes : 0; }

  ISOMEM_DEVICE bool uniform() const { return region_.to_pitch % kPackBytes == 0; }

  ISOMEM_DEVICE unsigned head(ptrdiff_t row) const {
    const auto phase = to_phase_ + static_cast<unsigned>(row * region_.to_pitch);
    return (0 - phase) % kPackBytes + margin();
  }

  ISOMEM_DEVICE size_t packs(unsigned head) const {
    const size_t spoken_for = head + margin();
    return region_.row_bytes > spoken_for ? (region_.row_bytes - spoken_for) / kPackBytes : 0;
  }

  ISOMEM_DEVICE Cell cell(ptrdiff_t row, size_t offset, bool present) const {
    const auto column = static_cast<ptrdiff_t>(offset);
    return {row * region_.from_pitch + column, row * region_.to_pitch + column, present};
  }

  Region region_;
  unsigned from_phase_;
  unsigned to_phase_;
};

}  // namespace isomem::device
