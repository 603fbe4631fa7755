// Cuts each row of a region into a head, a body of packs that are aligned in the destination, and
// a tail. Rows may all be cut differently: a pitch need not be a multiple of a pack.
#pragma once

#include "isomem/device/sweep.hpp"

namespace isomem::device {

template <class Region>
class Peel {
  using Count = typename Region::Count;

 public:
  // Right as it is for a region without edges.
  ISOMEM_DEVICE Peel(Region region, const char* from, const char* to)
      : region_(region),
        from_phase_(static_cast<unsigned>(address_of(from)) & (0 - region.element_bytes)),
        to_phase_(static_cast<unsigned>(address_of(to)) & (0 - region.element_bytes)),
        body_packs_(region.row_bytes / kPackBytes) {}

  ISOMEM_DEVICE void cut_edges() {
    const size_t differences = (from_phase_ ^ to_phase_) | (region_.from_pitch ^ region_.to_pitch);
    margin_ = differences % kPackBytes != 0 ? ShiftedAccess::kReach : 0;
    first_head_ = head_at(to_phase_);
    body_packs_ = packs(uniform() ? first_head_ : margin_);
  }

  ISOMEM_DEVICE Region region() const { return region_; }

  // The bitwise or of all that decides how the region's bytes are aligned.
  ISOMEM_DEVICE unsigned alignments() const {
    return from_phase_ | to_phase_ |
           static_cast<unsigned>(region_.row_bytes | region_.from_pitch | region_.to_pitch);
  }

  ISOMEM_DEVICE bool has_edges() const { return alignments() % kPackBytes != 0; }

  // Whether the source of some row is out of step with its destination.
  ISOMEM_DEVICE bool shifted() const { return margin_ != 0; }

  // The most in a row's body.
  ISOMEM_DEVICE size_t body_packs() const { return body_packs_; }

  // The bodies, in units that divide a pack.
  template <size_t kUnitBytes = kPackBytes>
  ISOMEM_DEVICE auto body() const {
    constexpr size_t kUnits = kPackBytes / kUnitBytes;
    return cells_of(region_, body_packs_ * kUnits, [*this](ptrdiff_t row, size_t unit) {
      const size_t pack_end = head(row) + (unit / kUnits + 1) * kPackBytes;
      return cell(row, head(row) + unit * kUnitBytes,
                  kIsRun<Region> || pack_end + margin_ <= region_.row_bytes);
    });
  }

  // Each row's head and, straight after it, its tail.
  ISOMEM_DEVICE auto edges(unsigned unit_bytes) const {
    const size_t fewest_packs = uniform() ? body_packs_ : packs(margin_ + kPackBytes - 1);
    const auto most_bytes = static_cast<unsigned>(region_.row_bytes - fewest_packs * kPackBytes);
    return cells_of(region_, divide_by_word(most_bytes, unit_bytes),
                    [*this, unit_bytes](ptrdiff_t row, size_t unit) {
                      const unsigned byte = static_cast<unsigned>(unit) * unit_bytes;
                      const size_t skipped =
                          (kIsRun<Region> ? body_packs_ : packs(head(row))) * kPackBytes;
                      const size_t offset = byte < head(row) ? byte : byte + skipped;
                      return cell(row, offset, kIsRun<Region> || offset < region_.row_bytes);
                    });
  }

 private:
  // A long body had better start on a sector: stores to parts of one are slow.
  static constexpr unsigned kBodyAlignment = kIsRun<Region> ? 2 * kPackBytes : kPackBytes;

  // By 1, 2, 4, 8 or 16. A GPU has no instruction that divides.
  ISOMEM_DEVICE static unsigned divide_by_word(unsigned bytes, unsigned word_bytes) {
    return bytes >> (word_bytes < 8 ? word_bytes / 2 : word_bytes / 8 + 2);
  }

  ISOMEM_DEVICE bool uniform() const { return region_.to_pitch % kPackBytes == 0; }

  ISOMEM_DEVICE unsigned head_at(unsigned phase) const {
    return (0 - phase - margin_) % kBodyAlignment + margin_;
  }

  ISOMEM_DEVICE unsigned head(ptrdiff_t row) const {
    if (kIsRun<Region>) return first_head_;
    return head_at(to_phase_ + static_cast<unsigned>(row * region_.to_pitch));
  }

  ISOMEM_DEVICE Count packs(unsigned head) const {
    const auto room = static_cast<ptrdiff_t>(region_.row_bytes - (head + margin_));
    return room < 0 ? 0 : static_cast<size_t>(room) / kPackBytes;
  }

  ISOMEM_DEVICE Cell cell(ptrdiff_t row, size_t offset, bool present) const {
    const auto column = static_cast<ptrdiff_t>(offset);
    const Phase phase = from_phase_ + static_cast<unsigned>(row * region_.from_pitch) + head(row);
    return {row * region_.from_pitch + column, row * region_.to_pitch + column, present,
            phase % Phase{kPackBytes}};
  }

  Region region_;
  unsigned from_phase_;
  unsigned to_phase_;
  Count body_packs_;
  // A shifted load reads round its pack. The body keeps that far from both ends.
  unsigned margin_ = 0;
  unsigned first_head_ = 0;
};

}  // namespace isomem::device
