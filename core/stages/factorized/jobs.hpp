// The tables that the shaders of the factorized sum work from.
#pragma once

#include <algorithm>

#include "core/stages/beamform/records.hpp"
#include "core/stages/factorized/parts.hpp"

namespace glbeam::factorized {

/// What one dispatch does.
template <class Job>
struct Jobs {
  void add(Job job, std::size_t invocations, int lanes, double its_seconds) {
    job.first_group = groups;
    jobs.push_back(job);
    groups += static_cast<int>(divide_up<std::size_t>(invocations, lanes));
    seconds += its_seconds;
  }

  /// A GPU starts workgroups in order, and would wait for long ones at the end.
  void put_longest_first(int Job::*length) {
    std::vector<std::pair<Job, int>> sized;
    for (std::size_t i = 0; i < jobs.size(); ++i)
      sized.emplace_back(jobs[i],
                         (i + 1 < jobs.size() ? jobs[i + 1].first_group : groups) - jobs[i].first_group);
    std::ranges::stable_sort(sized, std::greater(), [&](const auto& each) { return each.first.*length; });
    jobs.clear();
    groups = 0;
    for (const auto& [job, its_groups] : sized) add(job, its_groups, 1, 0);
  }

  std::vector<Job> jobs;
  int groups = 0;
  double seconds = 0;
};

struct BatchJobs {
  Jobs<DelayJob> delays;
  /// Each level reads what the one before it wrote, and the first the packed traces.
  std::vector<Jobs<MergeJob>> merges;
  /// From the packed traces, and from the windows of the last merges. There are several, where one would pass
  /// the limit on loops.
  std::vector<Jobs<FinishJob>> unmerged_finishes;
  std::vector<Jobs<FinishJob>> finishes;

  // What they write.
  std::size_t delay_count = 0;
  std::vector<std::size_t> level_samples;
  std::size_t last_samples = trace_margin;
};

/// Makes those for one group.
class JobBuilder {
 public:
  struct Placing {
    std::size_t first_sample = 0;   ///< Of the group's packed traces in the first frame.
    std::size_t frame_samples = 0;  ///< From there to the next frame's.
    bool is_first = true;           ///< Of the sums into the image.
    bool is_last = true;
  };

  /// Adds the group's records, and the rows of its merges' weights.
  JobBuilder(const PlanRequest& request, const Design& design, const MergeShader& merge,
             const FinishShader& finish, const Placing& placing, Records& records, Graph& graph);

  [[nodiscard]] BatchJobs jobs_of(const std::vector<Part>& batch) const;

 private:
  /// The real or virtual elements that some windows have.
  struct Elements {
    glm::ivec3 counts{1};
    int first_transmit = 0;
    int first_receiver = 0;
    int first_weight = 0;  ///< Of the merge that made them.
  };
  /// One part's windows at one level.
  struct Windows {
    Elements elements;
    const Merge* merge = nullptr;  ///< Null for the packed traces.
    VoxelBox boxes;
    int length = 0;
    double middle = 0;     ///< The sample where the delay is 0.
    glm::ivec3 places{0};  ///< Where the first box starts, then the strides of a box and of a frame.

    [[nodiscard]] glm::ivec3 strides() const;
  };

  Elements add_elements(const Aperture& aperture, Records& records) const;
  /// For the merge from `input` to `own`, or without one for the last pass over `own`. Gives the first entry.
  static int add_delays(const Part& part, const Windows& own, const Windows* input, BatchJobs& jobs);
  Windows add_merge(const Part& part, const Windows& input, std::size_t level, BatchJobs& jobs) const;
  void add_finish(const Part& part, const Windows& input, BatchJobs& jobs) const;
  [[nodiscard]] glm::ivec3 terms_within_loop_limit(glm::ivec3 counts) const;

  const PlanRequest& request_;
  const Design& design_;
  MergeShader merge_;
  FinishShader finish_;
  Placing placing_;
  Elements real_;
  std::map<const Merge*, Elements> virtual_;
};

/// Appends a row of half floats or floats to a table, padded to whole loads.
void append_row(std::span<const double> row, bool halves, std::vector<glm::uvec4>& table);

inline const BufferRange merge_weights{"weights of merges"};

}  // namespace glbeam::factorized
