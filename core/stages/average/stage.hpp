#pragma once

#include <map>

#include "core/graph/stage.hpp"

namespace glbeam {

/// The coherent mean of a sliding window of frames. The frames of a stream are averaged as they come, so its
/// first means are of fewer.
class AverageStage : public Stage {
 public:
  using Stage::Stage;

  bool configure(const Job& job) override;
  void forget() override { next_frame_.reset(); }
  [[nodiscard]] std::size_t least_bytes() const override;
  void plan(const Request& request) override;
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;

 private:
  /// A ring of the latest images.
  struct Latest {
    explicit Latest(Executor& executor) : buffers(executor) {}

    BufferSet buffers;
    ImageShape shape;
    std::vector<BufferRange> images;
    std::size_t added = 0;
  };

  [[nodiscard]] Request input_request(const Request& request) const;
  Latest& latest_for(const Request& request);
  [[nodiscard]] static Steps mean_steps(const Latest& latest);

  std::size_t length_ = 1;
  std::size_t names_used_ = 0;
  std::map<int, Latest> latest_;           ///< By stream.
  std::optional<std::size_t> next_frame_;  ///< The one after those in the ring, if there is no stream.
};

}  // namespace glbeam
