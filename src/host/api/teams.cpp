#include <tuple>

#include "host/api/boundary.hpp"
#include "host/team/creation.hpp"

using namespace isomem;

namespace {

constexpr nvshmem_team_config_t kNoConfig = NVSHMEM_TEAM_CONFIG_INITIALIZER;

// Only the fields that the mask names have been set.
nvshmem_team_config_t masked(const nvshmem_team_config_t* config, long mask) {
  nvshmem_team_config_t result = kNoConfig;
  if (config == nullptr) return result;
  if ((mask & NVSHMEM_TEAM_CONFIG_MASK_NUM_CONTEXTS) != 0)
    result.num_contexts = config->num_contexts;
  if ((mask & NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID) != 0) result.uniqueid = config->uniqueid;
  return result;
}

// A handle is invalid until its team has been made. Peers would wait for a caller that returned
// early, so a missing place for it ends the job.
nvshmem_team_t& output(const char* call, nvshmem_team_t* team) {
  if (team == nullptr) log::fatal(fmt::format("{}: the pointer for the new team is null", call));
  return *team = NVSHMEM_TEAM_INVALID;
}

}  // namespace

// PEs outside a team split it too, with the invalid handle that they got, and expect no message.

int nvshmem_team_split_strided(nvshmem_team_t parent, int start, int stride, int size,
                               const nvshmem_team_config_t* config, long mask,
                               nvshmem_team_t* team) {
  nvshmem_team_t& made = output(__func__, team);
  if (parent == NVSHMEM_TEAM_INVALID) return NVSHMEMX_ERROR_INVALID_VALUE;
  return status_from(__func__, [&] {
    made = split_strided(job().channel(), job().teams(), parent, {start, stride, size},
                         masked(config, mask));
  });
}

int nvshmem_team_split_2d(nvshmem_team_t parent, int xrange, const nvshmem_team_config_t* xconfig,
                          long xmask, nvshmem_team_t* xteam, const nvshmem_team_config_t* yconfig,
                          long ymask, nvshmem_team_t* yteam) {
  auto made = std::tie(output(__func__, xteam), output(__func__, yteam));
  if (parent == NVSHMEM_TEAM_INVALID) return NVSHMEMX_ERROR_INVALID_VALUE;
  return status_from(__func__, [&] {
    made = split_2d(job().channel(), job().teams(), parent, xrange, masked(xconfig, xmask),
                    masked(yconfig, ymask));
  });
}

int nvshmemx_team_get_uniqueid(nvshmemx_team_uniqueid_t* uniqueid) {
  return status_from(__func__, [&] {
    non_null(uniqueid, "the id") = random_word() >> 1;  // never all ones, which means unset
  });
}

int nvshmemx_team_init(nvshmem_team_t* team, nvshmem_team_config_t* config, long mask, int npes,
                       int my_rank) {
  nvshmem_team_t& made = output(__func__, team);
  return status_from(__func__, [&] {
    const nvshmem_team_config_t given = masked(config, mask);
    if (given.uniqueid == kNoConfig.uniqueid) {
      throw Error(NVSHMEMX_ERROR_INVALID_VALUE,
                  "no id; set config->uniqueid from nvshmemx_team_get_uniqueid, and "
                  "NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID in the mask");
    }
    Job& started = job_for(npes);
    made = join_by_id(started.channel(), started.teams(), given, npes, my_rank);
  });
}

void nvshmem_team_get_config(nvshmem_team_t team, nvshmem_team_config_t* config) {
  const Team* const found = runtime().find_team(team);
  if (found != nullptr && config != nullptr) *config = found->config;
}

void nvshmem_team_destroy(nvshmem_team_t team) {
  if (team == NVSHMEM_TEAM_INVALID) return;
  or_end_job(__func__, [&] { job().teams().destroy(team); });
}

int nvshmem_team_my_pe(nvshmem_team_t team) {
  const Team* const found = runtime().find_team(team);
  return found != nullptr ? found->rank : -1;
}

int nvshmem_team_n_pes(nvshmem_team_t team) {
  const Team* const found = runtime().find_team(team);
  return found != nullptr ? found->size() : -1;
}

int nvshmem_team_translate_pe(nvshmem_team_t src_team, int src_pe, nvshmem_team_t dest_team) {
  const Team* const from = runtime().find_team(src_team);
  const Team* const to = runtime().find_team(dest_team);
  if (from == nullptr || to == nullptr || src_pe < 0 || src_pe >= from->size()) return -1;
  return to->rank_of(from->pes[src_pe]);
}
