#pragma once

#include "core/graph/batch_uploader.hpp"
#include "core/graph/stage.hpp"
#include "core/stages/beamform/plan.hpp"
#include "core/stages/factorized/choice.hpp"
#include "core/stages/front_end/frame_faults.hpp"
#include "core/stages/front_end/plan.hpp"
#include "core/stages/user/channels.hpp"
#include "core/stages/user/faults.hpp"

namespace glbeam {

/// Turns `auto` into the direct sum, and throws an InputError with the reason if the factorized one is asked
/// for.
void require_direct_sum(Job& job, std::string_view reason);

/// The first stage: reads the source's frames in batches, and takes them through the front end and
/// the direct or the factorized sum, or the delayed channels and what takes the place of their sum. Frames
/// that are still on the GPU are not read again.
class BeamformStage : public Stage {
 public:
  /// The last two override the planner's choices, for tests and benchmarks.
  BeamformStage(Executor& executor, Stage* input, std::optional<Kernel> kernel = {},
                std::optional<std::size_t> most_batch_frames = {})
      : Stage(executor, input),
        kernel_(kernel),
        most_batch_frames_(most_batch_frames),
        checker_(executor),
        stage_faults_(executor, channel_stage_faults.buffer) {}

  void adjust(Job& job) override;
  bool configure(const Job& job) override;
  void forget() override;
  [[nodiscard]] ImageShape shape() const override;
  [[nodiscard]] std::size_t least_bytes() const override;
  void plan(const Request& request) override;
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override;

  /// For the latest request.
  [[nodiscard]] const Plan& latest_plan() const { return plan_; }
  /// Null for the direct sum.
  [[nodiscard]] Factorization* factorization() const { return factorization_.get(); }
  /// `end` counts the frames of the source.
  [[nodiscard]] BatchUploader::Series read_ahead(std::size_t end) { return {uploader_, end}; }
  /// Frees its memory until the next request.
  void release();
  /// Checks that are taken from here are not reported.
  [[nodiscard]] FrameChecker& checker() { return checker_; }

 private:
  /// What of a request a plan depends on.
  struct Planned {
    VoxelBox region;
    std::size_t frames = 0;
    std::size_t memory_bytes = 0;
    bool rounded_alike = false;
    bool operator==(const Planned&) const = default;
  };

  [[nodiscard]] PlanRequest plan_request(const Recipe& recipe, const DeviceLimits& limits,
                                         Factorization* factorization = nullptr,
                                         const VoxelBox& region = {}) const;
  bool run_preparation(const Progress& progress);
  void report_on_sum(Report& report);

  std::optional<Kernel> kernel_;
  std::optional<std::size_t> most_batch_frames_;
  Job job_;
  SumChooser chooser_;
  std::shared_ptr<Factorization> factorization_;
  double series_terms_ = 0;                               ///< Summed since the job changed.
  std::optional<std::vector<std::string>> medium_notes_;  ///< Kept, since they take many rays.
  Plan plan_;
  std::optional<Planned> planned_;
  std::size_t prepared_steps_ = 0;  ///< Of the plan's preparation, that have been run.
  /// How many programs had been built by then, since one that is reloaded may change the tables.
  std::size_t builds_ = 0;
  BatchUploader uploader_{executor_, raw_frames.buffer};
  std::optional<Span> uploaded_;  ///< Frames of the source.
  bool has_images_ = false;       ///< Of those, by the present plan.
  FrameChecker checker_;
  FrameFaults faults_;
  std::optional<UserStage> channel_stage_;
  StageFaults stage_faults_;
};

}  // namespace glbeam
