// Checks a table of RMA calls. Each moves kCount elements between one stretch of two buffers, on
// the caller and on the next PE.
#pragma once

#include "support/pe.hpp"

namespace test {

inline constexpr size_t kCount = 5;
inline constexpr ptrdiff_t kDestStride = 3;
inline constexpr ptrdiff_t kSourceStride = 2;

enum class Effect { kPut, kGet, kPutSignal, kStridedPut, kStridedGet };

// What a call gets: its own stretch, and the way to the next call's.
struct Stretch {
  static constexpr size_t kBytes = 256;

  // What a call should have done.
  struct Note {
    Effect effect;
    unsigned element_bytes;
    int line;
  };

  char* dest;
  const char* source;
  Note* note;
  uint64_t* signal;
  int pe;

  __host__ __device__ void next(Effect effect, unsigned element_bytes, int line) {
    *note++ = {effect, element_bytes, line};
    dest += kBytes;
    source += kBytes;
  }
};

#define TEST_TRANSFER(effect, bytes, T, name, ...)                                         \
  name(reinterpret_cast<T*>(at.dest), reinterpret_cast<const T*>(at.source), __VA_ARGS__); \
  at.next(Effect::effect, bytes, __LINE__);

// `...` is the call's last arguments: at.pe, and whatever its form adds.
#define TEST_PUTS_AND_GETS(put, get, suffix, T, bytes, ...)             \
  TEST_TRANSFER(kPut, bytes, T, put##suffix, kCount, __VA_ARGS__)       \
  TEST_TRANSFER(kPut, bytes, T, put##_nbi##suffix, kCount, __VA_ARGS__) \
  TEST_TRANSFER(kGet, bytes, T, get##suffix, kCount, __VA_ARGS__)       \
  TEST_TRANSFER(kGet, bytes, T, get##_nbi##suffix, kCount, __VA_ARGS__)

#define TEST_PUT_SIGNALS(put, suffix, T, bytes, ...)                                  \
  TEST_TRANSFER(kPutSignal, bytes, T, put##_signal##suffix, kCount, at.signal, 1,     \
                NVSHMEM_SIGNAL_ADD, __VA_ARGS__)                                      \
  TEST_TRANSFER(kPutSignal, bytes, T, put##_signal_nbi##suffix, kCount, at.signal, 1, \
                NVSHMEM_SIGNAL_ADD, __VA_ARGS__)

#define TEST_STRIDED(iput, iget, T, bytes, ...)                                               \
  TEST_TRANSFER(kStridedPut, bytes, T, iput, kDestStride, kSourceStride, kCount, __VA_ARGS__) \
  TEST_TRANSFER(kStridedGet, bytes, T, iget, kDestStride, kSourceStride, kCount, __VA_ARGS__)

#define TEST_VALUES(T, put, get)              \
  for (size_t i = 0; i < kCount; ++i) put;    \
  at.next(Effect::kPut, sizeof(T), __LINE__); \
  for (size_t i = 0; i < kCount; ++i) get;    \
  at.next(Effect::kGet, sizeof(T), __LINE__);

// `calls` makes `count` calls, with its notes in device memory or in host memory.
template <class Calls>
void check_transfers(size_t count, bool notes_on_device, Calls calls) {
  const auto source_of = [count](int pe) { return inputs_of<char>(pe, count * Stretch::kBytes); };
  std::vector<char> expected(count * Stretch::kBytes);
  const Buffer<char> dest(expected);
  const Buffer<char> source(source_of(me()));
  const Buffer<uint64_t> signal(1);
  std::vector<Stretch::Note> notes(count);
  const Buffer<Stretch::Note> device_notes(notes, Memory::kLocal);
  settle();
  calls(Stretch{dest.data(), source.data(), notes_on_device ? device_notes.data() : notes.data(),
                signal.data(), next_pe()});
  settle();
  if (notes_on_device) notes = device_notes.read();

  const std::vector<char> put = source_of(previous_pe());
  const std::vector<char> got = source_of(next_pe());
  uint64_t signals = 0;
  for (size_t call = 0; call < count; ++call) {
    const auto [effect, bytes, line] = notes[call];
    EXPECT_NE(line, 0) << "call " << call << " was not made";
    const bool strided = effect == Effect::kStridedPut || effect == Effect::kStridedGet;
    const std::vector<char>& from =
        effect == Effect::kGet || effect == Effect::kStridedGet ? got : put;
    for (size_t i = 0; i < kCount; ++i) {
      std::copy_n(&from[call * Stretch::kBytes + i * bytes * (strided ? kSourceStride : 1)], bytes,
                  &expected[call * Stretch::kBytes + i * bytes * (strided ? kDestStride : 1)]);
    }
    signals += effect == Effect::kPutSignal ? 1 : 0;
  }
  EXPECT_TRUE(same_bits(dest.read(), expected)) << "each call has " << Stretch::kBytes << " bytes";
  EXPECT_EQ(nvshmem_signal_fetch(signal.data()), signals);
}

}  // namespace test
