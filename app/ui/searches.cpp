#include "app/ui/searches.hpp"

#include <algorithm>

#include "app/ui/widgets.hpp"
#include "core/pipeline/pipeline.hpp"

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

Settings searching(Settings settings, Search::Kind kind) {
  settings.autofocus = kind == Search::Kind::sound_speed;
  settings.beamform.find_surface = kind == Search::Kind::surface;
  settings.beamform.estimate_delays = kind == Search::Kind::element_delays;
  return settings;
}

}  // namespace

void Search::button(Workspace& workspace, const char* label) {
  const ViewPicture* picture = workspace.active_picture();
  ImGui::BeginDisabled(running_.valid() || picture == nullptr || !picture->origin);
  const bool pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  if (!pressed || picture == nullptr) return;
  const std::vector<render::Region>& regions = workspace.marks.regions;
  const std::optional<Grid> region =
      regions.empty() ? picture->detail : grid_around(picture->shape.grid, regions.front());
  source_ = workspace.status.sources_opened;
  const auto work = [origin = picture->origin, region, kind = kind_](JobContext& context) {
    Settings settings{.source = {.frames = origin->frames},
                      .beamform = origin->settings.beamform,
                      .stages = stages_on(StagePlace::traces, origin->settings.stages)};
    settings.beamform.average = 1;
    context.pipeline.configure(origin->source, searching(settings, kind), region);
    if (!context.pipeline.prepare(context.progress)) return std::optional<Result>();
    return std::optional(Result{context.pipeline.resolved_settings().beamform, context.pipeline.report()});
  };
  running_ = workspace.viewer.post(kind_ == Kind::sound_speed ? "Autofocus" : "Searching", work);
}

std::optional<Search::Result> Search::take(Workspace& workspace) {
  std::optional<Result> result;
  if (is_ready(running_)) workspace.attempt([&] { result = running_.get(); });
  return source_ == workspace.status.sources_opened ? result : std::nullopt;
}

void Search::adopt(Workspace& workspace, const Result& result) const {
  // Any that the settings ask for end too, or they would overrule this one.
  const Settings before = settled(workspace.settings(), workspace.status.resolved.beamform);
  workspace.set_settings(settled(searching(before, kind_), result.found));
}

}  // namespace glbeam::ui
