#include "app/bench/bench.hpp"

namespace glbeam::bench {

std::vector<Workload> all_workloads() {
  std::vector<Workload> all;
  for (const std::vector<Workload>& more : {
           front_end_workloads(), beamforming_workloads(), research_workloads(), medium_workloads(),
           factorized_workloads(), doppler_workloads(), ulm_workloads(), volume_workloads(), live_workloads(),
           file_workloads(),  // Last, since the disk may have no room.
       }) {
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

}  // namespace glbeam::bench
