#pragma once

#include <future>

#include "core/stages/doppler/ensemble.hpp"
#include "core/stages/doppler/singular_values.hpp"
#include "core/stages/user/faults.hpp"

namespace glbeam {

/// Removes the clutter from each ensemble, and gives its frames, its power, its velocity or what a user's
/// stage makes of it. It keeps the singular vectors, so another cut-off, filter or mode beamforms nothing. It
/// gives only whole grids, and reports SingularValues under the SVD filter.
class DopplerStage : public Stage {
 public:
  using Stage::Stage;

  /// The rounding of half floats would bury the blood.
  void adjust(Job& job) override { job.recipe.precision = Precision::full; }
  bool configure(const Job& job) override;
  void forget() override;
  [[nodiscard]] ImageShape shape() const override { return fields().front().shape; }
  void plan(const Request& request) override {
    input_->plan(Ensemble::frames_request(ensemble_plan(request)));
  }
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override;

  [[nodiscard]] std::vector<Field> fields() const;

 private:
  /// One image, or some filtered frames of one ensemble.
  struct Wanted {
    std::size_t first_frame = 0;
    std::size_t frame = 0;  ///< For filtered frames, the first within the ensemble.
    Batch batch;
    /// Of the ensemble that comes next. Its eigenproblem is posed while this one's is solved.
    std::optional<std::size_t> next_first_frame;
    bool cutoff_may_change = false;
  };
  /// Being solved, on a thread of its own.
  struct Eigenproblem {
    std::size_t first_frame = 0;
    std::future<ClutterBasis> basis;
  };
  /// Filtered frames in host memory.
  struct Downloaded {
    std::size_t first_frame = 0;
    std::size_t frame = 0;
    std::vector<std::vector<std::byte>> images;
  };

  [[nodiscard]] std::size_t image_stride() const;
  /// 0 if images come one by one.
  [[nodiscard]] std::size_t batch_bytes(const Request& request) const;
  EnsemblePlan ensemble_plan(const Request& request);
  bool compute(const Wanted& wanted, const Progress& progress);
  std::optional<Eigenproblem> pose(std::size_t first_frame, bool cutoff_may_change, const Progress& progress);
  bool find_singular_basis(const Wanted& wanted, const Progress& progress);
  bool filter_frames(const Wanted& wanted, const Progress& progress);
  bool download_frames(const Wanted& wanted, const Progress& progress);

  Job job_;
  DopplerRecipe recipe_;
  std::vector<UserStage> user_stage_;  ///< At most one.
  StageFaults user_faults_{executor_, "faults of the ensemble's stage"};
  std::optional<std::size_t> least_input_bytes_;
  std::unique_ptr<Ensemble> ensemble_;
  std::optional<Clutter> clutter_;  ///< Of the recipe and, for the SVD, of `singular_`.
  SingularValues reported_;
  ClutterBasis singular_;
  std::optional<std::size_t> singular_first_frame_;
  std::optional<Eigenproblem> next_;
  Downloaded downloaded_;
};

}  // namespace glbeam
