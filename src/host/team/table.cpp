#include "host/team/table.hpp"

#include "core/error.hpp"

namespace isomem {

std::map<nvshmem_team_t, Team> predefined_teams(const ControlChannel& channel) {
  const Team world{{channel.world().begin(), channel.world().end()}, channel.pe()};
  return {{NVSHMEM_TEAM_WORLD, world},
          {NVSHMEM_TEAM_SHARED, world},
          {NVSHMEMX_TEAM_NODE, world},
          {NVSHMEMX_TEAM_SAME_MYPE_NODE, Team{{channel.pe()}, 0}}};
}

TeamTable::TeamTable(ControlChannel& channel, platform::Device& device, TeamArena arena,
                     MulticastGroups multicast)
    : channel_(channel),
      device_(device),
      arena_(std::move(arena)),
      multicast_(std::move(multicast)),
      teams_(predefined_teams(channel)) {
  for (auto& [handle, team] : teams_) team.multicast = multicast_.acquire(team.pes);
  channel_.agree(channel_.world(), Topic::kStart, [&] {
    for (const auto& [handle, team] : teams_) {
      arena_.install(handle, team, [slot = handle](int /*pe*/) { return slot; });
    }
    for (int annex = 0; annex < kWorldAnnexes; ++annex) {
      const int slot = arena_.capacity().slots + annex;
      arena_.install(slot, at(NVSHMEM_TEAM_WORLD), [slot](int /*pe*/) { return slot; });
    }
  });
}

const Team* TeamTable::find(nvshmem_team_t handle) const {
  const auto found = teams_.find(handle);
  return found == teams_.end() ? nullptr : &found->second;
}

const Team& TeamTable::at(nvshmem_team_t handle) const {
  if (const Team* team = find(handle)) return *team;
  throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
              "team {} is invalid here; use a team that this PE belongs to and has not destroyed",
              handle);
}

nvshmem_team_t TeamTable::free_slot() const {
  if (!vacated_.empty()) return *vacated_.begin();
  const int slot = std::max(teams_.rbegin()->first + 1, int{NVSHMEM_TEAMS_MIN});
  if (slot < arena_.capacity().slots) return slot;
  throw Error(NVSHMEMX_ERROR_OUT_OF_MEMORY,
              "the PE already has the {0} teams that NVSHMEM_MAX_TEAMS={0} allows; destroy one or "
              "raise the limit",
              arena_.capacity().user_teams);
}

nvshmem_team_t TeamTable::create(Members callers, std::optional<Team> team) {
  nvshmem_team_t handle = NVSHMEM_TEAM_INVALID;
  const auto slots = channel_.gather(callers, Topic::kCreateTeam, [&] {
    if (team) handle = free_slot();
    return handle;
  });
  if (team) team->multicast = multicast_.acquire(team->pes);
  // No member may signal another before that one has cleared its slot.
  channel_.agree(callers, Topic::kCreateTeam, [&] {
    if (!team) return;
    arena_.install(handle, *team,
                   [&](int pe) { return slots[std::ranges::find(callers, pe) - callers.begin()]; });
  });
  if (team) {
    teams_.emplace(handle, std::move(*team));
    vacated_.erase(handle);
  }
  return handle;
}

void TeamTable::destroy(nvshmem_team_t handle) {
  const Team& team = at(handle);
  if (handle < NVSHMEM_TEAMS_MIN) {
    throw Error(NVSHMEMX_ERROR_INVALID_VALUE, "team {} is predefined and cannot be destroyed",
                handle);
  }
  // A kernel that is still running on any member could write to a slot that has a new team.
  channel_.agree(team.pes, Topic::kDestroyTeam, [&] { device_.synchronize(); });
  abandon(handle);
}

void TeamTable::extend_multicast() {
  multicast_.cover_heap();
  channel_.agree(channel_.world(), Topic::kAllocate, [&] {
    for (const auto& [handle, team] : teams_) {
      if (team.multicast) arena_.widen(handle, team.window());
    }
  });
}

void TeamTable::abandon(nvshmem_team_t handle) {
  arena_.vacate(handle);
  teams_.erase(handle);
  vacated_.insert(handle);
}

}  // namespace isomem
