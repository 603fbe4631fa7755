// Waits and tests on the caller's own variables. One that succeeds acquires: it pairs with the
// writer's fence or put with signal, so data that was ordered before a flag is then visible.
#pragma once

#include "isomem/core/constants.h"
#include "isomem/device/symmetric.hpp"

namespace isomem::device {

template <class T>
ISOMEM_DEVICE bool holds(Call call, T variable, int comparison, T value) {
  switch (comparison) {
    case NVSHMEM_CMP_EQ:
      return variable == value;
    case NVSHMEM_CMP_NE:
      return variable != value;
    case NVSHMEM_CMP_GT:
      return variable > value;
    case NVSHMEM_CMP_LE:
      return variable <= value;
    case NVSHMEM_CMP_LT:
      return variable < value;
    case NVSHMEM_CMP_GE:
      return variable >= value;
    default:
      fail(call.name, FaultKind::kBadComparison, comparison);
  }
}

template <class T>
ISOMEM_DEVICE T fetch(const T* variable) {
  const T seen = peek(Call{"signal fetch"}, variable);
  platform::fence_acquire();
  return seen;
}

template <class T>
ISOMEM_DEVICE bool test(const T* variable, int comparison, T value) {
  const Call call{"test"};
  if (!holds(call, peek(call, variable), comparison, value)) return false;
  platform::fence_acquire();
  return true;
}

// Returns the content that met the condition.
template <class T>
ISOMEM_DEVICE T wait_until(const T* variable, int comparison, T value) {
  const Call call{"wait"};
  T seen = peek(call, variable);
  while (!holds(call, seen, comparison, value)) seen = peek(call, variable);
  platform::fence_acquire();
  return seen;
}

// A condition on each variable of an array. Values is T, or a pointer to one T for each.
template <class T, class Values>
struct Conditions {
  static constexpr size_t kNone = SIZE_MAX;

  const T* variables;
  size_t count;
  const int* left_out;  // null, or nonzero for each variable that does not count
  int comparison;
  Values values;

  ISOMEM_DEVICE bool test_all() const {
    for (size_t i = 0; i < count; ++i) {
      if (counts(i) && !met(i)) return false;
    }
    return acquired(true);
  }

  // Starts at a place that changes from call to call, so that no true entry is starved.
  ISOMEM_DEVICE size_t test_any() const {
    constexpr uint64_t kScatter = 0x9e3779b97f4a7c15;
    const uint64_t fraction = platform::ticks() * kScatter >> 32;
    const size_t start = fraction * lesser<uint64_t>(count, UINT32_MAX) >> 32;
    for (size_t turn = start; turn < start + count; ++turn) {
      const size_t i = turn < count ? turn : turn - count;
      if (counts(i) && met(i)) return acquired(i);
    }
    return kNone;
  }

  ISOMEM_DEVICE size_t test_some(size_t* indices) const {
    size_t found = 0;
    for (size_t i = 0; i < count; ++i) {
      if (counts(i) && met(i)) indices[found++] = i;
    }
    return found > 0 ? acquired(found) : 0;
  }

  ISOMEM_DEVICE void wait_until_all() const {
    for (size_t i = 0; i < count;) i += !counts(i) || met(i) ? 1 : 0;
    platform::fence_acquire();
  }

  ISOMEM_DEVICE size_t wait_until_any() const {
    size_t found = kNone;
    while (found == kNone && !empty()) found = test_any();
    return found;
  }

  ISOMEM_DEVICE size_t wait_until_some(size_t* indices) const {
    size_t found = 0;
    while (found == 0 && !empty()) found = test_some(indices);
    return found;
  }

 private:
  ISOMEM_DEVICE bool counts(size_t i) const { return left_out == nullptr || left_out[i] == 0; }

  ISOMEM_DEVICE bool empty() const {
    size_t i = 0;
    while (i < count && !counts(i)) ++i;
    return i == count;
  }

  ISOMEM_DEVICE bool met(size_t i) const {
    const Call call{"wait or test"};
    if constexpr (stdx::is_pointer_v<Values>) {
      return holds(call, peek(call, variables + i), comparison, values[i]);
    } else {
      return holds(call, peek(call, variables + i), comparison, values);
    }
  }

  template <class Result>
  ISOMEM_DEVICE static Result acquired(Result result) {
    platform::fence_acquire();
    return result;
  }
};

template <class T, class Values>
ISOMEM_HOST_DEVICE Conditions<T, Values> conditions(const T* variables, size_t count,
                                                    const int* left_out, int comparison,
                                                    Values values) {
  return {variables, count, left_out, comparison, values};
}

}  // namespace isomem::device
