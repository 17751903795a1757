#pragma once

#include "core/stages/doppler/block_frames.hpp"
#include "core/stages/doppler/blocks.hpp"
#include "core/stages/doppler/stage.hpp"

namespace glbeam {

/// A DopplerStage for each of some overlapping blocks in turn, so that each has its own singular vectors.
/// Their images are blended.
class BlockDopplerStage : public Stage {
 public:
  using Stage::Stage;

  void adjust(Job& job) override { block_stage_.adjust(job); }
  bool configure(const Job& job) override;
  void forget() override;
  [[nodiscard]] ImageShape shape() const override { return fields_of(0).front().shape; }
  void plan(const Request& request) override { spare_bytes(request); }
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override;

 private:
  void choose(const VoxelBox& block);
  /// Of one of an ensemble's images.
  [[nodiscard]] std::vector<Field> fields_of(std::size_t image) const;
  [[nodiscard]] Graph own_buffers() const;
  std::size_t spare_bytes(const Request& request) const;
  [[nodiscard]] Steps blend(const Batch& batch, const Blocks::Block& block) const;
  bool compute(std::size_t ensemble, const Request& request, const Progress& progress);

  BlockFrames frames_{executor_, input_};
  DopplerStage block_stage_{executor_, &frames_};
  Job job_;
  Job block_job_;
  DopplerRecipe recipe_;
  Blocks blocks_;
  std::optional<std::size_t> done_;  ///< The ensemble that the buffers hold.
  std::vector<int> cutoffs_;
  std::vector<std::string> warnings_;
};

}  // namespace glbeam
