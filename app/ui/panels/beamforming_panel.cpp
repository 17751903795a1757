#include "app/ui/actions.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam::ui {
namespace {

void draw_beamforming(Workspace& workspace) {
  SettingsForm form(workspace);
  if (workspace.status.spec.is_demo()) {
    form.row("transmits", transmit_counts(workspace));
  } else {
    form.row("transmits", 1, workspace.status.transmits_available);
  }
  form.rows({"decode", "sound_speed", "f_number", "interpolation", "beamformer", "algorithm"});
  if (workspace.status.resolved.beamform.algorithm == Algorithm::factorized &&
      !uses_ensembles(workspace.status.resolved)) {
    for (const std::string& note : workspace.status.report.notes) paragraph(note, colours::warning);
  }
  form.skip({"x", "y", "z"});
  if (fold("Region")) form.rows({"x", "y", "z"});
  if (!fold("Aperture, filter and corrections")) return;
  if (!has_hercules_weight(workspace.status.source->acquisition().groups)) form.skip({"hercules_weight"});
  // Only a settings file or an option gives these; once set, they stay so that they can be reset.
  const BeamformSettings settings = workspace.settings().beamform;
  if (settings.basis.empty()) form.skip({"basis"});
  if (settings.filter_taps.empty()) form.skip({"filter_taps"});
  if (settings.filter_taps.empty() && settings.filter_shift == 0) form.skip({"filter_shift"});
  form.remaining_rows(BeamformSettings::title);
}

}  // namespace

Panel beamforming_panel() {
  return {.title = "Beamforming", .draw = draw_beamforming, .shown = [](Workspace& workspace) {
            return workspace.status.source != nullptr;
          }};
}

}  // namespace glbeam::ui
