#include "host/team/arena.hpp"

#include "core/bytes.hpp"
#include "isomem/core/constants.h"

namespace isomem {

TeamCapacity::TeamCapacity(const Settings& settings, int pe_count)
    : user_teams(settings.max_teams),
      slots(NVSHMEM_TEAMS_MIN + user_teams),
      duplicates(settings.duplicates),
      slot_bytes(
          round_up(sizeof(TeamSlot) + sizeof(Lane) * duplicates * pe_count, alignof(TeamSlot))) {}

TeamArena::TeamArena(platform::Device& device, const SymmetricSpace& space, TeamCapacity capacity)
    : device_(device),
      space_(space),
      capacity_(capacity),
      image_(device.allocate_pinned(capacity.slot_bytes)) {}

void TeamArena::install(int slot, const Team& described,
                        const std::function<int(int pe)>& slot_on) {
  TeamSlot& team = image();
  for (int rank = 0; rank < described.size(); ++rank) {
    const int pe = described.pes[rank];
    team.pes[rank] = static_cast<std::uint8_t>(pe);
    team.slots[rank] =
        reinterpret_cast<TeamSlot*>(address_of(slot_on(pe)) + space_.peer_offset(pe));
  }
  team.header = described.header();
  team.window = described.window();
  write(slot, capacity_.slot_bytes);
}

// The base first, so that no kernel sees bytes without one.
void TeamArena::widen(int slot, MulticastWindow window) {
  char* const target = address_of(slot) + offsetof(TeamSlot, window);
  const auto bytes = std::as_bytes(std::span(&window, 1));
  device_.write(target, bytes.first(sizeof window.base));
  device_.write(target, bytes);
}

void TeamArena::vacate(int slot) {
  image().header = {};
  write(slot, sizeof(TeamHeader));
}

void TeamArena::write(int slot, std::size_t bytes) {
  device_.write(address_of(slot), std::as_bytes(std::span(image_.get(), bytes)));
}

}  // namespace isomem
