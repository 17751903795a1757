#pragma once

#include <array>
#include <vector>

#include "core/viewer/views.hpp"

namespace glbeam::ui {

struct ViewState {
  DisplaySettings display;
  ImageChoice image;
  bool own_levels = false;  ///< Levels and colours are otherwise shared with the other views.
  bool spinning = false;
  bool all_tags = false;  ///< Shows a scanner's newest image of each tag, together in 3-D.
};

inline constexpr int max_views = 4;

/// Up to four views, parted by one upright and one level bar.
struct Layout {
  static Layout for_volumes();

  /// Indices into `views`.
  [[nodiscard]] std::vector<int> visible() const;
  void set_count(int views_wanted);

  /// Hands what the views have in common on from `from`: the slices' place always, levels and colours unless
  /// either has its own, and the framing between a frozen view and its live twin.
  void share(const ViewState& from);

  /// Shares these settings. If they choose a view, the one that suits them best takes them and becomes
  /// active.
  void adopt(const DisplaySettings& display);

  /// Shows the frozen image in a view like the active one.
  void show_frozen_twin();

  /// Swaps the live and the frozen image between the active view and its twin, which is added if need be.
  void flip();
  /// Shows the difference between those in a view like the active one, or takes that view away.
  void toggle_difference();

  /// Whether a view takes the levels that live and frozen images share.
  [[nodiscard]] bool compares(int view) const;
  /// One of the visible views that have the same image and levels does.
  [[nodiscard]] bool has_colour_bar(int view) const;

  /// Forgets what only suited the last source.
  void start_afresh();

  std::array<ViewState, max_views> views;
  int count = 1;
  int active = 0;
  bool maximised = false;
  glm::vec2 split{0.5F};
};

/// Back to zoom 1, with the image in the middle.
void fit(DisplaySettings& display);

}  // namespace glbeam::ui
