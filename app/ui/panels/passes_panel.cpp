#include <fmt/core.h>

#include <algorithm>

#include "app/ui/panels.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

std::string baked_text(const ShaderVariant& variant) {
  std::string words;
  for (const ShaderVariant::Baked& baked : variant.baked) {
    words += fmt::format("{}{}={}", words.empty() ? "" : "  ", baked.name,
                         baked.label.empty() ? std::to_string(baked.value) : std::string(baked.label));
  }
  return words;
}

/// The time, over a bar for its share of the whole.
void time_cell(double seconds, double total) {
  ImGui::TableNextColumn();
  const glm::vec2 corner = from_im(ImGui::GetCursorScreenPos());
  const float share = total > 0 ? static_cast<float>(seconds / total) : 0;
  ImGui::GetWindowDrawList()->AddRectFilled(
      im(corner), im(corner + glm::vec2(ImGui::GetContentRegionAvail().x * share, em())),
      ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  text(fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 0.01 ? 3 : 1));
}

/// The baked values, which are many, are shown for the pass that is `chosen`.
void draw_pass_table(const std::vector<PassTime>& passes, std::size_t& chosen) {
  if (passes.empty() || !ImGui::BeginTable("passes", 4, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX))
    return;
  for (const char* heading : {"Pass", "Time", "Shader", "Workgroup"}) ImGui::TableSetupColumn(heading);
  ImGui::TableHeadersRow();
  const std::size_t shown = std::min(chosen, passes.size() - 1);
  double total = 0;
  for (const PassTime& time : passes) total += time.seconds;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const ShaderVariant& variant = passes[i].shader;
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable(passes[i].name.c_str(), i == shown, ImGuiSelectableFlags_SpanAllColumns))
      chosen = i;
    ImGui::PopID();
    time_cell(passes[i].seconds, total);
    ImGui::TableNextColumn();
    // A user's stage ends with the user's own file.
    const std::filesystem::path file = variant.appended.empty() ? variant.file : variant.appended.back().file;
    text(file.filename().string(), colours::label);
    tooltip(file.string());
    ImGui::TableNextColumn();
    text(fmt::format("{} × {} × {}", variant.workgroup.x, variant.workgroup.y, variant.workgroup.z),
         colours::label);
  }
  ImGui::TableNextColumn();
  text("all");
  time_cell(total, 0);
  ImGui::EndTable();
  const ShaderVariant& variant = passes[shown].shader;
  paragraph(fmt::format("{}, with {} of shared memory:  {}", passes[shown].name,
                        bytes_text(variant.shared_bytes), baked_text(variant)),
            colours::label);
}

void draw_history(const std::deque<double>& seconds) {
  if (seconds.empty()) return;
  // The first image of new work includes compiling, and would flatten the rest.
  std::vector<double> sorted(seconds.begin(), seconds.end());
  std::sort(sorted.begin(), sorted.end());
  const double top = 1.4 * sorted[(sorted.size() - 1) * 9 / 10];
  const double per_second = top < 1 ? 1e3 : 1;
  const double span = std::max<double>(static_cast<double>(seconds.size()), 30);
  Plot plot("history", from_im(ImGui::GetContentRegionAvail()), {"frames", -span, 0},
            {top < 1 ? "time (ms)" : "time (s)", top * per_second, 0});
  plot.grid();
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const double x = -static_cast<double>(seconds.size() - i);
    ImGui::GetWindowDrawList()->AddRectFilled(im(plot.screen({x, seconds[i] * per_second})),
                                              im(plot.screen({x + 0.8, 0})),
                                              ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  }
  plot.legend(fmt::format("median {:.1f} ms", sorted[sorted.size() / 2] * 1e3), colours::text);
}

void draw_passes(Workspace& workspace, std::size_t& chosen) {
  ImGui::BeginChild("table", {ImGui::GetContentRegionAvail().x * 0.66F, 0});
  draw_pass_table(workspace.status.passes, chosen);
  paragraph(workspace.viewer.device().renderer + ", OpenGL " + workspace.viewer.device().version,
            colours::dim);
  ImGui::EndChild();
  ImGui::SameLine();
  draw_history(workspace.status.image_seconds);
}

}  // namespace

Panel passes_panel() {
  return {.title = "Passes",
          .place = Panel::Place::drawer,
          .draw = [chosen = SIZE_MAX](Workspace& workspace) mutable { draw_passes(workspace, chosen); },
          .key = "P"};
}

}  // namespace glbeam::ui
