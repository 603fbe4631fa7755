// Reduce and reducescatter. On every path one thread combines an element's values in rank order.
#pragma once

#include "isomem/device/collective/mail.hpp"
#include "isomem/device/copy_reduce.hpp"

namespace isomem::device::collective {

template <Pattern kPattern, class Op, class T, class Group>
ISOMEM_DEVICE void reduce_by_mail(const Slice<Group>& slice) {
  const Mail<Group, sizeof(T)> mail(slice);
  mail.template send<kPattern>();
  mail.for_each_letter([&](unsigned index, bool mine) {
    using Content = typename Mail<Group, sizeof(T)>::Content;
    Accumulator<Op, T, Content> total;
    mail.mailbox().receive_from_all(index, [&](Content content) { total.add(content); });
    if (mine) mail.write({0, index}, total.result());
  });
  mail.finish();
}

template <class Op, class T>
struct ReduceOf {
  static constexpr Pattern kPattern = Pattern::kReduce;
  using Kernel = Reducing<Op, T>;

  // Each member reduces a share and stores it to all. Sources that they cannot load are staged in
  // the destinations.
  template <class Group, class Pieces>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice, Pieces pieces) {
    if constexpr (sizeof(T) <= sizeof(Payload)) {
      if (Mail<Group, sizeof(T)>::suits(slice)) {
        reduce_by_mail<kPattern, Op, T>(slice);
        return;
      }
    }
    const Team team = slice.team;
    const bool loadable = slice.enter_to_load(kPattern, [&] {
      copy(slice.group, slice.run(), at(slice.source()), OnMember{{slice.dest()}});
    });
    // A block knows only of its twins that they have staged their slices.
    pieces.for_each(slice, loadable, [&](const Slice<Group>& piece) {
      reduce<Op, T>(piece.group, piece.run(),
                    on_members(team, loadable ? piece.source() : piece.dest()),
                    on_members(team, piece.dest()), Owner{team.rank(), team.size()});
    });
    slice.leave();
  }
};

template <class Op, class T>
struct ReduceScatterOf {
  static constexpr Pattern kPattern = Pattern::kReduceScatter;
  using Kernel = Reducing<Op, T>;

  // Each member reduces its own part. A source has no room in the destination, so those that they
  // cannot load go by mail whatever their size, all through the first block.
  template <class Group, class Pieces>
  ISOMEM_DEVICE static void run(Slice<Group> slice, Pieces /*pieces*/) {
    const size_t end =
        slice.seat.meeting == Meeting::kInAnnexes ? slice.range.end : slice.operands.bytes;
    using Letters = Mail<Group, sizeof(T)>;
    if (!Letters::suits(slice)) {
      if (slice.enter_to_load(kPattern, [] {})) {
        reduce<Op, T>(slice.group, slice.run(),
                      on_members(slice.team, slice.source(slice.team.rank())), at(slice.dest()));
        return slice.leave();
      }
      slice.leave();
      if (slice.seat.block != 0) return;
      slice.range.end = lesser(end, kMailboxLetters / static_cast<unsigned>(slice.team.size()) *
                                        sizeof(typename Letters::Content));
    }
    ISOMEM_NO_UNROLL
    while (slice.bytes() > 0) {
      reduce_by_mail<kPattern, Op, T>(slice);
      slice.range = {slice.range.end, lesser(slice.range.end + slice.bytes(), end)};
    }
  }
};

template <class Op, class T>
using Reduce = ReduceOf<Op, Canonical<T, Op>>;

template <class Op, class T>
using ReduceScatter = ReduceScatterOf<Op, Canonical<T, Op>>;

}  // namespace isomem::device::collective
