// The control channel's shared memory. All zero is its state at the start.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "isomem/core/team_slot.hpp"

namespace isomem {

// What the PEs of an exchange are agreeing on. It must be the same for all.
enum class Topic : std::uint32_t {
  kStart,
  kBarrier,
  kAllocate,
  kFree,
  kLend,
  kCollective,
  kCreateTeam,
  kDestroyTeam,
  kMulticast,
  kFinalize,
};

inline constexpr std::size_t kMessageBytes = 244;
inline constexpr std::size_t kEnclosureBytes = 512;

struct alignas(64) Message {
  std::atomic<std::uint32_t> sequence;  // released after the rest has been written
  Topic topic;
  std::int32_t status;  // unless 0, the payload is the text of the sender's failure
  std::array<std::byte, kMessageBytes> payload;
  alignas(64) std::array<char, kEnclosureBytes> enclosure;
};

struct alignas(64) PeRecord {
  std::atomic<bool> left;  // it has stopped using the channel, in good order
  std::atomic<int> rendezvous_size;
  std::atomic<int> rendezvous_rank;
  std::atomic<std::uint64_t> rendezvous_key;  // while it seeks a team's members: their id plus one
};

struct Board {
  std::atomic<int> first_lost;   // that PE plus one
  std::atomic<int> global_exit;  // see global_exit.cpp
  std::array<PeRecord, kMaxPes> pes;
  // By receiver, sender and the parity of the sequence. Two suffice: in an exchange each PE hears
  // from every PE that it writes to.
  std::array<std::array<std::array<Message, 2>, kMaxPes>, kMaxPes> messages;
};

}  // namespace isomem
