#pragma once

#include <boost/context/protected_fixedsize_stack.hpp>
#include <mutex>
#include <vector>

#include "core/bytes.hpp"

namespace isomem::platform {

// Fiber stacks with a guard page, kept for the next block: mapping one costs more than most
// kernels spend on a thread.
class PooledStack {
 public:
  static boost::context::stack_context allocate() {
    const std::scoped_lock lock(pool().mutex);
    auto& spare = pool().spare;
    if (spare.empty()) return boost::context::protected_fixedsize_stack(kStackBytes).allocate();
    const boost::context::stack_context stack = spare.back();
    spare.pop_back();
    return stack;
  }

  static void deallocate(const boost::context::stack_context& stack) {
    const std::scoped_lock lock(pool().mutex);
    pool().spare.push_back(stack);
  }

 private:
  static constexpr std::size_t kStackBytes = 128 * kKiB;

  struct Pool {
    std::mutex mutex;
    std::vector<boost::context::stack_context> spare;
  };

  // Never destroyed: a kernel may still be running when the process exits.
  static Pool& pool() {
    static auto* const kPool = new Pool;
    return *kPool;
  }
};

}  // namespace isomem::platform
