// A small tile as mailbox letters. Their number follows from the tile's nominal extent, on which
// all members agree even where their masks differ; a masked letter is sent empty.
#pragma once

#include "isomem/device/mailbox.hpp"
#include "isomem/device/payload.hpp"
#include "isomem/device/tile/view.hpp"

namespace isomem::device::tile {

// Up to 8 bytes of a row.
struct Piece {
  using Bits = Array<uint32_t, uint64_t>;

  Bits bits;
  int bytes;

  template <class T>
  ISOMEM_DEVICE static Piece read(const char* address, int bytes) {
    if (usually(goes_in(8, address, bytes)))
      return {read_parts<Bits, uint64_t>(address, bytes), bytes};
    if (sizeof(T) < 4 && goes_in(4, address, bytes))
      return {read_parts<Bits, uint32_t>(address, bytes), bytes};
    return {read_parts<Bits, Word<sizeof(T)>>(address, bytes), bytes};
  }

  template <class T>
  ISOMEM_DEVICE void write(char* address) const {
    if (usually(goes_in(8, address, bytes))) {
      write_parts<uint64_t>(address, bytes, bits);
    } else if (sizeof(T) < 4 && goes_in(4, address, bytes)) {
      write_parts<uint32_t>(address, bytes, bits);
    } else {
      write_parts<Word<sizeof(T)>>(address, bytes, bits);
    }
  }

  // Whether the bytes can be accessed in parts of that size.
  ISOMEM_DEVICE static bool goes_in(unsigned part_bytes, const char* address, int bytes) {
    return (address_of(address) | bytes) % part_bytes == 0;
  }
};

template <class Group>
using PieceMailbox = Mailbox<Group, Piece>;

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
  ISOMEM_DEVICE void exchange(Group group, const PieceMailbox<Group>& mailbox,
                              const Tiles<T>& tiles, Receive receive) const {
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
  static constexpr unsigned kElements = sizeof(Piece::Bits) / sizeof(T);

  ISOMEM_DEVICE unsigned index(Position letter) const {
    return static_cast<unsigned>(letter.row * per_row_ + letter.column);
  }

  template <class Byte>
  ISOMEM_DEVICE static Byte* locate(View<Byte> view, Position letter) {
    return view.data + letter.row * view.pitch + letter.column * sizeof(Piece::Bits);
  }

  ISOMEM_DEVICE static Piece read(const Tiles<T>& tiles, Position letter) {
    const auto column = static_cast<unsigned>(letter.column) * kElements;
    const bool row_admitted = letter.row < static_cast<unsigned>(tiles.admitted.rows);
    const unsigned columns = row_admitted ? static_cast<unsigned>(tiles.admitted.columns) : 0;
    const unsigned count = lesser(columns - lesser(column, columns), unsigned{kElements});
    return Piece::read<T>(locate(tiles.src, letter), count * sizeof(T));
  }

  unsigned rows_;
  unsigned per_row_;
};

}  // namespace isomem::device::tile
