// Searches that a button starts. Each is a job, since its region need not be the image's.
#pragma once

#include "app/ui/workspace.hpp"
#include "core/graph/stage.hpp"

namespace glbeam::ui {

class Search {
 public:
  enum class Kind { sound_speed, surface, element_delays };

  struct Result {
    BeamformSettings found;
    Report report;
  };

  explicit Search(Kind kind) : kind_(kind) {}

  /// A button that starts it, over the first region that the user drew, or else what the active view shows.
  void button(Workspace& workspace, const char* label);

  /// Once, when it has ended, unless it was cancelled or another source is open by then. A failure is
  /// reported.
  std::optional<Result> take(Workspace& workspace);

  /// Puts what was found into the settings.
  void adopt(Workspace& workspace, const Result& result) const;

 private:
  Kind kind_;
  std::future<std::optional<Result>> running_;
  std::size_t source_ = 0;
};

}  // namespace glbeam::ui
