// Relaxed read-modify-write operations. Each returns the previous content.
#pragma once

#include <type_traits>

namespace isomem::platform {

#define ISOMEM_ATOMIC(name, function)                  \
  template <class Word>                                \
  Word name(Word* address, Word value) {               \
    return function(address, value, __ATOMIC_RELAXED); \
  }
ISOMEM_ATOMIC(atomic_and, __atomic_fetch_and)
ISOMEM_ATOMIC(atomic_or, __atomic_fetch_or)
ISOMEM_ATOMIC(atomic_xor, __atomic_fetch_xor)
ISOMEM_ATOMIC(atomic_swap, __atomic_exchange_n)
#undef ISOMEM_ATOMIC

template <class T>
T atomic_compare_swap(T* address, T expected, T value) {
  __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T>
T atomic_add(T* address, T value) {
  if constexpr (std::is_integral_v<T>) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  } else {
    T previous = 0;
    T sum = previous + value;
    while (!__atomic_compare_exchange(address, &previous, &sum, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
      sum = previous + value;
    }
    return previous;
  }
}

}  // namespace isomem::platform
