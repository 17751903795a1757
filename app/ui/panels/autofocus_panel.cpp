#include <fmt/core.h>

#include <algorithm>

#include "app/ui/panels.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/searches.hpp"
#include "app/ui/theme.hpp"
#include "core/stages/autofocus/search.hpp"

namespace glbeam::ui {
namespace {

/// The one that the curve is of.
double searched_speed(const BeamformSettings& settings, const FocusCurve& curve) {
  const bool has_layers = settings.medium && !settings.medium->layers.empty();
  return has_layers ? curve.optimum.value_or(0) : settings.sound_speed.value_or(0);
}

void plot_focus_curve(const FocusCurve& curve, double sound_speed) {
  std::vector<glm::dvec2> points;
  double lowest_db = -3;
  for (const auto& [speed, level_db] : curve.points) {
    points.emplace_back(speed, level_db);
    lowest_db = std::min(lowest_db, level_db);
  }
  const render::Ruler levels{"dB", -0.1 * lowest_db, 1.1 * lowest_db};
  Plot plot("##focus curve", {ImGui::GetContentRegionAvail().x, em(10)},
            {"m/s", points.front().x, points.back().x}, levels);
  plot.grid();
  plot.line(std::array{glm::dvec2(sound_speed, levels.first), glm::dvec2(sound_speed, levels.last)},
            colours::measure);
  plot.line(points, colours::accent);
  plot.legend("sharpness", colours::accent);
}

class AutofocusPanel {
 public:
  void draw(Workspace& workspace) {
    if (std::exchange(source_, workspace.status.sources_opened) != source_) curve_.reset();
    if (const std::optional<Search::Result> result = search_.take(workspace)) {
      curve_ = *result->report.find<FocusCurve>();
      if (curve_->optimum) search_.adopt(workspace, *result);
    }
    search_.button(workspace, "Find sound speed");
    tooltip("Focuses the first region that you drew, or else what the active view shows.");

    const FocusCurve* curve = workspace.status.report.find<FocusCurve>();
    if (curve == nullptr && curve_) curve = &*curve_;
    if (curve == nullptr) return;
    ImGui::SameLine();
    text(curve->optimum ? fmt::format("{:.1f} m/s{}", *curve->optimum, curve->is_broad ? ", broad" : "")
                        : "No clear optimum",
         curve->optimum && !curve->is_broad ? colours::text : colours::warning);
    plot_focus_curve(*curve, searched_speed(workspace.status.resolved.beamform, *curve));
  }

 private:
  Search search_{Search::Kind::sound_speed};
  std::optional<FocusCurve> curve_;
  std::size_t source_ = 0;
};

}  // namespace

Panel autofocus_panel() {
  return {
      .title = "Autofocus",
      .place = Panel::Place::sidebar_folded,
      .draw = [panel = std::make_shared<AutofocusPanel>()](Workspace& workspace) { panel->draw(workspace); },
      .shown = [](Workspace& workspace) { return workspace.status.source != nullptr; }};
}

}  // namespace glbeam::ui
