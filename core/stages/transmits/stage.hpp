#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

/// An image for each decoded event in place of their sum: all of one frame's, then the next's.
class TransmitsStage : public Stage {
 public:
  using Stage::Stage;

  void adjust(Job& job) override;
  bool configure(const Job& job) override;
  void plan(const Request& request) override;
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;

 private:
  /// Leaves in `recipe` what the request points to.
  [[nodiscard]] Request input_request(const Request& request, std::size_t image, Recipe& recipe) const;

  Recipe recipe_;
  std::vector<int> events_;
};

}  // namespace glbeam
