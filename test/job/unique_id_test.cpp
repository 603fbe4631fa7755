#include "job/outcome.hpp"

namespace test {
namespace {

Outcome forked(const std::string& name, const std::string& settings = "") {
  return job(0, UNIQUE_ID " " + name, settings);
}

TEST(UniqueId, StartsWithoutMpiAndAgainWithOtherRanks) {
  EXPECT_TRUE(succeeds(forked("restart_with_other_ranks"), "(PE . of [23] works[^]*){5}"));
}

TEST(UniqueId, DropsConnectionsWithoutTheSecret) {
  EXPECT_TRUE(succeeds(forked("strangers"),
                       "does not know the id's secret[^]*does not come from[^]*works"));
}

TEST(UniqueId, WrongRanksFailOnAll) {
  EXPECT_TRUE(
      succeeds(forked("wrong_ranks"),
               "myrank is 2[^]*two PEs have rank 0[^]*nranks is 2 on one PE and 3[^]*works"));
}

TEST(UniqueId, NamesAPeThatDiesWhileOthersWait) {
  EXPECT_TRUE(succeeds(forked("one_dies_while_joining"), "rank 1 went away"));
}

TEST(UniqueId, CanBeReplacedByAFixedAddress) {
  EXPECT_TRUE(succeeds(forked("fixed_address"), "works"));
}

TEST(UniqueId, ListensWhereItIsToldTo) {
  EXPECT_TRUE(
      succeeds(forked("wrong_ranks", "NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME==none,lo"), "works"));
  EXPECT_TRUE(fails(forked("wrong_ranks", "NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME==l"),
                    "no interface that NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME==l admits"));
}

TEST(UniqueId, TwoHundredCyclesLeakNothing) {
  const Outcome outcome = forked("many_cycles", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0");
  EXPECT_TRUE(succeeds(outcome, "grew by 0 descriptors"));
  std::cout << outcome.output;
}

TEST(GlobalExit, EndsEveryPeWithItsStatus) {
  for (const char* from : {"the_host", "a_kernel"}) {
    for (const int status : {0, 7}) {
      EXPECT_TRUE(succeeds(forked(fmt::format("exit_from_{}_with_{}", from, status)),
                           "^(PE . is flushed\n){3}$"))
          << from << status;
    }
  }
}

}  // namespace
}  // namespace test
