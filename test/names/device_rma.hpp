// The lists of RMA names for kernels.
#pragma once

#include "names/transfers.hpp"

// Each scope runs in a kernel of its own: `prefix` and `suffix` spell it.
#define TEST_BULK_IN_KERNEL(prefix, put, get, suffix, T, bytes)         \
  TEST_PUTS_AND_GETS(prefix##put, prefix##get, suffix, T, bytes, at.pe) \
  TEST_PUT_SIGNALS(prefix##put, suffix, T, bytes, at.pe)

#define TEST_TYPED_IN_KERNEL(prefix, name, suffix, T)                                          \
  TEST_BULK_IN_KERNEL(prefix, name##_put, name##_get, suffix, T, sizeof(T))                    \
  TEST_STRIDED(prefix##name##_iput##suffix, prefix##name##_iget##suffix, T, sizeof(T), at.pe)  \
  TEST_PUTS_AND_GETS(nvshmemx_qp_##name##_put, nvshmemx_qp_##name##_get, suffix, T, sizeof(T), \
                     at.pe, NVSHMEMX_QP_DEFAULT)                                               \
  TEST_PUT_SIGNALS(nvshmemx_qp_##name##_put, suffix, T, sizeof(T), at.pe, NVSHMEMX_QP_ANY)     \
  nvshmemx_flush##suffix();                                                                    \
  nvshmemx_qp_fence##suffix(at.pe, nullptr, 0);                                                \
  nvshmemx_qp_quiet##suffix(NVSHMEMX_PE_ALL, nullptr, 0);

#define TEST_SIZED_IN_KERNEL(prefix, size, suffix, bytes)                \
  TEST_BULK_IN_KERNEL(prefix, put##size, get##size, suffix, void, bytes) \
  TEST_STRIDED(prefix##iput##size##suffix, prefix##iget##size##suffix, void, bytes, at.pe)

namespace test {

inline void check_kernel(void (*kernel)(Stretch), size_t calls, unsigned threads) {
  check_transfers(calls, true,
                  [=](Stretch at) { isomem::launch(kernel, 1, threads, 0, nullptr, at); });
}

}  // namespace test
