#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

/// A stage that finds settings from the job's first frame, and hands its input's images on as they are.
class SearchStage : public Stage {
 public:
  using Stage::Stage;

  void adjust(Job& job) final;
  bool configure(const Job& /*job*/) final { return false; }
  [[nodiscard]] bool is_prepared() const final { return found_.has_value(); }
  bool prepare(const Request& request, const Progress& progress) final;
  bool run(const Request& request, const Sink& sink, const Progress& progress) final {
    return input_->run(request, sink, progress);
  }
  void report(Report& report) final;

 protected:
  struct Found {
    BeamformSettings settings;
    Report report;
  };

  /// Throws an InputError if the job does not suit the search.
  virtual void check(const Job& /*job*/) const {}
  /// Nothing if cancelled.
  virtual std::optional<Found> search(const Job& job, const Progress& progress) = 0;

  /// Hands the first frame's plain sum by `recipe` to `use`. False if cancelled.
  bool try_recipe(const Recipe& recipe, const std::function<void(const Field&)>& use,
                  const Progress& progress);
  /// The mean fourth power of that sum.
  std::optional<double> sharpness_by(const Recipe& recipe, const Progress& progress);

 private:
  Job job_;  ///< Before it was adjusted.
  std::size_t memory_bytes_ = 0;
  std::optional<Found> found_;
};

}  // namespace glbeam
