#pragma once

#include <vector>

#include "app/ui/layout.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::ui {

/// The settings that the present source has had, for undo and redo.
class History {
 public:
  struct State {
    Settings settings;
    bool volume = false;  ///< Which layout the displays are of.
    std::array<DisplaySettings, max_views> displays;
    bool operator==(const State&) const = default;
  };

  /// A new step, if it differs from the present one. Those `by_wheel` in a row make one.
  void record(const State& state, bool by_wheel);
  void clear() { states_.clear(); }
  /// The state so many steps later, which becomes the present one; null if there is none.
  const State* move(int steps);

 private:
  std::vector<State> states_;
  std::size_t present_ = 0;
  bool by_wheel_ = false;
  bool moved_ = false;
};

}  // namespace glbeam::ui
