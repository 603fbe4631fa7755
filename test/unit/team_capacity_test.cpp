#include <gtest/gtest.h>

#include "core/bytes.hpp"
#include "host/team/arena.hpp"

namespace isomem {
namespace {

TEST(TeamCapacity, TheDefaultTableOnEightPesLeavesRoomWithin96MiB) {
  const TeamCapacity capacity(read_settings(), 8);
  EXPECT_EQ(capacity.slots, NVSHMEM_TEAMS_MIN + 1024);
  EXPECT_LE(capacity.arena_bytes(), 88 * kMiB);
}

}  // namespace
}  // namespace isomem
