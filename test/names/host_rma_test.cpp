// Every RMA name for the host and for a stream.
#include "names/transfers.hpp"
#include "names/types.h"

namespace test {
namespace {

#define BULK(put, get, T, bytes)                                                          \
  TEST_PUTS_AND_GETS(nvshmem_##put, nvshmem_##get, , T, bytes, at.pe)                     \
  TEST_PUTS_AND_GETS(nvshmemx_##put, nvshmemx_##get, _on_stream, T, bytes, at.pe, stream) \
  TEST_PUT_SIGNALS(nvshmemx_##put, _on_stream, T, bytes, at.pe, stream)

#define STRIDED(iput, iget, T, bytes)                           \
  TEST_STRIDED(nvshmem_##iput, nvshmem_##iget, T, bytes, at.pe) \
  TEST_STRIDED(nvshmemx_##iput##_on_stream, nvshmemx_##iget##_on_stream, T, bytes, at.pe, stream)

#define DEST(T) (reinterpret_cast<T*>(at.dest) + i)
#define SOURCE(T) (reinterpret_cast<const T*>(at.source) + i)

#define TYPED(name, T)                                                                             \
  check_transfers(18, false, [stream](Stretch at) {                                                \
    BULK(name##_put, name##_get, T, sizeof(T))                                                     \
    STRIDED(name##_iput, name##_iget, T, sizeof(T))                                                \
    TEST_VALUES(T, nvshmem_##name##_p(DEST(T), nvshmem_##name##_g(SOURCE(T), me()), at.pe),        \
                nvshmem_##name##_p(DEST(T), nvshmem_##name##_g(SOURCE(T), at.pe), me()))           \
    TEST_VALUES(T,                                                                                 \
                nvshmemx_##name##_p_on_stream(DEST(T), nvshmem_##name##_g(SOURCE(T), me()), at.pe, \
                                              stream),                                             \
                nvshmem_##name##_p(DEST(T),                                                        \
                                   nvshmemx_##name##_g_on_stream(SOURCE(T), at.pe, stream), me())) \
  });

#define SIZED(size, bytes)                                                               \
  check_transfers(14, false, [stream](Stretch at) {                                      \
    BULK(put##size, get##size, void, bytes) STRIDED(iput##size, iget##size, void, bytes) \
  });

TEST(HostRma, EveryName) {
  const isomem::Stream stream = isomem::create_stream();
  TEST_RMA_TYPES(TYPED)
  TEST_SIZES(SIZED)
  check_transfers(10, false, [stream](Stretch at) { BULK(putmem, getmem, void, 1) });
  isomem::destroy_stream(stream);
}

TEST(HostRma, TheLocalSideMayBeOrdinaryHostMemory) {
  constexpr size_t kWords = 100'000;
  const Buffer<int> inbox(kWords);
  std::vector<int> words = inputs_of<int>(me(), kWords);
  settle();
  nvshmem_int_put_nbi(inbox.data(), words.data(), kWords, next_pe());
  nvshmemx_flush();
  std::fill(words.begin(), words.end(), 0);
  nvshmem_barrier_all();
  nvshmem_int_get_nbi(words.data(), inbox.data(), kWords, me());
  nvshmem_quiet();
  EXPECT_TRUE(same_bits(words, inputs_of<int>(previous_pe(), kWords)));
  nvshmem_int_iget(words.data(), inbox.data(), 1, 3, 2, next_pe());
  EXPECT_EQ(words[1], inputs_of<int>(me(), 4)[3]);
}

TEST(StreamRma, ReplaysFromAGraph) {
  const Buffer<uint64_t> words(8);
  uint64_t* const word = words.data();
  const isomem::Stream stream = isomem::create_stream();
  const isomem::Graph graph(stream, [&] {
    nvshmemx_uint64_put_signal_on_stream(word + 1, word, 1, word + 2, 1, NVSHMEM_SIGNAL_SET,
                                         next_pe(), stream);
    nvshmemx_flush_on_stream(stream);
    nvshmemx_signal_wait_until_on_stream(word + 2, NVSHMEM_CMP_EQ, 1, stream);
    nvshmemx_uint64_iget_on_stream(word + 3, word, 2, 1, 2, me(), stream);
    nvshmemx_uint64_p_on_stream(word + 2, 0, me(), stream);
    nvshmemx_signal_op_on_stream(word + 4, 2, NVSHMEM_SIGNAL_ADD, next_pe(), stream);
    nvshmemx_quiet_on_stream(stream);
    nvshmemx_sync_on_stream(NVSHMEM_TEAM_WORLD, stream);
  });
  for (uint64_t round = 1; round <= 5; ++round) {
    const uint64_t mine = round * 100 + me();
    const uint64_t theirs = round * 100 + previous_pe();
    nvshmem_uint64_p(word, mine, me());
    settle();
    graph.replay(stream);
    isomem::synchronize(stream);
    EXPECT_EQ(words.read(),
              (std::vector<uint64_t>{mine, theirs, 0, mine, 2 * round, theirs, 0, 0}));
  }
  isomem::destroy_stream(stream);
}

}  // namespace
}  // namespace test
