#pragma once

#include "bootstrap/board.hpp"

namespace isomem {

// Ends this process and, through their service threads, all other PEs, with the status of the first
// to call. Output is flushed, but no exit handler runs: one could wait for a kernel or for a peer.
[[noreturn]] void exit_globally(Board& board, int status);

// Joins a global exit, if there is one.
void follow_global_exit(Board& board);

}  // namespace isomem
