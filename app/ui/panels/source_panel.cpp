#include <fmt/core.h>

#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/viewer/source_loader.hpp"

namespace glbeam::ui {
namespace {

void draw_source(Workspace& workspace) {
  const Source& source = *workspace.status.source;
  const Acquisition& acquisition = source.acquisition();
  const RawLayout& raw = acquisition.raw;
  paragraph(source_name(workspace.status.spec), colours::text);
  for (const std::string& warning : acquisition.warnings) paragraph(warning, colours::warning);
  for (const std::string& note : acquisition.notes) paragraph(note, colours::warning);
  form_value("Scheme", acquisition.scheme +
                           std::array{"", " (A1S2)", " (A2)"}.at(static_cast<std::size_t>(raw.contrast)));
  form_value("Traces", counted(raw.channels, "channel") + " × " + counted(raw.events, "event"));
  form_value("Samples",
             fmt::format("{}, {}{}", raw.samples, raw.complex ? "complex " : "", name_of(raw.kind)));
  form_value("Sampling", fmt::format("{:.5g} MHz", acquisition.sampling.rate / 1e6));
  form_value("Pulse", fmt::format("{:.5g} MHz{}", acquisition.pulse.center_frequency / 1e6,
                                  acquisition.pulse.chirp ? ", chirp" : ""));
  if (acquisition.pulse.is_harmonic())
    form_value("Sent at", fmt::format("{:.5g} MHz", acquisition.pulse.transmit_frequency.value_or(0) / 1e6));
  if (const double mixing = acquisition.sampling.mixing_frequency; mixing != 0) {
    form_value("Demodulated at", fmt::format("{:.5g} MHz", mixing / 1e6));
  }
  form_value(
      "Recorded",
      fmt::format("{} × {}{}", source.frame_count(), bytes_text(raw.frame_bytes()),
                  acquisition.frame_rate ? fmt::format(" at {:.5g} Hz", *acquisition.frame_rate) : ""));
  if (workspace.status.spec.live) return;
  SettingsForm form(workspace);
  if (acquisition.acquisitions_in_file > 1 || workspace.settings().source.acquisition)
    form.count_row("acquisition", 0, static_cast<int>(acquisition.acquisitions_in_file) - 1);
  form.skip({"acquisition"});
  form.remaining_rows(SourceSettings::heading);
}

std::string count_of_notes(Workspace& workspace) {
  const std::size_t notes = workspace.status.source->acquisition().notes.size();
  return notes == 0 ? "" : counted(notes, "note");
}

}  // namespace

Panel source_panel() {
  return {.title = "Source",
          .place = Panel::Place::sidebar_folded,
          .draw = draw_source,
          .shown = [](Workspace& workspace) { return workspace.status.source != nullptr; },
          .remark = count_of_notes};
}

}  // namespace glbeam::ui
