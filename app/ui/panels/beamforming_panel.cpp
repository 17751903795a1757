#include "app/ui/actions.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/model/recipe.hpp"
#include "core/schemes/sector.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam::ui {
namespace {

void draw_adaptive_rows(SettingsForm& form, Beamformer beamformer) {
  if (beamformer == Beamformer::mv) form.rows({"subarray", "diagonal_loading"});
  if (averages_depths(beamformer)) form.rows({"depth_averaging"});
  if (beamformer == Beamformer::slsc) form.rows({"max_lag"});
  if (beamformer == Beamformer::gcf) form.rows({"gcf_cutoff"});
  form.skip({"subarray", "diagonal_loading", "depth_averaging", "max_lag", "gcf_cutoff"});
}

/// A box and a sector cannot both be given, so choosing one forgets the other.
void forget_other_region(Workspace& workspace) {
  Settings settings = workspace.settings();
  BeamformSettings& own = settings.beamform;
  if (own.sector == true) {
    own.x = own.y = own.z = std::nullopt;
    own.basis.clear();
  } else {
    own.sector.reset();
    own.azimuth = own.elevation = own.distance = std::nullopt;
    own.apex_x = own.apex_y = own.apex_z = std::nullopt;
  }
  workspace.set_settings(settings);
}

void draw_region_rows(Workspace& workspace, SettingsForm& form) {
  const BeamformSettings before = workspace.settings().beamform;
  const bool sector = asks_for_sector(before);
  form.rows({"sector"});
  if (workspace.settings().beamform.sector != before.sector) forget_other_region(workspace);
  // Settings that have both show both, so that they can be mended.
  if (!sector || before.x || before.y || before.z) form.rows({"x", "y", "z"});
  if (sector) form.rows({"azimuth", "elevation", "distance", "apex_x", "apex_y", "apex_z"});
}

void draw_beamforming(Workspace& workspace) {
  SettingsForm form(workspace);
  if (workspace.status.spec.is_demo()) {
    form.row("transmits", transmit_counts(workspace));
  } else {
    form.count_row("transmits", 1, std::max(workspace.status.transmits_available, 1));
  }
  form.rows({"decode", "sound_speed", "f_number", "interpolation", "beamformer", "algorithm"});
  const BeamformSettings settings = workspace.settings().beamform;
  draw_adaptive_rows(form, settings.beamformer.value_or(
                               workspace.status.resolved.beamform.beamformer.value_or(Beamformer::das)));
  if (workspace.status.resolved.beamform.algorithm == Algorithm::factorized &&
      !uses_ensembles(workspace.status.resolved)) {
    for (const std::string& note : workspace.status.report.notes) paragraph(note, colours::warning);
  }
  form.skip({"x", "y", "z", "sector", "azimuth", "elevation", "distance", "apex_x", "apex_y", "apex_z"});
  if (fold("Region")) draw_region_rows(workspace, form);
  if (!fold("Aperture, filter and corrections")) return;
  if (!has_hercules_weight(workspace.status.source->acquisition().groups)) form.skip({"hercules_weight"});
  // Only a settings file or an option gives these; once set, they stay so that they can be reset.
  if (settings.receiver_weights.empty()) form.skip({"receiver_weights"});
  if (settings.transmit_weights.empty()) form.skip({"transmit_weights"});
  if (settings.trace_weights.empty()) form.skip({"trace_weights"});
  if (settings.basis.empty()) form.skip({"basis"});
  if (settings.filter_taps.empty()) form.skip({"filter_taps"});
  if (settings.filter_taps.empty() && settings.filter_shift == 0) form.skip({"filter_shift"});
  form.skip(
      {"medium", "path", "refract_lens", "element_delays", "estimate_delays", "find_surface", "focus_layer"});
  form.remaining_rows(BeamformSettings::heading);
}

}  // namespace

Panel beamforming_panel() {
  return {.title = "Beamforming", .draw = draw_beamforming, .shown = [](Workspace& workspace) {
            return workspace.status.source != nullptr;
          }};
}

}  // namespace glbeam::ui
