// Multicast as one more kind of place: all members' copies of a buffer behind one address.
//
// Flags and letters are always unicast, so members need not agree on whether a call uses it.
#pragma once

#include "isomem/device/peel.hpp"
#include "isomem/device/places.hpp"

namespace isomem::device {

// One buffer stays as it is. The address is null where multicast is missing or would not help.
template <class Byte, class Region>
ISOMEM_DEVICE At<Byte> as_one_place(At<Byte> place, Region /*region*/, ptrdiff_t /*pitch*/) {
  return place;
}

// With two members the way through the switch carries more bytes than the direct one.
template <class Byte, class Region>
ISOMEM_DEVICE At<Byte> as_one_place(OnMembers<Byte> places, Region region, ptrdiff_t pitch) {
  const Team team = places.team;
  Byte* const last_row = places.address + static_cast<ptrdiff_t>(region.rows - 1) * pitch;
  if (team.size() <= 2 || team.multicast(last_row, region.row_bytes) == nullptr) return {nullptr};
  return {team.multicast(places.address, region.row_bytes)};
}

// Load is how the sources are read: a platform::MulticastLoad, or a plain access.
template <class Load, bool kStoresToAll>
struct MulticastAccess : AlignedAccess<typename Load::Unit> {
  using Unit = typename Load::Unit;

  ISOMEM_DEVICE Unit load(const char* address, Phase /*phase*/) const {
    return Load::load(address);
  }

  ISOMEM_DEVICE void store(char* address, Unit unit) const {
    if constexpr (kStoresToAll) {
      platform::multicast_store(address, unit);
    } else {
      platform::store(address, unit);
    }
  }
};

// Transfers the body of a region whose rows are in step, or returns false and does nothing.
//
// Ordering: callers synchronise through unicast addresses before and after. An alias fence on each
// side, joined to the whole group by a sync, puts one on every path into and out of these accesses.
template <class Load, class Group, class Region, class From, class To>
ISOMEM_DEVICE bool transfer_by_multicast(Group group, Peel<Region> peel, From from, To to) {
  const Region region = peel.region();
  const auto source = as_one_place(from, region, region.from_pitch);
  const auto destination = as_one_place(to, region, region.to_pitch);
  if (source.address == nullptr || destination.address == nullptr) return false;

  if (group.rank() == 0) platform::fence_aliases();
  group.sync();
  sweep<Unchanged, InFlight<4, 1>>(group, MulticastAccess<Load, kIsOnMembers<To>>{},
                                   peel.template body<sizeof(typename Load::Unit)>(), source,
                                   destination);
  group.sync();
  if (group.rank() == 0) platform::fence_aliases();
  return true;
}

}  // namespace isomem::device
