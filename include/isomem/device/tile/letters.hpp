// A small tile as mailbox letters. Their number follows from the tile's nominal extent, on which
// all members agree even where their masks differ; a masked letter is sent empty.
#pragma once

#include "isomem/device/mailbox.hpp"
#include "isomem/device/tile/view.hpp"

namespace isomem::device::tile {

template <class T>
class Letters {
 public:
  ISOMEM_DEVICE static size_t needed_for(Extent extent) {
    return extent.rows * divide_up<size_t>(extent.columns, kElements);
  }

  ISOMEM_DEVICE explicit Letters(Extent extent)
      : rows_(static_cast<unsigned>(extent.rows)),
        per_row_(divide_up(static_cast<unsigned>(extent.columns), unsigned{kElements})) {}

  ISOMEM_DEVICE unsigned count() const { return rows_ * per_row_; }

  // Posts the tile to every member, and calls receive(index, where that letter belongs in dst) for
  // each letter, in the thread that is to receive it.
  template <class Group, class Receive>
  ISOMEM_DEVICE void exchange(Group group, const Mailbox<Group>& mailbox, const Tiles<T>& tiles,
                              Receive receive) const {
    const RowsCursor start(group, rows_, per_row_);
    ISOMEM_NO_UNROLL
    for (RowsCursor cursor = start; cursor.inside();) {
      const Position letter = cursor.take();
      mailbox.send_to_all(index(letter), read(tiles, letter));
    }
    ISOMEM_NO_UNROLL
    for (RowsCursor cursor = start; cursor.inside();) {
      const Position letter = cursor.take();
      receive(index(letter), locate(tiles.dst, letter));
    }
    mailbox.finish();
  }

 private:
  static constexpr unsigned kElements = kPayloadBytes / sizeof(T);

  ISOMEM_DEVICE unsigned index(Position letter) const {
    return static_cast<unsigned>(letter.row * per_row_ + letter.column);
  }

  template <class Byte>
  ISOMEM_DEVICE static Byte* locate(View<Byte> view, Position letter) {
    return view.data + letter.row * view.pitch + letter.column * kPayloadBytes;
  }

  ISOMEM_DEVICE static Payload read(const Tiles<T>& tiles, Position letter) {
    const auto column = static_cast<unsigned>(letter.column) * kElements;
    const bool row_admitted = letter.row < static_cast<unsigned>(tiles.admitted.rows);
    const unsigned columns = row_admitted ? static_cast<unsigned>(tiles.admitted.columns) : 0;
    const unsigned count = lesser(columns - lesser(column, columns), unsigned{kElements});
    return read_payload<sizeof(T)>(locate(tiles.src, letter), count * sizeof(T));
  }

  unsigned rows_;
  unsigned per_row_;
};

}  // namespace isomem::device::tile
