#include <fmt/core.h>

#include <algorithm>

#include "app/ui/panels.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/stages/autofocus/search.hpp"

namespace glbeam::ui {
namespace {

/// The part of `grid` that holds a circle or sphere.
Grid grid_around(Grid grid, const render::Region& region) {
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] == 1) continue;
    Vec3& edge = grid.edges[index];
    const double middle = glm::dot(region.centre - grid.origin, edge) / glm::dot(edge, edge);
    const double reach = region.radius / glm::length(edge);
    const double first = std::clamp(middle - reach, 0.0, 0.99);
    const double part = std::clamp(middle + reach, first + 0.01, 1.0) - first;
    grid.origin += edge * first;
    edge *= part;
    grid.counts[index] = 2 + static_cast<int>(part * grid.counts[index]);
  }
  return grid;
}

/// A job, since the region need not be the image's. It gives nothing if it is cancelled.
std::future<std::optional<FocusCurve>> post_autofocus(Workspace& workspace, const ViewPicture& picture) {
  const std::vector<render::Region>& regions = workspace.marks.regions;
  const std::optional<Grid> region =
      regions.empty() ? picture.detail : grid_around(picture.shape.grid, regions.front());
  return workspace.viewer.post("Autofocus", [origin = picture.origin, region](JobContext& context) {
    const Settings settings{.source = {.frames = origin->frames},
                            .beamform = origin->settings.beamform,
                            .autofocus = true,
                            .stages = stages_on(StagePlace::traces, origin->settings.stages)};
    context.pipeline.configure(origin->source, settings, region);
    if (!context.pipeline.prepare(context.progress)) return std::optional<FocusCurve>();
    return std::optional(*context.pipeline.report().find<FocusCurve>());
  });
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
    if (is_ready(search_)) workspace.attempt([&] { adopt(workspace, search_.get()); });
    if (std::exchange(source_, workspace.status.sources_opened) != source_) curve_.reset();

    const ViewPicture* picture = workspace.active_picture();
    ImGui::BeginDisabled(search_.valid() || picture == nullptr || !picture->origin);
    const bool pressed = ImGui::Button("Find sound speed");
    ImGui::EndDisabled();
    tooltip("Focuses the first region that you drew, or else what the active view shows.");
    if (pressed && picture != nullptr) search_ = post_autofocus(workspace, *picture);

    const FocusCurve* curve = workspace.status.report.find<FocusCurve>();
    if (curve == nullptr && curve_) curve = &*curve_;
    if (curve == nullptr) return;
    ImGui::SameLine();
    text(curve->optimum ? fmt::format("{:.1f} m/s{}", *curve->optimum, curve->is_broad ? ", broad" : "")
                        : "No clear optimum",
         curve->optimum && !curve->is_broad ? colours::text : colours::warning);
    plot_focus_curve(*curve, workspace.status.resolved.beamform.sound_speed.value_or(0));
  }

 private:
  void adopt(Workspace& workspace, std::optional<FocusCurve> curve) {
    if (!curve || source_ != workspace.status.sources_opened) return;
    if (curve->optimum) workspace.set("sound_speed", fmt::format("{}", *curve->optimum));
    curve_ = std::move(curve);
  }

  std::future<std::optional<FocusCurve>> search_;
  std::optional<FocusCurve> curve_;
  std::size_t source_ = 0;
};

}  // namespace

Panel autofocus_panel() {
  return {
      .title = "Autofocus",
      .draw = [panel = std::make_shared<AutofocusPanel>()](Workspace& workspace) { panel->draw(workspace); },
      .shown = [](Workspace& workspace) { return workspace.status.source != nullptr; }};
}

}  // namespace glbeam::ui
