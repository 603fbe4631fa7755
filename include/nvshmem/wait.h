/* Waits and tests on the caller's own variables. */
#pragma once

#include "nvshmem/stamp.h"
#ifdef ISOMEM_HAS_DEVICE_CODE
#include "isomem/device/wait.hpp"
#endif

#define ISOMEM_CONDITIONS isomem::device::conditions(ivars, nelems, status, cmp, value)

#define ISOMEM_ALL_OR_ANY(Result, name, method, suffix, T, Value)                       \
  ISOMEM_IN_THREAD(Result, nvshmem_##name##_##method##suffix,                           \
                   (T * ivars, size_t nelems, const int* status, int cmp, Value value), \
                   ISOMEM_CONDITIONS.method())

#define ISOMEM_SOME(name, method, suffix, T, Value)                                         \
  ISOMEM_IN_THREAD(                                                                         \
      size_t, nvshmem_##name##_##method##suffix,                                            \
      (T * ivars, size_t nelems, size_t* indices, const int* status, int cmp, Value value), \
      ISOMEM_CONDITIONS.method(indices))

#define ISOMEM_ARRAY_WAITS(name, suffix, T, Value)                  \
  ISOMEM_ALL_OR_ANY(void, name, wait_until_all, suffix, T, Value)   \
  ISOMEM_ALL_OR_ANY(size_t, name, wait_until_any, suffix, T, Value) \
  ISOMEM_SOME(name, wait_until_some, suffix, T, Value)              \
  ISOMEM_ALL_OR_ANY(int, name, test_all, suffix, T, Value)          \
  ISOMEM_ALL_OR_ANY(size_t, name, test_any, suffix, T, Value)       \
  ISOMEM_SOME(name, test_some, suffix, T, Value)                    \
  ISOMEM_ON_STREAM(void, name##_wait_until_all##suffix,             \
                   (T * ivars, size_t nelems, const int* status, int cmp, Value value))

#define ISOMEM_WAITS(name, T)                                                       \
  ISOMEM_IN_THREAD(void, nvshmem_##name##_wait_until, (T * ivar, int cmp, T value), \
                   (void)isomem::device::wait_until(ivar, cmp, value))              \
  ISOMEM_IN_THREAD(int, nvshmem_##name##_test, (T * ivar, int cmp, T value),        \
                   isomem::device::test(ivar, cmp, value))                          \
  ISOMEM_ON_STREAM(void, name##_wait_until, (T * ivar, int cmp, T value))           \
  ISOMEM_ARRAY_WAITS(name, , T, T)                                                  \
  ISOMEM_ARRAY_WAITS(name, _vector, T, const T*)

ISOMEM_WAIT_TYPES(ISOMEM_WAITS) /* NOLINT(readability-implicit-bool-conversion) */

#undef ISOMEM_WAITS
#undef ISOMEM_ARRAY_WAITS
#undef ISOMEM_SOME
#undef ISOMEM_ALL_OR_ANY
#undef ISOMEM_CONDITIONS
