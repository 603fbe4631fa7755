// Symmetric addresses: a peer's copy lies at the caller's pointer plus that peer's offset.
#pragma once

#include "isomem/device/fault.hpp"

namespace isomem::device {

// Other calls need no such check: before init, all of their operands are out of range.
ISOMEM_DEVICE const DeviceState& initialised_state() {
  if (platform::state().pe_count == 0) platform::fail_before_init();
  return platform::state();
}

ISOMEM_DEVICE int my_pe() { return initialised_state().pe; }
ISOMEM_DEVICE int pe_count() { return initialised_state().pe_count; }

ISOMEM_DEVICE bool is_pe(int pe) {
  return static_cast<unsigned>(pe) < static_cast<unsigned>(platform::state().pe_count);
}

// A right operand costs no load, unless the heap has grown since the kernel started.
ISOMEM_DEVICE bool in_heap(const void* pointer, size_t bytes) {
  const DeviceState& state = platform::state();
  return lies_in(pointer, bytes, state.heap, state.heap_bytes) ||
         (state.pe_count != 0 &&
          (lies_in(pointer, bytes, state.lent, state.lent_bytes) ||
           lies_in(pointer, bytes, state.heap, platform::load_relaxed(state.latest_heap_bytes))));
}

template <class T>
ISOMEM_DEVICE T* on_pe(T* pointer, int pe) {
  using Byte = stdx::conditional_t<stdx::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(pointer) + platform::state().peer_offset[pe]);
}

// Null if there is no such copy.
ISOMEM_DEVICE void* peer_pointer(const void* pointer, int pe) {
  if (!is_pe(pe) || !in_heap(pointer, 1)) return nullptr;
  return const_cast<char*>(on_pe(bytes_of(pointer), pe));
}

// An empty operand may point anywhere.
ISOMEM_DEVICE void require_symmetric(Call call, const void* pointer, size_t bytes) {
  call.require(bytes == 0 || in_heap(pointer, bytes), FaultKind::kOutsideHeap,
               static_cast<int64_t>(address_of(pointer)));
}

// The checked form of on_pe, for a user's operand.
template <class T>
ISOMEM_DEVICE T* remote(Call call, T* pointer, size_t bytes, int pe) {
  call.require(is_pe(pe), FaultKind::kBadPe, pe);
  require_symmetric(call, pointer, bytes);
  return on_pe(pointer, pe);
}

// A user's variable, as the unsigned word in which it is accessed whole.
template <class T>
ISOMEM_DEVICE Word<sizeof(T)>* as_word(Call call, const T* variable) {
  call.require(address_of(variable) % sizeof(T) == 0, FaultKind::kMisaligned,
               static_cast<int64_t>(address_of(variable)));
  return reinterpret_cast<Word<sizeof(T)>*>(const_cast<T*>(variable));
}

// Reads a variable that others may be writing. The caller may be polling, so it lets others run.
template <class T>
ISOMEM_DEVICE T peek(Call call, const T* variable) {
  platform::relax();
  return bit_cast<T>(platform::load_relaxed(as_word(call, variable)));
}

}  // namespace isomem::device
