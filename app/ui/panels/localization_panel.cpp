#include <fmt/core.h>

#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/widgets.hpp"
#include "core/stages/ulm/stage.hpp"

namespace glbeam::ui {
namespace {

void draw_localization(Workspace& workspace) {
  SettingsForm form(workspace);
  form.remaining_rows(UlmSettings::heading);
  const auto* contents = workspace.status.report.find<MapContents>();
  if (contents == nullptr) return;
  if (contents->frames == 0) {
    ImGui::TextWrapped("Waiting for a whole ensemble");
  } else {
    ImGui::TextWrapped(
        "%s", fmt::format("{} tracks from {} points in {} frames. The last threshold was {:.1f} dB.",
                          contents->tracks, contents->points, contents->frames, contents->threshold_db)
                  .c_str());
  }
  if (!workspace.status.spec.live) return;
  if (ImGui::Button("Start again")) workspace.viewer.restart_map();
  tooltip("Empties the map, as after the probe has moved.");
}

}  // namespace

Panel localization_panel() {
  // It stays while something is set, so that this can be reset.
  return {.title = "Localization", .draw = draw_localization, .shown = [](Workspace& workspace) {
            const Settings& settings = workspace.settings();
            return settings.doppler.mode == Mode::ulm || settings.ulm != UlmSettings{};
          }};
}

}  // namespace glbeam::ui
