// How the benchmarks time a call, and print it.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <utility>

namespace perf {

using Clock = std::chrono::steady_clock;

inline double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

// Microseconds for one of the `n` operations that run(n) starts: the median of five rounds, after
// one to warm up.
inline double median_time(int n, const std::function<void(int)>& run, void (*settle)()) {
  std::array<double, 6> rounds{};
  for (double& round : rounds) {
    settle();
    const auto start = Clock::now();
    run(n);
    settle();
    round = microseconds_since(start) / n;
  }
  std::sort(rounds.begin() + 1, rounds.end());
  return rounds[3];
}

enum class Kind { kBroadcast, kFcollect, kAlltoall, kReduce, kReduceScatter };

// The share of a collective's larger buffer that must cross each member's link.
inline double bus_share(Kind kind, int members) {
  const double others = (members - 1.0) / members;
  if (kind == Kind::kBroadcast) return 1;
  return kind == Kind::kReduce ? 2 * others : others;
}

struct Row {
  std::string name;
  int pes;
  size_t bytes;
  double microseconds;
  double bus_share = 0;
  std::string remark = {};  // NOLINT(readability-redundant-member-init): it may be left out
};

inline bool as_csv = false;

inline void print(const Row& row) {
  static bool headed = false;
  if (!std::exchange(headed, true)) {
    std::printf(as_csv ? "%s,%s,%s,%s,%s,%s\n" : "%-38s %3s %11s %11s %10s %10s\n", "call", "PEs",
                "bytes", "us", "alg GB/s", "bus GB/s");
  }
  const double rate = static_cast<double>(row.bytes) / row.microseconds / 1e3;
  std::printf(
      as_csv ? "\"%s\",%d,%zu,%.3f,%.3f,%.3f\n%.0s" : "%-38s %3d %11zu %11.2f %10.2f %10.2f  %s\n",
      row.name.c_str(), row.pes, row.bytes, row.microseconds, rate, rate * row.bus_share,
      row.remark.c_str());
  static_cast<void>(std::fflush(stdout));
}

}  // namespace perf
