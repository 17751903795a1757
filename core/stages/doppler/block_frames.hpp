#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

/// Gives the frames of one block as those of a whole grid. It keeps an ensemble of the real grid if there is
/// room, since beamforming each block by itself would repeat the front end.
class BlockFrames : public Stage {
 public:
  using Stage::Stage;

  bool configure(const Job& job) override;
  void forget() override { kept_first_.reset(); }
  [[nodiscard]] ImageShape shape() const override;
  [[nodiscard]] std::size_t least_bytes() const override { return keeps_ ? 0 : input_->least_bytes(); }
  void plan(const Request& request) override;
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;

  /// Before the blocks of an ensemble. Gives the memory that is left for them; nothing if cancelled.
  std::optional<std::size_t> load(std::size_t first_frame, std::size_t memory_bytes,
                                  const Progress& progress);
  void choose(const VoxelBox& block) { block_ = block; }
  [[nodiscard]] bool keeps() const { return keeps_; }

 private:
  [[nodiscard]] Request within_grid(Request request) const;

  Grid grid_;
  std::size_t frames_ = 0;
  std::size_t part_frames_ = 1;  ///< In each buffer.
  VoxelBox block_;
  bool keeps_ = false;
  std::optional<std::size_t> kept_first_;
};

}  // namespace glbeam
