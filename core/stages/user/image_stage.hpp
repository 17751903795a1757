#pragma once

#include "core/stages/user/faults.hpp"

namespace glbeam {

/// A user's stage on the image. It asks its input for the region with its reach round it.
class ImageStage : public Stage {
 public:
  /// `index` counts the job's user stages.
  ImageStage(Executor& executor, Stage* input, std::size_t index)
      : Stage(executor, input), index_(index), faults_(executor, fmt::format("faults of stage {}", index)) {}

  bool configure(const Job& job) override;
  void forget() override { faults_.forget(); }
  [[nodiscard]] ImageShape shape() const override;
  [[nodiscard]] std::size_t least_bytes() const override { return input_->least_bytes() + shape().bytes(); }
  void plan(const Request& request) override { input_->plan(input_request(request)); }
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override { faults_.report(stage(), report); }

 private:
  [[nodiscard]] const UserStage& stage() const { return job_.settings.stages.at(index_); }
  [[nodiscard]] BufferRange output() const { return {fmt::format("output of stage {}", index_)}; }
  [[nodiscard]] Request input_request(const Request& request) const;
  [[nodiscard]] Steps steps(const BufferRange& input, const VoxelBox& from, const VoxelBox& to);

  std::size_t index_;
  Job job_;
  StageFaults faults_;
};

}  // namespace glbeam
