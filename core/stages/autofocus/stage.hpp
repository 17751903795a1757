#pragma once

#include "core/graph/stage.hpp"
#include "core/stages/autofocus/search.hpp"

namespace glbeam {

/// Finds the sound speed that focuses the job's first frame best, and hands its input's images on as they
/// are. It reports a FocusCurve.
class AutofocusStage : public Stage {
 public:
  using Stage::Stage;

  void adjust(Job& job) override;
  bool configure(const Job& /*job*/) override { return false; }
  [[nodiscard]] bool is_prepared() const override { return curve_.has_value(); }
  bool prepare(const Request& request, const Progress& progress) override;
  bool run(const Request& request, const Sink& sink, const Progress& progress) override {
    return input_->run(request, sink, progress);
  }
  void report(Report& report) override;

 private:
  Job job_;  ///< Before it was adjusted.
  std::optional<FocusCurve> curve_;
};

}  // namespace glbeam
