// Chooses the bootstrap from what a launcher leaves in the environment.
#include <algorithm>
#include <array>

#include "bootstrap/bootstrap.hpp"
#include "core/error.hpp"
#include "core/parse.hpp"

namespace isomem {
namespace {

struct Launcher {
  std::string_view name;
  const char* size_variable;
};

// Innermost first: mpirun often runs inside a Slurm step.
constexpr std::array kLaunchers{
    Launcher{"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE"},
    Launcher{"a PMI launcher such as Hydra", "PMI_SIZE"},
    Launcher{"torchrun", "LOCAL_WORLD_SIZE"},
    Launcher{"Slurm's srun", "SLURM_STEP_NUM_TASKS"},
};

long long process_count(const Launcher& launcher) {
  return parse_integer(environment(launcher.size_variable).value_or("")).value_or(0);
}

Bootstrap single_process() {
  return {0, 1, [](std::span<const std::byte> mine, std::span<std::byte> all) {
            std::ranges::copy(mine, all.begin());
          }};
}

}  // namespace

Bootstrap openshmem_bootstrap() {
  throw Error(NVSHMEMX_ERROR_NOT_SUPPORTED,
              "isomem has no OpenSHMEM bootstrap; start from MPI, or hand round a unique id");
}

Bootstrap environment_bootstrap(const Settings& settings) {
  if (settings.bootstrap == BootstrapChoice::kOpenShmem) return openshmem_bootstrap();
  const auto* const launcher = std::ranges::find_if(
      kLaunchers, [](const Launcher& candidate) { return process_count(candidate) > 1; });
  const bool launched = launcher != kLaunchers.end();
  const bool use_mpi = launched || environment("PMIX_RANK").has_value() ||
                       settings.bootstrap == BootstrapChoice::kMpi;
  if (!use_mpi) return single_process();

  Bootstrap bootstrap = mpi_bootstrap(nullptr);
  if (launched && bootstrap.pe_count == 1) {
    throw Error(NVSHMEMX_ERROR_NOT_SUPPORTED,
                "{} started {} processes ({}), but MPI cannot join them; launch with the mpirun of "
                "the MPI that isomem was built with",
                launcher->name, process_count(*launcher), launcher->size_variable);
  }
  return bootstrap;
}

}  // namespace isomem
