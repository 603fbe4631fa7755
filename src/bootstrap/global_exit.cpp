#include "bootstrap/global_exit.hpp"

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "bootstrap/bootstrap.hpp"

namespace isomem {
namespace {

constexpr int kRequested = 1 << 8;  // above the bits of a status

}  // namespace

void exit_globally(Board& board, int status) {
  int none = 0;
  board.global_exit.compare_exchange_strong(none, kRequested | (status & (kRequested - 1)));
  status = board.global_exit - kRequested;

  // Either step may block on a lock that the program holds, so they get a thread and a time limit.
  std::thread([status] {
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    // A launcher reports any other status by itself, but takes 0 without MPI_Finalize for a
    // failure.
    if (status == EXIT_SUCCESS) abort_mpi(status);
    std::_Exit(status);
  }).detach();
  std::this_thread::sleep_for(std::chrono::seconds(2));
  std::_Exit(status);
}

void follow_global_exit(Board& board) {
  if (board.global_exit != 0) exit_globally(board, EXIT_FAILURE);
}

}  // namespace isomem
