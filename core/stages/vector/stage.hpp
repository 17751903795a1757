#pragma once

#include "core/stages/doppler/layered_stage.hpp"
#include "core/stages/vector/looks.hpp"

namespace glbeam {

/// Each ensemble's velocity vectors, with their speed, the power of its looks, and its first frame.
class VectorStage : public LayeredStage {
 public:
  using LayeredStage::LayeredStage;
  void report(Report& report) override;

 private:
  void prepare_layers() override;
  [[nodiscard]] int layer_count() const override { return 2 + looks_.sees_x + looks_.sees_y; }
  [[nodiscard]] std::vector<BufferSpec> own_buffers() const override;
  [[nodiscard]] std::vector<Field> fields() const override;
  bool compute(std::size_t first_frame, const Progress& progress) override;
  [[nodiscard]] Steps reading_steps(std::size_t look) const;
  [[nodiscard]] Steps solving_steps() const;

  Looks looks_;
};

}  // namespace glbeam
