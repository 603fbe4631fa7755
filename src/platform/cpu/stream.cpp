#include "platform/cpu/stream.hpp"

#include <fmt/core.h>

#include <memory>
#include <stdexcept>
#include <vector>

#include "core/log.hpp"
#include "core/posix.hpp"
#include "isomem/platform/cpu/launch.hpp"

isomem_cpu_stream::isomem_cpu_stream(Kind kind) : kind_(kind) {
  if (kind == Kind::kWithWorker)
    worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void isomem_cpu_stream::hand_over(Task task) {
  if (taker_) {
    taker_(std::move(task));
    return;
  }
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  ++unfinished_;
  changed_.notify_all();
}

void isomem_cpu_stream::wait() {
  if (taker_) throw std::runtime_error("a stream cannot be waited for while it is being captured");
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return tasks_.empty(); });
}

void isomem_cpu_stream::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    const Task task = std::move(tasks_.front());
    lock.unlock();
    try {
      task();
    } catch (const std::exception& failure) {
      isomem::log::fatal(fmt::format("work on a stream failed: {}", failure.what()));
    }
    lock.lock();
    tasks_.pop_front();
    --unfinished_;
    changed_.notify_all();
  }
}

namespace isomem {
namespace {

struct Streams {
  std::mutex mutex;
  std::shared_ptr<isomem_cpu_stream> default_stream = std::make_shared<isomem_cpu_stream>();
  std::vector<std::shared_ptr<isomem_cpu_stream>> all{default_stream};
};

// Never destroyed: as on a GPU, a process may exit while a kernel spins.
Streams& streams() {
  static auto* const kStreams = new Streams;
  set_device(0);
  return *kStreams;
}

}  // namespace

isomem_cpu_stream& platform::resolve(isomem_stream_t stream) {
  return stream != nullptr ? *stream : *streams().default_stream;
}

Stream create_stream() {
  const std::scoped_lock lock(streams().mutex);
  return streams().all.emplace_back(std::make_shared<isomem_cpu_stream>()).get();
}

void destroy_stream(Stream stream) {
  synchronize(stream);
  const std::scoped_lock lock(streams().mutex);
  std::erase_if(streams().all, [stream](const auto& held) { return held.get() == stream; });
}

void synchronize(Stream stream) { platform::resolve(stream).wait(); }

Graph::Graph(Stream stream, const std::function<void()>& enqueue) {
  isomem_cpu_stream& captured = platform::resolve(stream);
  captured.divert([this](isomem_cpu_stream::Task task) { tasks_.push_back(std::move(task)); });
  const Owned<isomem_cpu_stream> capture(&captured, [](Stream done) { done->divert(nullptr); });
  enqueue();
}

void Graph::replay(Stream stream) const {
  for (const auto& task : tasks_) platform::resolve(stream).enqueue(task);
}

void synchronize_device() {
  std::unique_lock lock(streams().mutex);
  const auto all = streams().all;
  lock.unlock();
  for (const auto& stream : all) stream->wait();
}

}  // namespace isomem
