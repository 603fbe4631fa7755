#include "bootstrap/service_thread.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <vector>

#include "bootstrap/global_exit.hpp"
#include "core/error.hpp"
#include "core/log.hpp"

namespace isomem {
namespace {

constexpr int kCheckIntervalMs = 100;

// PEs follow each other out, so the one to name is the first that any of them missed.
[[noreturn]] void follow_lost_peer(Board& board, int pe) {
  int none = 0;
  board.first_lost.compare_exchange_strong(none, pe + 1);
  log::fatal(fmt::format("PE {} failed or was killed; ending the job", board.first_lost - 1));
}

}  // namespace

ServiceThread::ServiceThread(const SocketMesh& mesh, Board& board, int pe_count)
    : stop_(check_system(eventfd(0, EFD_CLOEXEC), "create an event")),
      thread_([this, &mesh, &board, pe_count] { serve(mesh, board, pe_count); }) {}

ServiceThread::~ServiceThread() {
  eventfd_write(stop_.number(), 1);
  thread_.join();
}

void ServiceThread::watch(std::function<void()> check) {
  const std::scoped_lock lock(mutex_);
  check_ = std::move(check);
}

void ServiceThread::serve(const SocketMesh& mesh, Board& board, int pe_count) {
  std::vector<pollfd> watched;
  watched.reserve(pe_count + 1);
  for (int pe = 0; pe < pe_count; ++pe) watched.push_back({mesh.socket(pe).number(), POLLRDHUP, 0});
  watched.push_back({stop_.number(), POLLIN, 0});

  while (watched.back().revents == 0) {
    poll(watched.data(), watched.size(), kCheckIntervalMs);
    follow_global_exit(board);
    if (const std::scoped_lock lock(mutex_); check_) check_();
    for (int pe = 0; pe < pe_count; ++pe) {
      if (watched[pe].revents == 0) continue;
      if (!board.pes.at(pe).left) follow_lost_peer(board, pe);
      watched[pe] = {-1, 0, 0};
    }
  }
}

}  // namespace isomem
