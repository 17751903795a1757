#include <fmt/core.h>

#include <algorithm>

#include "app/ui/actions.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

/// The active view's picture, and that of the view that it is compared with.
std::vector<const ViewPicture*> measured_pictures(Workspace& workspace) {
  std::vector<const ViewPicture*> pictures{workspace.active_picture()};
  if (const auto other = workspace.compared_view()) pictures.push_back(workspace.picture(*other));
  std::erase(pictures, nullptr);
  return pictures;
}

std::string_view image_name(const ViewPicture& picture) {
  return picture.request.image.frozen ? "frozen" : "live";
}

ImU32 image_colour(const ViewPicture& picture) {
  return picture.request.image.frozen ? colours::target : colours::measure;
}

void draw_results(Workspace& workspace, const std::vector<const ViewPicture*>& pictures) {
  const auto& [distances, regions] = workspace.marks;
  if (!distances.empty() || !regions.empty()) {
    if (ImGui::Button("Copy")) copy_measurements(workspace);
    tooltip("Copies the distances, the contrast and the profile as tab-separated text (Ctrl+Shift+C)");
    ImGui::SameLine();
    if (ImGui::Button("Clear")) workspace.marks = {};
  }
  if (distances.empty())
    paragraph("Distance: drag a line in a slice for its length and profile.", colours::dim);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    form_value(fmt::format("Distance {}", i + 1),
               fmt::format("{:.3f} mm", glm::distance(distances[i][0], distances[i][1]) * 1e3));
  }
  ImGui::Separator();
  if (regions.size() < 2)
    paragraph("Regions: drag two circles, each from its centre, for contrast and gCNR.", colours::dim);
  for (const ViewPicture* picture : pictures) {
    if (!picture->request.measurements.regions) continue;
    if (pictures.size() > 1) text(image_name(*picture), image_colour(*picture));
    if (!picture->contrast) {
      paragraph("A region holds no voxel.", colours::warning);
      continue;
    }
    form_value("A over B", fmt::format("{:+.1f} dB", picture->contrast->contrast_db));
    form_value("gCNR", fmt::format("{:.3f}", picture->contrast->gcnr));
    form_value("Voxels",
               fmt::format("{} and {}", picture->contrast->voxels[0], picture->contrast->voxels[1]));
  }
}

/// Distance from the line's start in mm, and level in dB or velocity in mm/s; NaN where that is masked.
std::vector<glm::dvec2> profile_of(const ViewPicture& picture) {
  std::vector<glm::dvec2> points;
  for (const render::Reading& reading : picture.profile) {
    points.emplace_back(glm::distance(picture.request.measurements.line->front(), reading.position) * 1e3,
                        !reading.is_flowing ? NAN
                        : reading.velocity  ? *reading.velocity * 1e3
                                            : reading.level_db);
  }
  return points;
}

void draw_profile(const std::vector<const ViewPicture*>& pictures) {
  if (pictures.empty() || pictures.front()->profile.empty()) return;
  const ViewPicture& first = *pictures.front();
  double peak = first.display.white_level.value_or(0) - first.display.dynamic_range;
  for (const ViewPicture* picture : pictures) {
    for (const render::Reading& reading : picture->profile) peak = std::max(peak, reading.level_db);
  }
  const bool velocity = first.profile.front().velocity.has_value();
  const render::Ruler levels =
      velocity ? render::ColorBar(first.display, first.shape.quantity).ruler
               : render::Ruler{"level (dB)", peak + 3, peak - first.display.dynamic_range};
  const auto& [from, to] = *first.request.measurements.line;
  Plot plot("profile", from_im(ImGui::GetContentRegionAvail()), {"mm", 0, glm::distance(from, to) * 1e3},
            levels);
  plot.grid();
  if (!velocity) plot.level(peak - 6, colours::dim);
  for (const ViewPicture* picture : pictures) {
    if (picture->profile.empty() || picture->profile.front().velocity.has_value() != velocity) continue;
    plot.line(profile_of(*picture), image_colour(*picture));
    if (pictures.size() > 1) plot.legend(image_name(*picture), image_colour(*picture));
  }
  if (!velocity) draw_tag(plot.screen({0, peak - 6}), {0, 0.5F}, "peak − 6 dB", colours::label);
  if (const auto at = plot.mouse())
    plot.legend(fmt::format("{:.2f} mm, {:.1f}", at->x, at->y), colours::text);
}

void draw_measure(Workspace& workspace) {
  const std::vector<const ViewPicture*> pictures = measured_pictures(workspace);
  ImGui::BeginChild("results", {em(17), 0});
  draw_results(workspace, pictures);
  ImGui::EndChild();
  ImGui::SameLine();
  draw_profile(pictures);
}

}  // namespace

void copy_measurements(Workspace& workspace) {
  std::string table;
  for (const auto& [from, to] : workspace.marks.distances) {
    table += fmt::format("distance_mm\t{:.4f}\n", glm::distance(from, to) * 1e3);
  }
  for (const ViewPicture* picture : measured_pictures(workspace)) {
    const std::string_view name = image_name(*picture);
    if (picture->contrast) {
      table += fmt::format("{0}_contrast_db\t{1:.2f}\n{0}_gcnr\t{2:.4f}\n", name,
                           picture->contrast->contrast_db, picture->contrast->gcnr);
    }
    if (picture->profile.empty()) continue;
    table += fmt::format("along_mm\t{}_{}\n", name,
                         picture->profile.front().velocity ? "velocity_mm_per_s" : "level_db");
    for (const glm::dvec2 point : profile_of(*picture)) {
      if (!std::isnan(point.y)) table += fmt::format("{:.4f}\t{:.2f}\n", point.x, point.y);
    }
  }
  if (table.empty()) return workspace.show_error("Nothing has been measured");
  ImGui::SetClipboardText(table.c_str());
  workspace.tell("Copied the measurements");
}

Panel measure_panel() {
  return {.title = "Measure", .place = Panel::Place::drawer, .draw = draw_measure, .key = "M"};
}

}  // namespace glbeam::ui
