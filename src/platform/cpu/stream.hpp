// A stream is a worker thread that runs its tasks in order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "isomem/platform/types.h"

struct isomem_cpu_stream {
 public:
  using Task = std::function<void()>;

  // The calling thread does the work of an immediate stream, at once.
  enum class Kind { kWithWorker, kImmediate };

  explicit isomem_cpu_stream(Kind kind = Kind::kWithWorker);

  // Until this is called with null, tasks go to `taker` instead of the worker.
  void divert(std::function<void(Task)> taker) { taker_ = std::move(taker); }

  template <class Work>
  void enqueue(Work task) {
    if (kind_ == Kind::kImmediate) return task();
    hand_over(std::move(task));
  }

  void wait();
  [[nodiscard]] bool idle() const { return unfinished_ == 0; }

 private:
  void hand_over(Task task);
  void work(const std::stop_token& stop);

  Kind kind_;
  std::atomic<std::size_t> unfinished_ = 0;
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
