/* The tables from which NVSHMEM's names are stamped. */
#pragma once

#include "isomem/core/linkage.h"
#include "nvshmem/types.h"

/* Type lists call X(TYPENAME, TYPE). */

#ifdef __cplusplus
#define ISOMEM_HALF_TYPE(X) X(half, half)
#define ISOMEM_BFLOAT16_TYPE(X) X(bfloat16, isomem_bfloat16_t)
#else
#define ISOMEM_HALF_TYPE(X)
#define ISOMEM_BFLOAT16_TYPE(X)
#endif

#define ISOMEM_FLOAT_ATOMIC_TYPES(X) X(float, float) X(double, double) ISOMEM_HALF_TYPE(X)

#define ISOMEM_BITWISE_ATOMIC_TYPES(X) \
  X(uint, unsigned int)                \
  X(ulong, unsigned long)              \
  X(ulonglong, unsigned long long)     \
  X(int32, int32_t)                    \
  X(int64, int64_t)                    \
  X(uint32, uint32_t)                  \
  X(uint64, uint64_t)

#define ISOMEM_SIGNED_ATOMIC_TYPES(X) \
  X(int, int) X(long, long) X(longlong, long long) X(ptrdiff, ptrdiff_t)

#define ISOMEM_STANDARD_ATOMIC_TYPES(X) \
  ISOMEM_BITWISE_ATOMIC_TYPES(X) ISOMEM_SIGNED_ATOMIC_TYPES(X) X(size, size_t)

#define ISOMEM_EXTENDED_ATOMIC_TYPES(X) ISOMEM_STANDARD_ATOMIC_TYPES(X) ISOMEM_FLOAT_ATOMIC_TYPES(X)

#define ISOMEM_WAIT_TYPES(X) \
  ISOMEM_STANDARD_ATOMIC_TYPES(X) X(short, short) X(ushort, unsigned short)

#define ISOMEM_BITWISE_REDUCE_TYPES(X) \
  ISOMEM_BITWISE_ATOMIC_TYPES(X)       \
  X(uchar, unsigned char)              \
  X(ushort, unsigned short)            \
  X(int8, int8_t)                      \
  X(int16, int16_t)                    \
  X(uint8, uint8_t)                    \
  X(uint16, uint16_t)                  \
  X(size, size_t)

#define ISOMEM_RMA_TYPES(X)      \
  ISOMEM_BITWISE_REDUCE_TYPES(X) \
  ISOMEM_SIGNED_ATOMIC_TYPES(X)  \
  ISOMEM_FLOAT_ATOMIC_TYPES(X)   \
  ISOMEM_BFLOAT16_TYPE(X)        \
  X(char, char)                  \
  X(schar, signed char)          \
  X(short, short)

/* These call X(TYPENAME_OP, TYPE, the operator's class). */
#define ISOMEM_BITWISE_OPERATORS(X, name, T) \
  X(name##_and, T, And) X(name##_or, T, Or) X(name##_xor, T, Xor)
#define ISOMEM_ARITHMETIC_OPERATORS(X, name, T) X(name##_sum, T, Sum) X(name##_prod, T, Product)
#define ISOMEM_EXTREME_OPERATORS(X, name, T) X(name##_max, T, Max) X(name##_min, T, Min)

/* Calls X(suffix of the untyped names, bytes in an element). */
#define ISOMEM_RMA_SIZES(X) X(8, 1) X(16, 2) X(32, 4) X(64, 8) X(128, 16)

/* The scopes of a call. Its body in a kernel names the callers' group as `group`. */

#define ISOMEM_LIST(...) __VA_ARGS__

#define ISOMEM_ON_STREAM(Result, name, parameters) \
  ISOMEM_C_API Result nvshmemx_##name##_on_stream(ISOMEM_LIST parameters, isomem_stream_t stream);

#ifdef ISOMEM_HAS_DEVICE_CODE
#include "isomem/device/group.hpp"
#endif

/* ISOMEM_BOTH is one name for the host and for a thread. The host's half is the library's C symbol.
 */
#ifndef ISOMEM_HAS_DEVICE_CODE
#define ISOMEM_IN_GROUP(Group, Result, name, parameters, call)
#define ISOMEM_BOTH(Result, name, parameters, arguments, call) ISOMEM_C_API Result name parameters;
#elif defined(ISOMEM_IN_HOST_PASS)
#define ISOMEM_IN_GROUP(Group, Result, name, parameters, call) __device__ Result name parameters;
#define ISOMEM_BOTH(Result, name, parameters, arguments, call) \
  ISOMEM_C_API __host__ __device__ Result name parameters;
#else
#define ISOMEM_IN_GROUP(Group, Result, name, parameters, call) \
  ISOMEM_DEVICE Result name parameters {                       \
    [[maybe_unused]] const isomem::device::Group group{};      \
    return call;                                               \
  }
#define ISOMEM_BOTH(Result, name, parameters, arguments, call)               \
  ISOMEM_HOST_SYMBOL(Result, name, parameters)                               \
  ISOMEM_HOST_DEVICE Result name parameters {                                \
    [[maybe_unused]] const isomem::device::Thread group{};                   \
    return ISOMEM_IN_KERNEL_ELSE(call, isomem::host_symbol::name arguments); \
  }
#endif

#define ISOMEM_IN_THREAD(Result, name, parameters, call) \
  ISOMEM_IN_GROUP(Thread, Result, name, parameters, call)

#define ISOMEM_IN_WARP_AND_BLOCK(Result, name, parameters, call)          \
  ISOMEM_IN_GROUP(Warp, Result, nvshmemx_##name##_warp, parameters, call) \
  ISOMEM_IN_GROUP(Block, Result, nvshmemx_##name##_block, parameters, call)

#define ISOMEM_IN_ALL_GROUPS(Result, name, parameters, call)        \
  ISOMEM_IN_GROUP(Thread, Result, nvshmem_##name, parameters, call) \
  ISOMEM_IN_WARP_AND_BLOCK(Result, name, parameters, call)

#define ISOMEM_EVERYWHERE(Result, name, parameters, arguments, call) \
  ISOMEM_BOTH(Result, nvshmem_##name, parameters, arguments, call)   \
  ISOMEM_IN_WARP_AND_BLOCK(Result, name, parameters, call)           \
  ISOMEM_ON_STREAM(Result, name, parameters)

/* Clang warns of C functions that return a half. Only C++ sees those. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif
