#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

/// A user's stage on the image. It asks its input for the region with its reach round it.
class ImageStage : public Stage {
 public:
  /// `index` counts the job's user stages.
  ImageStage(Executor& executor, Stage* input, std::size_t index) : Stage(executor, input), index_(index) {}

  bool configure(const Job& job) override;
  void forget() override { is_checking_ = false; }
  [[nodiscard]] ImageShape shape() const override;
  [[nodiscard]] std::size_t least_bytes() const override { return input_->least_bytes() + shape().bytes(); }
  void plan(const Request& request) override { input_->plan(input_request(request)); }
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override;

 private:
  [[nodiscard]] const UserStage& stage() const { return job_.settings.stages.at(index_); }
  [[nodiscard]] BufferRange buffer(std::string_view role) const;
  [[nodiscard]] Request input_request(const Request& request) const;
  [[nodiscard]] Steps steps(const BufferRange& input, const VoxelBox& from, const VoxelBox& to) const;

  std::size_t index_;
  Job job_;
  bool is_checking_ = false;  ///< Whether the mark for reading beyond the reach has been cleared.
};

}  // namespace glbeam
