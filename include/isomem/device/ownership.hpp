// Who does which part of an operation that several members and blocks share.
//
// Blocks synchronise only with their twins on other PEs, so a reduce followed by a copy is right
// only if both give each byte to the same block. That is why this is the one function that divides
// work, and why it sees neither addresses nor element types.
#pragma once

#include "isomem/device/arithmetic.hpp"

namespace isomem::device {

struct Owner {
  int member = 0;
  int members = 1;
  int block = 0;
  int blocks = 1;

  ISOMEM_HOST_DEVICE unsigned parts() const { return members * blocks; }
};

struct Range {
  size_t begin;
  size_t end;

  ISOMEM_HOST_DEVICE size_t size() const { return end - begin; }
};

// A cache line, so that no two owners write to one.
inline constexpr size_t kOwnershipGrain = 128;

// Owners get consecutive ranges of [0, length), member by member, cut at multiples of the grain.
// The ragged tail goes with the range in which it falls; later ranges are empty.
template <size_t kGrain = kOwnershipGrain>
ISOMEM_HOST_DEVICE Range owned_range(size_t length, Owner owner) {
  const auto part = static_cast<unsigned>(owner.member * owner.blocks + owner.block);
  const size_t share = divide_up<size_t>(divide_up(length, kGrain), owner.parts()) * kGrain;
  return {lesser(part * share, length), lesser(part * share + share, length)};
}

}  // namespace isomem::device
