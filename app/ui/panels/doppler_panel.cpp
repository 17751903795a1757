#include <fmt/core.h>

#include <algorithm>

#include "app/ui/panels.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "core/stages/doppler/stage.hpp"

namespace glbeam::ui {
namespace {

/// Dragging in the graph sets the cut-off too.
void plot_singular_values(Workspace& workspace) {
  const auto* found = workspace.status.report.find<SingularValues>();
  if (found == nullptr || found->values.empty() || found->values.front() == 0) return;
  const std::vector<double>& values = found->values;
  const DopplerSettings settings = workspace.settings().doppler;
  std::vector<glm::dvec2> points;
  for (const double value : values) {
    points.emplace_back(static_cast<double>(points.size()) + 0.5,
                        20 * std::log10(std::max(value / values.front(), 1e-5)));
  }
  const auto count = static_cast<double>(values.size());
  const double lowest_db = points.back().y - 5;
  Plot plot("##singular values", {ImGui::GetContentRegionAvail().x, em(10)}, {"component", 0, count},
            {"dB", 5, lowest_db});
  plot.grid();
  const auto shade = [&](double from, double to) {
    ImGui::GetWindowDrawList()->AddRectFilled(im(plot.screen({from, 5})), im(plot.screen({to, lowest_db})),
                                              colours::faded(colours::warning, 70));
  };
  shade(0, found->cutoffs.back());
  if (settings.clutter_upper_cutoff) shade(std::min<double>(*settings.clutter_upper_cutoff, count), count);
  plot.line(points, colours::accent);
  plot.legend("singular values", colours::accent);
  plot.legend("removed", colours::warning);
  if (const auto mouse = plot.mouse(); mouse && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    workspace.set("auto_cutoff", "false");
    workspace.set("clutter_cutoff",
                  fmt::format("{:.0f}", std::clamp(std::round(mouse->x), 0.0, count - 1) + 0.0));
  }
}

void draw_doppler(Workspace& workspace) {
  const DopplerSettings settings = workspace.settings().doppler;
  const DopplerSettings& resolved = workspace.status.resolved.doppler;
  const auto frames =
      static_cast<double>(std::min<std::size_t>(workspace.status.source->frame_count(), max_ensemble));
  const int ensemble = resolved.ensemble.value_or(2);

  // A row that has no effect stays while it is set, so that it can be reset.
  SettingsForm form(workspace);
  form.rows({"mode", "clutter_filter"});
  const ClutterFilter filter = chosen_clutter_filter(settings);
  const bool is_svd = filter == ClutterFilter::svd;
  const bool has_components = is_svd || filter == ClutterFilter::polynomial;
  if ((has_components && !(is_svd && settings.auto_cutoff)) || settings.clutter_cutoff)
    form.row("clutter_cutoff", 0, ensemble - 1);
  if (is_svd) plot_singular_values(workspace);
  if (filter == ClutterFilter::butterworth || settings.clutter_frequency || settings.clutter_order)
    form.rows({"clutter_frequency", "clutter_order"});
  if (settings.mode == Mode::vector || settings.vector_smoothing) form.rows({"vector_smoothing"});
  if (uses_ensembles(workspace.settings()) || settings.ensemble || settings.ensemble_step) {
    form.row("ensemble", 2, std::max(frames, 3.0));
    form.row("ensemble_step", 1, ensemble);
  }
  if (settings.mode == Mode::velocity || settings.mode == Mode::vector || settings.mode == Mode::ulm ||
      settings.clutter_frequency || settings.frame_rate)
    form.rows({"frame_rate"});
  if ((has_components || settings.auto_cutoff || settings.clutter_upper_cutoff || settings.clutter_block) &&
      fold("Automatic and upper cut-off, blocks")) {
    form.rows({"auto_cutoff"});
    form.row("clutter_upper_cutoff", 1, ensemble);
    form.rows({"clutter_block"});
  }
  for (const std::string& note : workspace.status.report.notes) paragraph(note, colours::warning);
}

}  // namespace

Panel doppler_panel() {
  return {.title = "Doppler", .draw = draw_doppler, .shown = [](Workspace& workspace) {
            const auto& source = workspace.status.source;
            return source && (source->frame_count() > 1 || workspace.settings().doppler != DopplerSettings{});
          }};
}

}  // namespace glbeam::ui
