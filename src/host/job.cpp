#include "host/job.hpp"

#include <atomic>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/fault_text.hpp"
#include "device/kernels.hpp"
#include "host/earlier_work.hpp"
#include "isomem/device/multicast_window.hpp"

namespace isomem {
namespace {

std::unique_ptr<platform::Device> open_everywhere(ControlChannel& channel,
                                                  const Settings& settings) {
  std::unique_ptr<platform::Device> device;
  channel.agree(channel.world(), Topic::kStart, [&] { device = platform::open_device(settings); });
  return device;
}

}  // namespace

Job::Job(ControlChannel& channel, const Settings& settings)
    : channel_(channel),
      device_(open_everywhere(channel, settings)),
      topology_(survey_devices(channel, *device_, settings)),
      capacity_(settings, channel.pe_count()),
      space_(channel, *device_, topology_, settings,
             capacity_.arena_bytes() + kSymmetricRanges * sizeof(AddressRange)),
      heap_(channel, *device_, space_),
      lent_buffers_(channel, *device_, space_),
      teams_(channel, *device_, TeamArena(*device_, space_, capacity_),
             MulticastGroups(channel, *device_, space_, topology_)),
      notices_(device_->allocate_pinned(sizeof(Notices))) {
  channel_.agree(channel_.world(), Topic::kStart, [&] {
    device_->use(kernels::preload);
    publish();
  });
  channel_.service().watch([this] {
    end_on_fault();
    std::atomic_ref(notices().exited_pes).store(channel_.pes_that_left());
  });
  log::info(log::Subsystem::kInit,
            fmt::format("{} PEs; a heap of at most {}; {} teams in {}", channel_.pe_count(),
                        format_bytes(space_.heap_limit()), capacity_.user_teams,
                        format_bytes(capacity_.arena_bytes())));
}

Job::~Job() { channel_.service().watch(nullptr); }

// The ranges lie behind the team table.
void Job::publish() {
  const std::array<AddressRange, kSymmetricRanges> ranges{
      {{device::address_of(space_.heap()), space_.heap_mapped()},
       {device::address_of(space_.lent()), space_.lent_limit()}}};
  char* const ranges_on_device = space_.arena() + capacity_.arena_bytes();
  device_->write(ranges_on_device, std::as_bytes(std::span(ranges)));
  DeviceState state{.pe = channel_.pe(),
                    .pe_count = channel_.pe_count(),
                    .heap = space_.heap(),
                    .heap_bytes = space_.heap_mapped(),
                    .symmetric_ranges = reinterpret_cast<const AddressRange*>(ranges_on_device),
                    .team_slots = space_.arena(),
                    .team_slot_bytes = static_cast<std::uint32_t>(capacity_.slot_bytes),
                    .team_slot_count = capacity_.slots,
                    .peer_atomics = topology_.peer_atomics,
                    .fault = &notices().fault,
                    .exited_pes = &notices().exited_pes,
                    .predefined_teams = {},
                    .peer_offset = {}};
  for (int team = 0; team < kPredefinedTeams; ++team)
    state.predefined_teams[team] = teams_.at(team).header();
  for (const int pe : channel_.world()) state.peer_offset[pe] = space_.peer_offset(pe);
  device_->publish(state);
}

void Job::end_on_fault() const {
  Fault& fault = notices().fault;
  if (std::atomic_ref(fault.written).load(std::memory_order_acquire) == 0) return;
  if (fault.kind == FaultKind::kGlobalExit) channel_.exit_globally(static_cast<int>(fault.value));
  log::fatal(describe(fault, channel_.pe_count()));
}

char* Job::allocate(Heap::Request request) {
  const std::size_t mapped_before = space_.heap_mapped();
  char* const pointer = heap_.allocate(request);
  if (space_.heap_mapped() > mapped_before) {
    channel_.agree(channel_.world(), Topic::kAllocate, [&] { publish(); });
    teams_.extend_multicast();
  }
  return pointer;
}

char* Job::peer_pointer(const char* pointer, int pe) const {
  if (pe < 0 || pe >= channel_.pe_count() || !is_symmetric(pointer, 1)) return nullptr;
  return on_pe(pointer, pe);
}

char* Job::multicast_pointer(nvshmem_team_t handle, const char* pointer) const {
  const Team* const team = teams_.find(handle);
  return team != nullptr ? multicast_address(team->window(), space_.heap(), pointer, 1) : nullptr;
}

void Job::barrier(nvshmem_team_t team) {
  channel_.agree(teams_.at(team).pes, Topic::kBarrier, [&] { finish_earlier_work(*device_); });
}

void Job::finish() {
  channel_.agree(channel_.world(), Topic::kFinalize, [&] {
    device_->synchronize();
    device_->publish({});
    space_.release_fixed_peers();
  });
}

}  // namespace isomem
