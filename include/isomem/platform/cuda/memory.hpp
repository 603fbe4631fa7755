// Memory accesses and fences, all at system scope. They are PTX because libcu++'s atomics store a
// byte with a compare-and-swap loop and turn an acquire fence into a full one.
#pragma once

#include "isomem/core/pack.hpp"
#include "isomem/core/team_slot.hpp"
#include "isomem/platform/cuda/execution.hpp"

namespace isomem::platform {

// Plain accesses to naturally aligned memory of any type. Group syncs keep the compiler from moving
// the caller's own accesses across them.
template <class Unit>
ISOMEM_DEVICE Unit load(const char* address) {
  return *reinterpret_cast<const Unit*>(address);
}

// As a struct, the compiler may load it a word at a time.
template <>
ISOMEM_DEVICE Pack load<Pack>(const char* address) {
  Pack pack{};
  asm volatile("ld.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(pack.word[0]), "=r"(pack.word[1]), "=r"(pack.word[2]), "=r"(pack.word[3])
               : "l"(address)
               : "memory");
  return pack;
}

template <class Unit>
ISOMEM_DEVICE void store(char* address, Unit value) {
  *reinterpret_cast<Unit*>(address) = value;
}

// The same for a word of 1, 2, 4 or 8 bytes. As C++ these would become branches, and copies of the
// loop round them.
#define ISOMEM_BY_WIDTH(narrow, wide)               \
  "{ .reg .pred is1, is2, is4, is8;"                \
  "setp.eq.u32 is1, %3, 1; setp.eq.u32 is2, %3, 2;" \
  "setp.eq.u32 is4, %3, 4; setp.eq.u32 is8, %3, 8;" \
  "@is1 " narrow(8) "@is2 " narrow(16) "@is4 " narrow(32) "@is8 " wide "}"
#define ISOMEM_LOAD(bits) "ld.u" #bits " %0, [%2];"
#define ISOMEM_STORE(bits) "st.u" #bits " [%2], %0;"

ISOMEM_DEVICE void load_word(AnyWord& word, const char* address, unsigned bytes) {
  asm volatile(ISOMEM_BY_WIDTH(ISOMEM_LOAD, "ld.v2.u32 {%0, %1}, [%2];")
               : "+r"(word.low), "+r"(word.high)
               : "l"(address), "r"(bytes)
               : "memory");
}

ISOMEM_DEVICE void store_word(char* address, AnyWord word, unsigned bytes) {
  asm volatile(ISOMEM_BY_WIDTH(ISOMEM_STORE, "st.v2.u32 [%2], {%0, %1};")::"r"(word.low),
               "r"(word.high), "l"(address), "r"(bytes)
               : "memory");
}

#undef ISOMEM_STORE
#undef ISOMEM_LOAD
#undef ISOMEM_BY_WIDTH

// The same for data that passes through once: it is the first to leave the caches.
ISOMEM_DEVICE Pack load_streaming(const char* address) {
  Pack pack{};
  asm volatile("ld.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(pack.word[0]), "=r"(pack.word[1]), "=r"(pack.word[2]), "=r"(pack.word[3])
               : "l"(address)
               : "memory");
  return pack;
}

ISOMEM_DEVICE void store_streaming(char* address, Pack pack) {
  asm volatile("st.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(pack.word[0]),
               "r"(pack.word[1]), "r"(pack.word[2]), "r"(pack.word[3])
               : "memory");
}

// Only a hint, which brings a line into its own device's cache.
ISOMEM_DEVICE void prefetch(const char* address) {
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
}

// Keeps the assembler from saving registers by putting an earlier load behind the use of another.
// It waits for no thread.
ISOMEM_DEVICE void issue_loads() { __syncwarp(__activemask()); }

#define ISOMEM_RELAXED_ACCESS(Word, Register, bits, constraint)        \
  ISOMEM_DEVICE Word load_relaxed(const Word* address) {               \
    Register value = 0;                                                \
    asm volatile("ld.relaxed.sys.u" #bits " %0, [%1];"                 \
                 : "=" constraint(value)                               \
                 : "l"(address)                                        \
                 : "memory");                                          \
    return static_cast<Word>(value);                                   \
  }                                                                    \
  ISOMEM_DEVICE void store_relaxed(Word* address, Word value) {        \
    asm volatile("st.relaxed.sys.u" #bits " [%0], %1;" ::"l"(address), \
                 constraint(static_cast<Register>(value))              \
                 : "memory");                                          \
  }
ISOMEM_RELAXED_ACCESS(uint8_t, uint16_t, 8, "h")
ISOMEM_RELAXED_ACCESS(uint16_t, uint16_t, 16, "h")
ISOMEM_RELAXED_ACCESS(uint32_t, uint32_t, 32, "r")
ISOMEM_RELAXED_ACCESS(uint64_t, uint64_t, 64, "l")
#undef ISOMEM_RELAXED_ACCESS

// One instruction, but only each word is atomic.
ISOMEM_DEVICE Letter load_relaxed(const Letter* address) {
  Letter letter{};
  asm volatile("ld.relaxed.sys.v2.u64 {%0, %1}, [%2];"
               : "=l"(letter.word[0]), "=l"(letter.word[1])
               : "l"(address)
               : "memory");
  return letter;
}

ISOMEM_DEVICE void store_relaxed(Letter* address, Letter letter) {
  asm volatile("st.relaxed.sys.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(letter.word[0]),
               "l"(letter.word[1])
               : "memory");
}

// One-way fences need sm_90 and CUDA 12.8.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
ISOMEM_DEVICE void fence_acquire() { asm volatile("fence.acquire.sys;" ::: "memory"); }
ISOMEM_DEVICE void fence_release() { asm volatile("fence.release.sys;" ::: "memory"); }
#else
ISOMEM_DEVICE void fence_acquire() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }
ISOMEM_DEVICE void fence_release() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }
#endif

ISOMEM_DEVICE void fence_sequential() { asm volatile("fence.sc.sys;" ::: "memory"); }

}  // namespace isomem::platform
