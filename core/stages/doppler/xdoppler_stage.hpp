#pragma once

#include "core/stages/doppler/layered_stage.hpp"

namespace glbeam {

/// The two halves of a row-column sequence: what the columns heard, and what the rows heard. Throws an
/// InputError for any other.
std::array<Recipe, 2> orientations_of(const Recipe& recipe);

/// The size of the correlation between their filtered volumes, whose side lobes lie in crossing planes.
class XDopplerStage : public LayeredStage {
 public:
  using LayeredStage::LayeredStage;

 private:
  void prepare_layers() override { orientations_of(job_.recipe); }
  [[nodiscard]] int layer_count() const override { return 2; }
  [[nodiscard]] std::vector<Field> fields() const override {
    return {{{job_.recipe.grid, Quantity::power, "power"}, power_image}};
  }
  bool compute(std::size_t first_frame, const Progress& progress) override;
};

}  // namespace glbeam
