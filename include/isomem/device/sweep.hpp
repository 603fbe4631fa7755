// The one loop that moves data: load from N places, combine in registers, store to M places.
#pragma once

#include "isomem/device/access.hpp"
#include "isomem/device/region.hpp"

namespace isomem::device {

// Where one unit lies, as byte offsets from the source and from the destination.
struct Cell {
  ptrdiff_t from;
  ptrdiff_t to;
  bool present;
  Phase phase = 0;
};

// How many loads a thread issues before it waits for one: kCells cells from each of kSources
// places.
template <int kCellCount, int kSourceCount>
struct InFlight {
  static constexpr int kCells = kCellCount;
  static constexpr int kSources = kSourceCount;
};

// The way to combine a single source.
struct Unchanged {
  template <class Unit>
  struct Of {
    Unit value{};
    ISOMEM_DEVICE void add(Unit unit) { value = unit; }
    ISOMEM_DEVICE Unit result() const { return value; }
  };
};

// The cells of a region: `width` to a row, each where locate(row, column) says.
template <class Region, class Index, class Locate>
struct Cells {
  Region region;
  Index width;
  Locate locate;
};

template <class Region, class Index, class Locate>
ISOMEM_DEVICE Cells<Region, Index, Locate> cells_of(Region region, Index width, Locate locate) {
  return {region, width, locate};
}

// The cells that a thread works on at one time.
template <int kCells>
struct Batch {
  const char* sources[kCells];
  char* destinations[kCells];
  Phase phases[kCells];
  bool present[kCells];

  template <class Cursor, class Cells>
  ISOMEM_DEVICE Batch(Cursor& cursor, const Cells& cells, const char* from, char* to) {
    Position positions[kCells];
    cursor.take(positions);
    ISOMEM_UNROLL
    for (int c = 0; c < kCells; ++c) {
      const Cell cell = cells.locate(positions[c].row, positions[c].column);
      sources[c] = from + cell.from;
      destinations[c] = to + cell.to;
      phases[c] = cell.phase;
      present[c] = cell.present && positions[c].inside;
    }
  }

  // Adds up to kSources places, starting at `first`. All loads are issued before any is used.
  template <int kSources, class Access, class From, class Total>
  ISOMEM_DEVICE void add(Access access, From from, int first, Total (&totals)[kCells]) const {
    const auto exists = [&](int s) { return s == 0 || first + s < from.count(); };
    ptrdiff_t offsets[kSources];
    ISOMEM_UNROLL
    for (int s = 0; s < kSources; ++s) offsets[s] = from.offset(first + s);

    typename Access::Loaded loaded[kSources][kCells] = {};
    ISOMEM_UNROLL
    for (int s = 0; s < kSources; ++s) {
      ISOMEM_UNROLL
      for (int c = 0; c < kCells; ++c) {
        if (exists(s) && present[c]) loaded[s][c] = access.load(sources[c] + offsets[s], phases[c]);
      }
    }
    if constexpr (kSources > 1 || stdx::is_same_v<Access, ShiftedAccess>) platform::issue_loads();
    ISOMEM_UNROLL
    for (int s = 0; s < kSources; ++s) {
      if (!exists(s)) break;
      ISOMEM_UNROLL
      for (int c = 0; c < kCells; ++c) totals[c].add(loaded[s][c]);
    }
  }

  template <class Access, class To, class Total>
  ISOMEM_DEVICE void store(Access access, To to, const Total (&totals)[kCells]) const {
    typename Access::Unit units[kCells];
    ISOMEM_UNROLL
    for (int c = 0; c < kCells; ++c) units[c] = access.unpack(totals[c].result(), phases[c]);
    ISOMEM_NO_UNROLL
    for (int d = 0; d < to.count(); ++d) {
      const ptrdiff_t offset = to.offset(d);
      ISOMEM_UNROLL
      for (int c = 0; c < kCells; ++c) {
        if (present[c]) access.store(destinations[c] + offset, units[c]);
      }
    }
  }
};

// A cell is stored only after it has been loaded from every source, so a destination may be one of
// the sources.
template <class Combine, class Loads, class Group, class Access, class Cells, class From, class To>
ISOMEM_DEVICE void sweep(Group group, Access access, Cells cells, From from, To to) {
  auto cursor = cursor_over<Loads::kCells>(group, cells.region, cells.width);
  ISOMEM_NO_UNROLL
  while (cursor.inside()) {
    const Batch<Loads::kCells> batch(cursor, cells, from.address, to.address);
    if (Loads::kCells == 1 && !batch.present[0]) continue;

    typename Combine::template Of<typename Access::Loaded> totals[Loads::kCells];
    int first = 0;
    ISOMEM_NO_UNROLL
    do {
      batch.template add<Loads::kSources>(access, from, first, totals);
      first += Loads::kSources;
    } while (first < from.count());
    batch.store(access, to, totals);
  }
}

// The same from one place to one other. Each cell's registers are loaded again as soon as they are
// stored, so the way out of a multiprocessor does not idle while a whole batch is loaded.
template <int kCells, class Group, class Access, class Cells>
ISOMEM_DEVICE void relay(Group group, Access access, Cells cells, const char* from, char* to) {
  auto cursor = cursor_over<kCells>(group, cells.region, cells.width);
  if (!cursor.inside()) return;
  typename Access::Loaded loaded[kCells] = {};
  const auto load = [&](const Batch<kCells>& batch, int c) {
    if (batch.present[c]) loaded[c] = access.load(batch.sources[c], batch.phases[c]);
  };
  const auto store = [&](const Batch<kCells>& batch, int c) {
    const auto unit = access.unpack(loaded[c], batch.phases[c]);
    if (batch.present[c]) access.store(batch.destinations[c], unit);
  };

  Batch<kCells> batch(cursor, cells, from, to);
  ISOMEM_UNROLL
  for (int c = 0; c < kCells; ++c) load(batch, c);
  ISOMEM_NO_UNROLL
  while (cursor.inside()) {
    const Batch<kCells> next(cursor, cells, from, to);
    ISOMEM_UNROLL
    for (int c = 0; c < kCells; ++c) {
      store(batch, c);
      load(next, c);
    }
    batch = next;
  }
  ISOMEM_UNROLL
  for (int c = 0; c < kCells; ++c) store(batch, c);
}

}  // namespace isomem::device
