// A stream is a worker thread that runs its tasks in order.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "isomem/platform/types.h"

struct isomem_cpu_stream {
 public:
  using Task = std::function<void()>;

  isomem_cpu_stream();

  // Until this is called with null, tasks go to `taker` instead of the worker.
  void divert(std::function<void(Task)> taker) { taker_ = std::move(taker); }

  void enqueue(Task task);
  void wait();
  [[nodiscard]] bool idle();

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::function<void(Task)> taker_;
  std::deque<Task> tasks_;  // the first is the one that is running
  std::jthread worker_;
};

namespace isomem::platform {

// Resolves the null stream. Like every use of the device, it selects it for the process.
isomem_cpu_stream& resolve(isomem_stream_t stream);

}  // namespace isomem::platform
