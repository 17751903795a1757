#pragma once

#include "app/ui/workspace.hpp"
#include "core/gl/texture.hpp"

namespace glbeam::ui {

/// The delayed channels above and below the point that the pointer was last on. An echo that is in focus lies
/// level across them.
class DelayedChannelsView {
 public:
  void draw(Workspace& workspace);

 private:
  struct Query {
    std::shared_ptr<const ImageOrigin> origin;
    Vec3 point{0};
    bool weighted = false;
    bool operator==(const Query&) const = default;
  };
  struct Answer {
    Vec3 point{0};
    double reach = 0;  ///< In metres, each way.
    int receivers = 0;
    std::vector<std::complex<float>> values;  ///< [depth][receiver]
  };

  static std::optional<Answer> compute(const Query& query, JobContext& context);
  void fetch(Workspace& workspace);
  void fill_texture(const Answer& answer);
  void draw_plots(const Answer& answer) const;

  std::optional<Vec3> point_;
  int view_ = 0;
  bool weighted_ = false;
  Query asked_;
  std::future<std::optional<Answer>> coming_;
  std::optional<Answer> answer_;
  gl::Texture texture_;
};

}  // namespace glbeam::ui
