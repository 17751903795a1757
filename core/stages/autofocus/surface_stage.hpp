#pragma once

#include "core/stages/autofocus/search_stage.hpp"

namespace glbeam {

/// Images with the first layer's speed alone, and moves that layer's bottom to the strongest flat echo. What
/// lies below moves with it.
class SurfaceStage : public SearchStage {
 public:
  using SearchStage::SearchStage;

 private:
  void check(const Job& job) const override;
  std::optional<Found> search(const Job& job, const Progress& progress) override;
};

}  // namespace glbeam
