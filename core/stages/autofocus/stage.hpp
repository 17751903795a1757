#pragma once

#include "core/stages/autofocus/search.hpp"
#include "core/stages/autofocus/search_stage.hpp"

namespace glbeam {

/// Finds the sound speed, or that of one layer, that focuses best. It reports a FocusCurve.
class AutofocusStage : public SearchStage {
 public:
  using SearchStage::SearchStage;

 private:
  void check(const Job& job) const override;
  std::optional<Found> search(const Job& job, const Progress& progress) override;
};

}  // namespace glbeam
