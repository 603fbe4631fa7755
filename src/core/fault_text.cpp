#include "core/fault_text.hpp"

#include <fmt/core.h>

#include <cstdint>

namespace isomem {

std::string cause_of(FaultKind kind, std::int64_t value, int pe_count) {
  using enum FaultKind;
  switch (kind) {
    case kBadPe:
      return fmt::format("there is no PE {}; this job has PEs 0 to {}", value, pe_count - 1);
    case kBadTeam:
      return fmt::format(
          "team {} is invalid here; use a team that this PE belongs to and has not destroyed",
          value);
    case kBadRoot:
      return fmt::format("root {} is not a rank of the team", value);
    case kOutsideHeap:
      return fmt::format(
          "the operand at {:#x} reaches outside the symmetric heap; memory that other PEs access "
          "must come from nvshmem_malloc",
          static_cast<std::uint64_t>(value));
    case kNullOperand:
      return "an operand is null";
    case kMisaligned:
      return fmt::format("the operand at {:#x} is not aligned for its type",
                         static_cast<std::uint64_t>(value));
    case kBadComparison:
      return fmt::format("{} is no comparison; use an NVSHMEM_CMP_ constant", value);
    case kBadSignalOp:
      return fmt::format("{} is no signal operation; use NVSHMEM_SIGNAL_SET or NVSHMEM_SIGNAL_ADD",
                         value);
    case kNoPeerAtomics:
      return "the links between this job's GPUs carry no atomics, or CUDA_VISIBLE_DEVICES hides "
             "the GPUs from each other; use plain stores and NVSHMEM_SIGNAL_SET, or make them "
             "visible";
    case kPartialWarpgroup:
      return fmt::format("the block has {} threads; launch a multiple of 128", value);
    case kReservedFlag:
      return fmt::format("flag is {}; it is reserved and must be 0", value);
    case kNoContiguousDimension:
      return "src and dst must have stride 1 in the same dimension";
    case kTileTooSmall:
      return "dst is too small for the elements that take part";
    case kTileTooLarge:
      return fmt::format("a tile can span at most {} elements in a dimension; split it", value);
    case kUnequalTiles:
      return "src and dst must have the same number of elements";
    case kBadStride:
      return fmt::format("a stride is {}; both must be at least 1", value);
    case kOverlap:
      return "source and dest overlap, and not as the call allows in place; use separate buffers";
    case kPeerExited:
      return fmt::format("PE {} has exited, but this PE waits for it", value);
    case kGlobalExit:
      return fmt::format("the program ends the job with status {}", value);
  }
  return "unknown fault; the program's headers are newer than this library";
}

std::string describe(const Fault& fault, int pe_count) {
  return fmt::format("{} (block {}, thread {}): {}", fault.call, fault.block, fault.thread,
                     cause_of(fault.kind, fault.value, pe_count));
}

}  // namespace isomem
