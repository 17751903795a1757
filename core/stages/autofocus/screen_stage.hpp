#pragma once

#include "core/stages/autofocus/search_stage.hpp"

namespace glbeam {

/// Estimates each element's delay from how its delayed channel correlates with its neighbours'.
class ScreenStage : public SearchStage {
 public:
  using SearchStage::SearchStage;

 private:
  void check(const Job& job) const override;
  std::optional<Found> search(const Job& job, const Progress& progress) override;
};

}  // namespace glbeam
