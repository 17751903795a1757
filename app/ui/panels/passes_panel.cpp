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

void draw_pass_table(const std::vector<PassTime>& passes) {
  if (!ImGui::BeginTable("passes", 3, ImGuiTableFlags_RowBg)) return;
  ImGui::TableSetupColumn("Pass", ImGuiTableColumnFlags_WidthFixed, em(7));
  ImGui::TableSetupColumn("Time", ImGuiTableColumnFlags_WidthFixed, em(6));
  ImGui::TableSetupColumn("Variant, workgroup and baked values", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableHeadersRow();
  double total = 0;
  for (const PassTime& time : passes) total += time.seconds;
  for (const auto& [pass, seconds] : passes) {
    ImGui::TableNextColumn();
    paragraph(pass.name, colours::text);
    time_cell(seconds, total);
    ImGui::TableNextColumn();
    const ShaderVariant& variant = pass.variant;
    const std::string shared =
        variant.shared_bytes > 0 ? ", " + bytes_text(variant.shared_bytes) + " shared" : "";
    paragraph(fmt::format("{}, {} × {} × {}{}", variant.file, variant.workgroup.x, variant.workgroup.y,
                          variant.workgroup.z, shared),
              colours::label);
    paragraph(baked_text(variant), colours::dim);
  }
  ImGui::TableNextColumn();
  text("all");
  time_cell(total, 0);
  ImGui::EndTable();
}

void draw_history(const std::deque<double>& seconds) {
  if (seconds.empty()) return;
  // The first image of new work includes compiling, and would flatten the rest.
  std::vector<double> sorted(seconds.begin(), seconds.end());
  std::sort(sorted.begin(), sorted.end());
  const double top = 1.4e3 * sorted[sorted.size() * 9 / 10];
  const double span = std::max<double>(static_cast<double>(seconds.size()), 30);
  Plot plot("history", from_im(ImGui::GetContentRegionAvail()), {"frames", -span, 0}, {"time (ms)", top, 0});
  plot.grid();
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const double x = -static_cast<double>(seconds.size() - i);
    ImGui::GetWindowDrawList()->AddRectFilled(im(plot.screen({x, seconds[i] * 1e3})),
                                              im(plot.screen({x + 0.8, 0})),
                                              ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  }
  plot.legend(fmt::format("median {:.1f} ms", sorted[sorted.size() / 2] * 1e3), colours::text);
}

void draw_passes(Workspace& workspace) {
  ImGui::BeginChild("table", {ImGui::GetContentRegionAvail().x * 0.66F, 0});
  draw_pass_table(workspace.status.passes);
  paragraph(workspace.runner.device().renderer + ", OpenGL " + workspace.runner.device().version,
            colours::dim);
  ImGui::EndChild();
  ImGui::SameLine();
  draw_history(workspace.status.image_seconds);
}

}  // namespace

Panel passes_panel() {
  return {.title = "Passes", .place = Panel::Place::drawer, .draw = draw_passes, .key = "P"};
}

}  // namespace glbeam::ui
