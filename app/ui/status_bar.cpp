#include "app/ui/status_bar.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/ui/actions.hpp"
#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

std::string speed_text(Workspace& workspace) {
  const ViewerStatus& status = workspace.status;
  if (status.image_seconds.empty()) return {};
  const double milliseconds = status.image_seconds.back() * 1e3;
  std::string time = milliseconds < 1000 ? fmt::format("{:.1f} ms a frame", milliseconds)
                                         : fmt::format("{:.1f} s a frame", milliseconds / 1e3);
  if (const ViewPicture* shown = workspace.active_picture(); shown != nullptr && shown->origin) {
    time = fmt::format("{}  ·  {}", name_of(shown->origin->algorithm), time);
    if (shown->detail && shown->detail_algorithm != shown->origin->algorithm)
      time = fmt::format("zoomed: {}  ·  whole: {}", name_of(shown->detail_algorithm), time);
  }
  const bool running = status.tagged_images || workspace.viewer.playback().playing;
  if (!running || status.images_per_second == 0) return time;
  return fmt::format("{}  ·  {:.1f} frames/s", time, status.images_per_second);
}

void draw_news(Workspace& workspace) {
  const ViewerStatus& status = workspace.status;
  if (status.progress) {
    ImGui::ProgressBar(static_cast<float>(*status.progress), {em(8), 0});
    ImGui::SameLine();
    if (status.in_job) {
      if (ImGui::Button("Cancel")) workspace.viewer.cancel_job();
      ImGui::SameLine();
    }
  }
  ImGui::AlignTextToFramePadding();
  if (!status.activity.empty() && std::chrono::steady_clock::now() >= status.activity_from)
    return text(status.activity + "…", colours::text);
  text(workspace.message.words, workspace.message.is_error ? colours::warning : colours::label);
  tooltip(workspace.message.words);
}

}  // namespace

void draw_status_bar(Workspace& workspace, const std::vector<Panel>& panels) {
  for (const Panel& panel : panels) {
    if (panel.place != Panel::Place::drawer || !panel.applies(workspace)) continue;
    if (toggle_button(panel.title.c_str(), workspace.preferences.drawer == panel.title,
                      fmt::format("Show or hide this panel ({})", panel.key))) {
      toggle_drawer(workspace, panel.title);
    }
    ImGui::SameLine();
  }
  const std::string speed = speed_text(workspace);
  const float room =
      ImGui::GetContentRegionAvail().x - std::max(em(15), ImGui::CalcTextSize(speed.c_str()).x) - em(1.5F);
  ImGui::SameLine(0, em());
  ImGui::BeginChild("news", {std::max(1.F, room), ImGui::GetFrameHeight()}, 0, ImGuiWindowFlags_NoScrollbar);
  draw_news(workspace);
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(speed.c_str()).x);
  ImGui::AlignTextToFramePadding();
  text(speed, colours::label);
  tooltip(
      "The sum that made the picture. Reading, uploading and beamforming the latest frame, with any "
      "compiling, on " +
      workspace.viewer.device().renderer);
}

void draw_playback_bar(Workspace& workspace) {
  Viewer& viewer = workspace.viewer;
  const Viewer::Playback playback = viewer.playback();
  const int last = static_cast<int>(workspace.status.image_count) - 1;
  if (ImGui::Button(playback.playing ? "Pause###play" : "Play###play", {em(4), 0}))
    viewer.play(!playback.playing);
  tooltip("Space");
  for (const int steps : {-1, 1}) {
    ImGui::SameLine();
    if (ImGui::ArrowButton(steps < 0 ? "previous" : "next", steps < 0 ? ImGuiDir_Left : ImGuiDir_Right)) {
      step_image(workspace, steps);
    }
    tooltip(steps < 0 ? "Previous frame (Left)" : "Next frame (Right)");
  }

  int index = std::min(static_cast<int>(playback.playing ? workspace.status.index : playback.index), last);
  const std::string of_last = fmt::format("of 0–{}", last);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-em(11.3F) - ImGui::CalcTextSize(of_last.c_str()).x);
  if (ImGui::SliderInt("##scrub", &index, 0, last, "", ImGuiSliderFlags_NoInput) ||
      ImGui::IsItemActivated()) {
    viewer.seek(index);
  }
  ImGui::SameLine();
  if (double typed = index; number_box("##frame", typed, "", 0, last, em(3.6F)))
    viewer.seek(std::lround(typed));
  tooltip("The frame, counted from 0");
  ImGui::SameLine();
  text(of_last, colours::dim);
  ImGui::SameLine(0, em());
  double& rate = workspace.preferences.playback_rate;
  if (number_box("##rate", rate, "frames/s", WindowPreferences::min_playback_rate,
                 WindowPreferences::max_playback_rate, -FLT_MIN)) {
    viewer.set_playback_rate(rate);
  }
  tooltip("How fast to play at most. No frame is skipped.");
}

}  // namespace glbeam::ui
