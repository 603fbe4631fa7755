// Every collective in every scope. A size is that of the larger buffer.
#include <thread>

#include "sweep.hpp"

namespace {

using perf::Kind;
using perf::Scope;

__host__ __device__ bool scatters(Kind kind) {
  return kind == Kind::kAlltoall || kind == Kind::kReduceScatter;
}
__host__ __device__ bool gathers(Kind kind) {
  return kind == Kind::kAlltoall || kind == Kind::kFcollect;
}

// Each block has a team, and a stretch of both buffers, to itself.
template <class T>
struct Arguments {
  nvshmem_team_t team;
  const nvshmem_team_t* teams;
  T* dest;
  const T* source;
  size_t count;
  size_t stretch;

  __device__ Arguments of_block(unsigned block) const {
    if (block == 0) return *this;
    return {teams[block], teams, dest + block * stretch, source + block * stretch, count, stretch};
  }
};

struct Expected {
  Kind kind;
  bool greatest;
  int first_pe;
  int members;
  int rank;
  size_t count;
  size_t offset;

  __device__ int operator()(size_t i) const {
    const size_t index = offset + (scatters(kind) ? rank * count : 0) + i % count;
    if (kind != Kind::kReduce && kind != Kind::kReduceScatter)
      return perf::pattern(first_pe + static_cast<int>(i / count), index);
    int total = 0;
    for (int pe = first_pe; pe < first_pe + members; ++pe) {
      const int value = perf::pattern(pe, index);
      if (!greatest) total += value;
      if (greatest && value > total) total = value;
    }
    return total;
  }
};

#define COLLECTIVE(name, T, ...) \
  PERF_CALLS(name##_calls, Arguments<T>, name, a.team, a.dest, a.source, __VA_ARGS__)
#define REDUCTIONS(name, T) \
  COLLECTIVE(name##_reduce, T, a.count) COLLECTIVE(name##_reducescatter, T, a.count)
#define OF_TYPE(name, T)                      \
  COLLECTIVE(name##_broadcast, T, a.count, 0) \
  COLLECTIVE(name##_fcollect, T, a.count)     \
  COLLECTIVE(name##_alltoall, T, a.count) REDUCTIONS(name##_sum, T) REDUCTIONS(name##_max, T)
OF_TYPE(bfloat16, isomem::bfloat16)
OF_TYPE(float, float)
OF_TYPE(int64, int64_t)
PERF_CALLS(barrier_calls, Arguments<char>, barrier, a.team)

class Bench {
 public:
  Bench(const perf::Sweep& sweep, int team_size)
      : sweep_(sweep),
        members_(team_size == 0 ? nvshmem_n_pes() : team_size),
        teams_(perf::allocate<nvshmem_team_t>(sweep.blocks)),
        dest_(perf::allocate<char>(sweep.most_bytes + 8)),
        source_(perf::allocate<char>(sweep.most_bytes + 8)) {
    if (nvshmem_n_pes() % members_ != 0)
      throw std::runtime_error("--team-size must divide the number of PEs");
    std::vector<nvshmem_team_t> handles(sweep.blocks, NVSHMEM_TEAM_WORLD);
    for (int block = team_size == 0 ? 1 : 0; block < sweep.blocks; ++block)
      handles[block] = row_of_pes();
    isomem::upload(teams_, handles);
    team_ = handles.front();
  }

  template <class Calls, class T>
  void time(const std::string& operation, const std::string& type, Kind kind) const {
    auto* const dest = reinterpret_cast<T*>(dest_);
    auto* const source = reinterpret_cast<T*>(source_);
    const size_t parts = scatters(kind) || gathers(kind) ? members_ : 1;
    for (const Scope scope : perf::kScopes) {
      if (!sweep_.wants(operation, type, scope)) continue;
      perf::fill(source, sweep_.most_bytes / sizeof(T));
      const std::string row = perf::row_name(type, operation, scope);
      for (const size_t bytes : sweep_.sizes(sizeof(T) * parts * sweep_.callers(scope))) {
        const size_t stretch = bytes / sizeof(T) / sweep_.callers(scope);
        const size_t count = stretch / parts;
        perf::poison(dest_, bytes);
        const double time = sweep_.time<Calls>(
            scope, bytes, Arguments<T>{team_, teams_, dest, source, count, stretch});
        for (size_t offset = 0; offset < bytes / sizeof(T); offset += stretch) {
          const int rank = nvshmem_team_my_pe(team_);
          const Expected expected{
              kind,  operation.rfind("max", 0) == 0, nvshmem_my_pe() - rank, members_, rank, count,
              offset};
          perf::require(perf::holds(dest + offset, gathers(kind) ? stretch : count, expected), row);
        }
        perf::report({row, members_, bytes, time, perf::bus_share(kind, members_)});
      }
    }
  }

  void time_barriers() const {
    for (const Scope scope : perf::kScopes) {
      if (!sweep_.wants("barrier", "", scope)) continue;
      const Arguments<char> arguments{team_, teams_, nullptr, nullptr, 0, 0};
      const std::string row = "barrier, " + perf::Sweep::name_of(scope);
      const double time = sweep_.time<barrier_calls>(scope, 0, arguments);
      perf::require(holds_back(scope, arguments), row);
      perf::report({row, members_, 0, time});
    }
  }

 private:
  nvshmem_team_t row_of_pes() const {
    nvshmem_team_t mine = NVSHMEM_TEAM_INVALID;
    for (int first = 0; first < nvshmem_n_pes(); first += members_) {
      nvshmem_team_t team = NVSHMEM_TEAM_INVALID;
      perf::require(nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, first, 1, members_, nullptr, 0,
                                               &team) == 0,
                    "split");
      if (team != NVSHMEM_TEAM_INVALID) mine = team;
    }
    return mine;
  }

  // Whether all see, straight after a barrier, what their first member wrote late before it.
  bool holds_back(Scope scope, const Arguments<char>& arguments) const {
    const int first = nvshmem_my_pe() - nvshmem_team_my_pe(team_);
    perf::poison(dest_, 1);
    if (nvshmem_my_pe() == first) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      isomem::upload(dest_, {char{1}});
    }
    sweep_.repeat<barrier_calls>(scope, arguments, 1, nullptr);
    isomem::synchronize(nullptr);
    return nvshmem_char_g(dest_, first) == 1;
  }

  const perf::Sweep& sweep_;
  int members_;
  nvshmem_team_t team_ = NVSHMEM_TEAM_WORLD;
  nvshmem_team_t* teams_;
  char* dest_;
  char* source_;
};

#define TIME(type, operation, T, kind) \
  bench.time<type##_##operation##_calls, T>(#operation, #type, Kind::kind);
#define TIME_TYPE(type, T)                         \
  TIME(type, broadcast, T, kBroadcast)             \
  TIME(type, fcollect, T, kFcollect)               \
  TIME(type, alltoall, T, kAlltoall)               \
  TIME(type, sum_reduce, T, kReduce)               \
  TIME(type, sum_reducescatter, T, kReduceScatter) \
  TIME(type, max_reduce, T, kReduce)               \
  TIME(type, max_reducescatter, T, kReduceScatter)

}  // namespace

int main(int argc, char** argv) {
  perf::Sweep sweep;
  int team_size = 0;
  const auto describe = [&](CLI::App& app) {
    app.description("Times collectives and checks their results.");
    sweep.add_flags(app,
                    {"barrier", "broadcast", "fcollect", "alltoall", "sum_reduce",
                     "sum_reducescatter", "max_reduce", "max_reducescatter"},
                    {"bfloat16", "float", "int64"});
    app.add_option("--team-size", team_size, "Teams of this many work side by side; 0: the world")
        ->check(CLI::NonNegativeNumber);
  };
  return perf::run_job(argc, argv, describe, [&](int iterations) {
    sweep.iterations = iterations;
    const Bench bench(sweep, team_size);
    bench.time_barriers();
    TIME_TYPE(bfloat16, isomem::bfloat16)
    TIME_TYPE(float, float)
    TIME_TYPE(int64, int64_t)
  });
}
