// The life cycle of the library in this process.
#pragma once

#include <memory>
#include <optional>

#include "host/job.hpp"
#include "host/registered_buffers.hpp"

namespace isomem {

struct InitRequest {
  // If null, the last job's PEs join again, or else the environment chooses.
  std::function<Bootstrap(const Settings&)> bootstrap;
  bool for_one_job = false;  // Finalize forgets these PEs.
  std::optional<int> device;
};

class Runtime {
 public:
  // Never destroyed: a program may exit without finalize, while its peers and its kernels run on.
  static Runtime& instance() {
    static auto* const kRuntime = new Runtime;
    return *kRuntime;
  }

  // Counted: only the first starts anything, and only the last finalize stops it. If the program
  // has not selected a device yet, init only bootstraps, and job() does the rest. An init that
  // throws does not count.
  void init(const InitRequest& request);
  void finalize();

  [[nodiscard]] nvshmemx_init_status_t status() const;

  [[nodiscard]] const Settings& settings() const { return settings_; }
  void change_buffers(const std::function<void(RegisteredBuffers&)>& change);
  void require_init() const;

  // Throws before the first init.
  [[nodiscard]] ControlChannel& channel() const;

  // Finishes start-up if need be, which is collective over all PEs. Throws outside init.
  Job& job();

  // Null unless start-up has finished.
  [[nodiscard]] Job* started_job() const { return job_.get(); }

  // Null if the handle names no team. Predefined teams are known as soon as init returns.
  [[nodiscard]] const Team* find_team(nvshmem_team_t handle) const;

 private:
  Runtime() = default;
  void bootstrap(const InitRequest& request);
  void connect(const Bootstrap& bootstrap);
  void disconnect();
  void require_same_settings();
  void on_process_exit(int status);

  int init_count_ = 0;
  bool for_one_job_ = false;
  Settings settings_;
  pid_t process_ = 0;
  std::unique_ptr<ControlChannel> channel_;
  std::map<nvshmem_team_t, Team> predefined_;
  std::unique_ptr<Job> job_;
  RegisteredBuffers registered_buffers_;
};

}  // namespace isomem
