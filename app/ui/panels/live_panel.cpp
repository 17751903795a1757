#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "app/ui/desktop.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/live/server.hpp"

namespace glbeam::ui {
namespace {

bool fraction_slider(const std::string& label, float& value) {
  form_label(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  return ImGui::SliderFloat(("##" + label).c_str(), &value, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
}

bool choose_acquisition_kind(live::ControlValues& values) {
  std::vector<std::uint32_t> kinds;
  std::vector<std::string_view> names;
  for (std::uint32_t kind = 0; kind < BeamformerAcquisitionKind_Count; ++kind) {
    if ((values.acquisition_kind_enabled_flags >> kind & 1) == 0) continue;
    kinds.push_back(kind);
    names.push_back(kind == BeamformerAcquisitionKind_ULM ? "ULM"
                                                          : scheme_name(static_cast<RowColumnScheme>(kind)));
  }
  if (kinds.size() < 2) return false;
  std::size_t chosen = std::ranges::find(kinds, values.acquisition_kind) - kinds.begin();
  form_label("Acquisition");
  if (!choice("##kind", chosen, names, -FLT_MIN)) return false;
  values.acquisition_kind = kinds[chosen];
  return true;
}

bool choose_plane_offsets(live::ControlValues& values) {
  static constexpr std::array labels{"XZ plane offset", "YZ plane offset", "XY plane offset", "Other offset"};
  bool changed = false;
  for (std::size_t tag = 0; tag < labels.size(); ++tag) {
    form_label(labels[tag], "Along the normal of the plane with this tag. Drag, or double-click to type.");
    float millimetres = values.image_plane_offsets[tag] * 1e3F;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!ImGui::DragFloat(fmt::format("##offset{}", tag).c_str(), &millimetres, 0.1F, -1000, 1000, "%.1f mm",
                          ImGuiSliderFlags_AlwaysClamp)) {
      continue;
    }
    values.image_plane_offsets[tag] = millimetres / 1e3F;
    changed = true;
  }
  return changed;
}

void draw_scanner_controls(live::Controls& controls) {
  live::ControlValues values = controls.read();
  if (values.active == 0) return;
  const auto relay_if = [&](bool changed, BeamformerLiveFeedbackFlags flag) {
    if (changed) controls.relay(flag, values);
  };
  relay_if(ImGui::Button("Stop imaging", {-FLT_MIN, 0}), BeamformerLiveFeedbackFlags_StopImaging);
  relay_if(fraction_slider("Transmit power", values.transmit_power),
           BeamformerLiveFeedbackFlags_TransmitPower);
  int point = 0;
  for (float& gain : values.tgc_control_points) {
    relay_if(fraction_slider(fmt::format("TGC {}", ++point), gain),
             BeamformerLiveFeedbackFlags_TGCControlPoints);
  }
  relay_if(choose_plane_offsets(values), BeamformerLiveFeedbackFlags_ImagePlaneOffsets);
  relay_if(choose_acquisition_kind(values), BeamformerLiveFeedbackFlags_AcquisitionKind);
  if (values.save_enabled == 0) return;
  form_label("Scanner's files", "The scanner's program does this saving.");
  const bool saving = values.save_active != 0;
  values.save_active = saving ? 0 : 1;
  relay_if(toggle_button(saving ? "Saving###save" : "Save###save", saving,
                         "Asks the scanner to save, or to stop saving."),
           BeamformerLiveFeedbackFlags_SaveData);
  ImGui::SameLine();
  if (const auto tag = text_box("##tag", live::name_tag(values), -FLT_MIN, "name tag")) {
    live::set_name_tag(values, *tag);
    controls.relay(BeamformerLiveFeedbackFlags_SaveNameTag, values);
  }
}

void draw_recording(Workspace& workspace, live::Recorder& recorder, const std::string& extension) {
  const live::RecordingStatus status = recorder.status();
  if (toggle_button(status.on ? "Stop recording###record" : "Record…###record", status.on,
                    "Writes the incoming raw frames to a recording.")) {
    if (status.on) {
      recorder.stop();
    } else {
      workspace.attempt([&] {
        workspace.dialog.save("Record", "live" + extension,
                              [&](const FileDialog::Paths& chosen) { recorder.start(chosen.at(0)); });
      });
    }
  }
  if (status.on || status.frames > 0) {
    ImGui::SameLine();
    text(fmt::format("{} frames, {}", status.frames, bytes_text(status.bytes)), colours::label);
    std::string files;
    for (const auto& file : status.files) files += file.string() + "\n";
    tooltip(files);
  }
  if (!status.error.empty()) paragraph("The recording stopped: " + status.error, colours::warning);
}

/// The frames that Freeze kept; null if no view shows them.
std::shared_ptr<const live::Clip> frozen_clip(const Workspace& workspace) {
  for (const ViewPicture& picture : workspace.status.views) {
    if (picture.request.image.frozen && picture.origin)
      return std::dynamic_pointer_cast<const live::Clip>(picture.origin->source);
  }
  return nullptr;
}

void draw_frozen_frames(Workspace& workspace) {
  const std::shared_ptr<const live::Clip> clip = frozen_clip(workspace);
  if (!clip) return;
  const std::string frames = counted(static_cast<int>(clip->frame_count()), "frozen frame");
  if (ImGui::Button(fmt::format("Save {}…###frozen", frames).c_str(), {-FLT_MIN, 0})) {
    const auto chosen = [&workspace, clip](const FileDialog::Paths& files) {
      workspace.tell_when_done(std::async(std::launch::async, [clip, file = files.at(0)] {
        live::save_clip(*clip, file);
        Desktop::wake();
        return "Wrote " + file.string();
      }));
    };
    workspace.attempt([&] {
      workspace.dialog.save("Save the frozen frames", "frozen" + live::recording_extension(*clip->setup()),
                            chosen);
    });
  }
  tooltip("Writes them as a recording, while the scanner runs on.");
}

void draw_live(Workspace& workspace) {
  live::Server& server = *workspace.server;
  const live::ServerStatus status = server.status();
  draw_recording(workspace, server.recorder(), status.recording_extension);
  form_value("Server",
             fmt::format("{}, {}", server.name(), status.clients > 0 ? "connected" : "waiting for a client"));
  form_value("Frames", status.frames > 0 ? fmt::format("{}, {}", status.frames, status.scheme) : "none yet");
  draw_scanner_controls(server.controls());
  // Last, so that they move no control from under the mouse.
  draw_frozen_frames(workspace);
  if (!status.fault.empty()) paragraph(status.fault, colours::warning);
}

}  // namespace

Panel live_panel() {
  return {.title = "Live", .draw = draw_live, .shown = [](Workspace& workspace) {
            return workspace.server != nullptr;
          }};
}

}  // namespace glbeam::ui
