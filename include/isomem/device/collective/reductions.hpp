// Reduce and reducescatter. On every path one thread combines an element's values in rank order.
#pragma once

#include "isomem/device/collective/slice.hpp"
#include "isomem/device/copy_reduce.hpp"

namespace isomem::device::collective {

template <Pattern kPattern, class Op, class T, class Group>
ISOMEM_DEVICE void reduce_by_mail(const Slice<Group>& slice, unsigned bytes) {
  const Mailbox<Group> mailbox(slice.group, slice.team);
  const auto send = [&](Piece piece) { send_piece<kPattern, sizeof(T)>(mailbox, slice, piece); };
  exchange(mailbox, slice.group, bytes, send, [&](Piece piece) {
    Accumulator<Op, T, uint64_t> total;
    mailbox.receive_from_all(piece.letter, [&](Payload payload) { total.add(payload.bits); });
    write_payload<sizeof(T)>(slice.dest() + piece.offset, {total.result(), piece.bytes});
  });
}

template <class Op, class T>
struct ReduceOf {
  static constexpr Pattern kPattern = Pattern::kReduce;

  // Each member reduces a share and stores it to all. Sources that they cannot load are staged in
  // the destinations.
  template <class Group>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice) {
    if constexpr (sizeof(T) <= kPayloadBytes) {
      if (slice.suits_mail()) return reduce_by_mail<kPattern, Op, T>(slice, slice.bytes);
    }
    const Team team = slice.team;
    const bool loadable = slice.enter_to_load(
        [&] { copy(slice.group, Run{slice.bytes}, at(slice.source()), at(slice.dest())); });
    reduce<Op, T>(slice.group, Run{slice.bytes},
                  on_members(team, loadable ? slice.source() : slice.dest()),
                  on_members(team, slice.dest()), Owner{team.rank(), team.size()});
    slice.leave();
  }
};

template <class Op, class T>
struct ReduceScatterOf {
  static constexpr Pattern kPattern = Pattern::kReduceScatter;

  // Each member reduces its own part. A source has no room in the destination, so those that they
  // cannot load go by mail whatever their size, all through the first block.
  template <class Group>
  ISOMEM_DEVICE static void run(Slice<Group> slice) {
    if (!slice.suits_mail()) {
      const bool loadable = slice.enter_to_load([] {});
      if (loadable) {
        reduce<Op, T>(slice.group, Run{slice.bytes},
                      on_members(slice.team, slice.source(slice.team.rank())), at(slice.dest()));
      }
      slice.leave();
      if (loadable || slice.seat.block != 0) return;
      slice.bytes = slice.operands.bytes;
    }
    ISOMEM_NO_UNROLL
    while (slice.bytes > 0) {
      const size_t round =
          lesser<size_t>(slice.bytes, slice.team.slot().letters_per_member * kPayloadBytes);
      reduce_by_mail<kPattern, Op, T>(slice, round);
      slice.operands.source += round;
      slice.operands.dest += round;
      slice.bytes -= round;
    }
  }
};

template <class Op, class T>
using Reduce = ReduceOf<Op, Canonical<T, Op>>;

template <class Op, class T>
using ReduceScatter = ReduceScatterOf<Op, Canonical<T, Op>>;

}  // namespace isomem::device::collective
