// Memory accesses and fences on memory that processes share.
#pragma once

#include <string.h>

#include "isomem/core/pack.hpp"
#include "isomem/core/team_slot.hpp"

namespace isomem::platform {

// A GPU refuses a misaligned access, so a test on the CPU must not get away with one.
template <class Unit, class Byte>
Byte* aligned_for(Byte* address) {
  if (reinterpret_cast<uintptr_t>(address) % sizeof(Unit) != 0) __builtin_trap();
  return address;
}

// Plain accesses to naturally aligned memory of any type.
template <class Unit>
Unit load(const char* address) {
  Unit value;
  memcpy(&value, aligned_for<Unit>(address), sizeof value);
  return value;
}

template <class Unit>
void store(char* address, Unit value) {
  memcpy(aligned_for<Unit>(address), &value, sizeof value);
}

// The same for a word of 1, 2, 4 or 8 bytes.
inline void load_word(AnyWord& word, const char* address, unsigned bytes) {
  if (bytes == 8) word = load<AnyWord>(address);
  if (bytes == 4) word.low = load<uint32_t>(address);
  if (bytes == 2) word.low = load<uint16_t>(address);
  if (bytes == 1) word.low = load<uint8_t>(address);
}

inline void store_word(char* address, AnyWord word, unsigned bytes) {
  if (bytes == 8) store(address, uint64_t{word.high} << 32 | word.low);
  if (bytes == 4) store(address, word.low);
  if (bytes == 2) store(address, static_cast<uint16_t>(word.low));
  if (bytes == 1) store(address, static_cast<uint8_t>(word.low));
}

inline void prefetch(const char* address) { __builtin_prefetch(address); }

inline void issue_loads() {}

inline Pack load_streaming(const char* address) { return load<Pack>(address); }
inline void store_streaming(char* address, Pack pack) { store(address, pack); }

template <class Word>
Word load_relaxed(const Word* address) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}

template <class Word>
void store_relaxed(Word* address, Word value) {
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
}

inline Letter load_relaxed(const Letter* address) {
  return {{load_relaxed(&address->word[0]), load_relaxed(&address->word[1])}};
}

inline void store_relaxed(Letter* address, Letter letter) {
  store_relaxed(&address->word[0], letter.word[0]);
  store_relaxed(&address->word[1], letter.word[1]);
}

inline void fence_acquire() { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
inline void fence_release() { __atomic_thread_fence(__ATOMIC_RELEASE); }
inline void fence_sequential() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

}  // namespace isomem::platform
