#include "host/collective.hpp"

#include "core/short_text.hpp"
#include "host/checks.hpp"
#include "host/earlier_work.hpp"
#include "host/plan.hpp"

namespace isomem {
namespace {

using device::collective::Operands;
using device::collective::Pattern;

void check(const Job& job, const Team& team, const CollectiveCall& call) {
  const Checks checks{job};
  call.operands.check(checks, call.pattern, team.size(), team.rank);
  if (call.operands.uses_source(call.pattern, team.rank))
    checks.require_reachable(call.operands.source);
}

// What all members of a host call must agree on.
struct Terms {
  Pattern pattern;
  int root;
  std::size_t bytes;
  std::ptrdiff_t dest;

  bool operator==(const Terms&) const = default;
};

struct Intent {
  Terms terms;
  ShortText<64> name;

  [[nodiscard]] std::string text() const {
    return fmt::format("{} of {} bytes with root {} to offset {}", name.view(), terms.bytes,
                       terms.root, terms.dest);
  }
};

void check_together(Job& job, const Team& team, const CollectiveCall& call) {
  const auto intents = job.channel().gather(team.pes, Topic::kCollective, [&] {
    check(job, team, call);
    finish_earlier_work(job.device());
    const Operands& operands = call.operands;
    // Only a reducescatter's destination is written by its own PE alone.
    const bool shared = operands.bytes > 0 && call.pattern != Pattern::kReduceScatter;
    return Intent{
        {call.pattern, operands.root, operands.bytes, shared ? job.offset_of(operands.dest) : 0},
        ShortText<64>(call.name)};
  });
  for (int rank = 0; rank < team.size(); ++rank) {
    if (intents[rank].terms == intents[team.rank].terms) continue;
    log::fatal(
        fmt::format("this PE calls {}, but PE {} calls {}; all members must make the same call",
                    intents[team.rank].text(), team.pes[rank], intents[rank].text()));
  }
}

void check_alone(const Job& job, const Team& team, const CollectiveCall& call) {
  try {
    check(job, team, call);
  } catch (const Error& failure) {
    log::fatal(fmt::format("{}: {}", call.name, failure.what()));
  }
}

}  // namespace

void issue(Job& job, const CollectiveCall& call) {
  const Team& team = job.teams().at(call.team);
  if (call.when.completion == Completion::kInStreamOrder) {
    check_alone(job, team, call);
  } else {
    check_together(job, team, call);
  }
  if (call.operands.bytes == 0) return;

  const Plan plan = plan_for(call, team.size(), job.topology(), job.capacity().duplicates);
  try {
    job.submit(call.when, [&](isomem_stream_t stream) { call.start(call, plan, stream); });
  } catch (const std::exception& failure) {
    log::fatal(fmt::format("{}: {}", call.name, failure.what()));
  }
}

}  // namespace isomem
