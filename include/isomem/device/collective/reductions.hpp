// Reduce and reducescatter. On every path one thread combines an element's values in rank order.
#pragma once

#include "isomem/device/collective/mail.hpp"
#include "isomem/device/copy_reduce.hpp"

namespace isomem::device::collective {

template <Pattern kPattern, class Op, class T, class Group>
ISOMEM_DEVICE void reduce_by_mail(const Slice<Group>& slice) {
  const Mail<Group, sizeof(T)> mail(slice);
  mail.template send<kPattern>();
  mail.for_each_letter([&](unsigned index) {
    Accumulator<Op, T, uint64_t> total;
    mail.mailbox().receive_from_all(index, [&](Payload payload) { total.add(payload.bits); });
    mail.write({0, index}, total.result());
  });
  mail.finish();
}

template <class Op, class T>
struct ReduceOf {
  static constexpr Pattern kPattern = Pattern::kReduce;

  // Each member reduces a share and stores it to all. Sources that they cannot load are staged in
  // the destinations.
  template <class Group>
  ISOMEM_DEVICE static void run(const Slice<Group>& slice) {
    if constexpr (sizeof(T) <= kPayloadBytes) {
      if (slice.suits_mail()) {
        reduce_by_mail<kPattern, Op, T>(slice);
        return;
      }
    }
    const Team team = slice.team;
    const bool loadable = slice.enter_to_load(
        kPattern, [&] { copy(slice.group, slice.run(), at(slice.source()), at(slice.dest())); });
    reduce<Op, T>(slice.group, slice.run(),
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
    const size_t end = slice.seat.in_annex ? slice.range.end : slice.operands.bytes;
    if (!slice.suits_mail()) {
      const bool loadable = slice.enter_to_load(kPattern, [] {});
      if (loadable) {
        reduce<Op, T>(slice.group, slice.run(),
                      on_members(slice.team, slice.source(slice.team.rank())), at(slice.dest()));
      }
      slice.leave();
      if (loadable || slice.seat.block != 0) return;
      slice.range.end = lesser(
          end, size_t{kMailboxLetters / static_cast<unsigned>(slice.team.size()) * kPayloadBytes});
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
