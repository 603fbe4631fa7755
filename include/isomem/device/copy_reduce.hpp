// The copy and reduce kernels. Put, get, every collective and every tile call use these two. They
// touch exactly the bytes of the region, at any alignment. The whole group calls; what it needs
// of synchronisation, before and after, is the caller's business.
#pragma once

#include "isomem/device/multicast.hpp"
#include "isomem/device/operators.hpp"
#include "isomem/device/ownership.hpp"
#include "isomem/device/peel.hpp"
#include "isomem/device/places.hpp"

namespace isomem::device {

// Each kernel says how it combines and accesses data, and how many loads a thread keeps in flight.
// Those must leave a user's kernel within 64 registers. Where launch bounds see to that, more fit.
template <class Group>
inline constexpr bool kHasLaunchBounds = false;

struct Copying : Unchanged {
  template <class From, class To>
  static constexpr bool kCanMulticast = kIsOnMembers<To>;
  using MulticastLoad = AlignedAccess<Pack>;

  template <class Group, class Region, class From, class To>
  ISOMEM_DEVICE static void edges(Group group, Peel<Region> peel, From from, To to) {
    const WidestAccess access(peel.alignments());
    sweep<Copying, InFlight<kIsRun<Region> ? 1 : 4, 1>>(group, access, peel.edges(access.bytes()),
                                                        from, to);
  }

  // Half as many loads do for a copy to a team, which is bound by its stores, and for a block
  // large enough to keep its multiprocessor busy: then the first stores leave sooner. A copy of
  // rows has no registers for more.
  template <class Group, class Region, class From, class To>
  ISOMEM_DEVICE static void body(Group group, Peel<Region> peel, From from, To to) {
    constexpr bool kCanGoDeep = platform::kIssuesInOrder && kIsRun<Region> && !kIsOnTeam<To>;
    using Access = stdx::conditional_t<kIsOnTeam<To>, PassingOnAccess, AlignedAccess<Pack>>;
    if (peel.shifted()) {
      constexpr int kCellsOfARun = kIsOnTeam<To> ? 3 : 4;
      sweep<Copying, InFlight<kIsRun<Region> ? kCellsOfARun : 2, 1>>(group, ShiftedAccess{},
                                                                     peel.body(), from, to);
    } else if (kCanGoDeep && (Group::kTypicalSize <= platform::kWarpSize || group.size() < 512)) {
      sweep<Copying, InFlight<8, 1>>(group, Access{}, peel.body(), from, to);
    } else {
      sweep<Copying, InFlight<4, 1>>(group, Access{}, peel.body(), from, to);
    }
  }
};

template <class Op, class T>
struct Reducing {
  template <class Unit>
  using Of = Accumulator<Op, T, Unit>;

  using MulticastLoad = platform::MulticastLoad<Op::kCombination, T>;
  template <class From, class To>
  static constexpr bool kCanMulticast = kIsOnMembers<From> && MulticastLoad::kExists;

  template <class Group, class Region, class From, class To>
  ISOMEM_DEVICE static void edges(Group group, Peel<Region> peel, From from, To to) {
    using Loads =
        stdx::conditional_t<sizeof(T) <= 2 && !kIsRun<Region>, InFlight<2, 3>, InFlight<1, 4>>;
    sweep<Reducing, Loads>(group, AlignedAccess<Word<sizeof(T)>>{}, peel.edges(sizeof(T)), from,
                           to);
  }

  // Loads go to different sources where there are enough: a further cell needs its own accumulator.
  template <class Group, class Region, class From, class To>
  ISOMEM_DEVICE static void body(Group group, Peel<Region> peel, From from, To to) {
    if (peel.shifted()) {
      constexpr int kCells = kHasLaunchBounds<Group> && sizeof(T) >= 4 ? 2 : 1;
      sweep<Reducing, InFlight<kCells, 2>>(group, ShiftedAccess{}, peel.body(), from, to);
    } else if (from.count() == 2) {
      sweep<Reducing, InFlight<2, 2>>(group, StreamingAccess{}, peel.body(), FirstTwo<From>{from},
                                      to);
    } else {
      sweep<Reducing, InFlight<1, 4>>(group, StreamingAccess{}, peel.body(), from, to);
    }
  }
};

// Edges first: then nothing stays in registers for them during the body's larger loop.
template <class Kernel, class Group, class Region, class From, class To>
ISOMEM_DEVICE void transfer(Group group, Region region, From from, To to) {
  if (region.rows == 0) return;
  const Peel<Region> peel(region, from.address, to.address);
  if (peel.edge_bytes() > 0) Kernel::edges(group, peel, from, to);
  if (peel.body_packs() == 0) return;
  if constexpr (platform::kHasMulticast && Kernel::template kCanMulticast<From, To>) {
    using Load = typename Kernel::MulticastLoad;
    if (!peel.shifted() && transfer_by_multicast<Load>(group, peel, from, to)) return;
  }
  Kernel::body(group, peel, from, to);
}

template <class Group, class Region, class From, class To>
ISOMEM_DEVICE void copy(Group group, Region region, From from, To to) {
  transfer<Copying>(group, region, from, to);
}

// Combines the sources in their order, so without multicast the result is that of a plain loop.
template <class Op, class T, class Group, class Region, class From, class To>
ISOMEM_DEVICE void reduce(Group group, Region region, From from, To to) {
  transfer<Reducing<Op, Canonical<T, Op>>>(group, region, from, to);
}

// One owner's share of a region, and where that starts.
template <class Region>
struct Share {
  Region region;
  ptrdiff_t from_offset;
  ptrdiff_t to_offset;
};

ISOMEM_DEVICE Share<Run> share_of(Run run, Owner owner) {
  const Range range = owned_range(run.row_bytes, owner);
  const auto begin = static_cast<ptrdiff_t>(range.begin);
  return {{range.size()}, begin, begin};
}

// A share is a rectangle too: whole rows if there are enough, else a part of every row.
ISOMEM_DEVICE Share<Rows> share_of(Rows rows, Owner owner) {
  if (rows.rows < owner.parts()) {
    const Share<Run> part = share_of(Run{rows.row_bytes}, owner);
    rows.row_bytes = part.region.row_bytes;
    return {rows, part.from_offset, part.to_offset};
  }
  const Range range = owned_range<1>(rows.rows, owner);
  const auto first = static_cast<ptrdiff_t>(range.begin);
  rows.rows = range.size();
  return {rows, first * rows.from_pitch, first * rows.to_pitch};
}

// The same two kernels, for one owner's share of the region.

template <class Group, class Region, class From, class To>
ISOMEM_DEVICE void copy(Group group, Region region, From from, To to, Owner owner) {
  const Share<Region> share = share_of(region, owner);
  copy(group, share.region, advanced(from, share.from_offset), advanced(to, share.to_offset));
}

template <class Op, class T, class Group, class Region, class From, class To>
ISOMEM_DEVICE void reduce(Group group, Region region, From from, To to, Owner owner) {
  const Share<Region> share = share_of(region, owner);
  reduce<Op, T>(group, share.region, advanced(from, share.from_offset),
                advanced(to, share.to_offset));
}

}  // namespace isomem::device
