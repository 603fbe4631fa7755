// All that a PE has once it has a device: the second stage of start-up.
#pragma once

#include "host/heap.hpp"
#include "host/lent_buffers.hpp"
#include "host/team/table.hpp"
#include "host/when.hpp"

namespace isomem {

class Job {
 public:
  // Collective over all PEs; it uses the calling thread's device.
  Job(ControlChannel& channel, const Settings& settings);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] const TeamCapacity& capacity() const { return capacity_; }
  [[nodiscard]] ControlChannel& channel() const { return channel_; }
  [[nodiscard]] platform::Device& device() const { return *device_; }
  [[nodiscard]] LentBuffers& lent_buffers() { return lent_buffers_; }
  [[nodiscard]] TeamTable& teams() { return teams_; }

  // Gives the teams multicast for whatever the heap gains.
  char* allocate(Heap::Request request);
  void release(const char* pointer) { heap_.release(pointer); }

  [[nodiscard]] bool is_symmetric(const void* pointer, std::size_t bytes) const;
  [[nodiscard]] std::ptrdiff_t offset_of(const char* pointer) const {
    return pointer - space_.heap();
  }

  // Null if there is no such address.
  [[nodiscard]] char* peer_pointer(const char* pointer, int pe) const;
  [[nodiscard]] char* multicast_pointer(nvshmem_team_t handle, const char* pointer) const;

  void submit(When when, const platform::Launch& launch) const;

  // A word that the host's operations have their kernel's result stored in.
  [[nodiscard]] std::uint64_t& result() const { return notices().result; }

  void barrier(nvshmem_team_t team);

  // Collective over all PEs. Afterwards no kernel of any PE uses the job.
  void finish();

  // Ends the process if a kernel has reported a fault, or asked for a global exit.
  void end_on_fault() const;

 private:
  // The host memory through which kernels and the host tell each other things.
  struct Notices {
    Fault fault;
    std::uint64_t exited_pes;
    std::uint64_t result;
  };

  [[nodiscard]] Notices& notices() const { return *reinterpret_cast<Notices*>(notices_.get()); }
  void publish();

  ControlChannel& channel_;
  std::unique_ptr<platform::Device> device_;
  Topology topology_;
  TeamCapacity capacity_;
  SymmetricSpace space_;
  Heap heap_;
  LentBuffers lent_buffers_;
  TeamTable teams_;
  Owned<char> notices_;
};

}  // namespace isomem
