#include "host/rma.hpp"

#include "device/kernels.hpp"
#include "isomem/platform/launch.hpp"

namespace isomem {

void Rma::transfer(Direction direction, void* dest, const void* source,
                   device::Strided elements) const {
  elements.check(checks_);
  const auto [to, from] =
      ends(direction, dest, source,
           direction == Direction::kPut ? elements.dest_span() : elements.source_span());
  if (elements.count == 0) return;
  job_.submit(when_, [&](isomem_stream_t stream) {
    platform::copy_rows_async({to, elements.dest_pitch()}, {from, elements.source_pitch()},
                              elements.element_bytes, elements.count, stream);
  });
}

// On a stream the value must outlive the call, in a graph too, so it is a kernel's argument.
void Rma::put_value(void* dest, std::uint64_t bits, std::size_t bytes) const {
  char* const variable = checks_.remote_variable(dest, bytes, pe_);
  if (when_.completion == Completion::kInStreamOrder) {
    job_.submit(when_,
                [&](isomem_stream_t stream) { kernels::store(variable, bits, bytes, stream); });
  } else {
    job_.device().write(variable, std::as_bytes(std::span(&bits, 1)).first(bytes));
  }
}

std::uint64_t Rma::get_value(const void* source, std::size_t bytes) const {
  const char* const variable = checks_.remote_variable(source, bytes, pe_);
  job_.result() = 0;
  job_.submit(when_, [&](isomem_stream_t stream) {
    copy_async(&job_.result(), variable, bytes, stream);
    if (when_.completion == Completion::kInStreamOrder) synchronize(stream);
  });
  return job_.result();
}

void Rma::signal(std::uint64_t* word, std::uint64_t value, int operation) const {
  auto* const target =
      reinterpret_cast<std::uint64_t*>(checks_.remote_variable(word, sizeof *word, pe_));
  checks_.require(operation == NVSHMEM_SIGNAL_SET || operation == NVSHMEM_SIGNAL_ADD,
                  FaultKind::kBadSignalOp, operation);
  job_.submit(when_, [&](isomem_stream_t stream) {
    if (operation == NVSHMEM_SIGNAL_SET) {
      platform::store_async(target, value, stream);
    } else {
      kernels::add_to_signal(word, value, pe_, stream);
    }
  });
}

}  // namespace isomem
