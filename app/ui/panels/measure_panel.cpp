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
  return picture.request.image.difference ? "difference" : picture.request.image.frozen ? "frozen" : "live";
}

ImU32 image_colour(const ViewPicture& picture) {
  return picture.request.image.frozen ? colours::target : colours::measure;
}

/// Of the profile's peak, in mm along the line.
std::optional<glm::dvec2> peak_span(const ViewPicture& picture) {
  if (picture.profile.empty() || picture.profile.front().velocity) return std::nullopt;
  const auto span = render::half_amplitude_span(picture.profile, picture.request.measurements.line->front());
  return span ? std::optional(glm::dvec2((*span)[0], (*span)[1]) * 1e3) : std::nullopt;
}

double peak_db(const ViewPicture& picture) {
  const double black = picture.display.white_level.value_or(0) - picture.display.dynamic_range;
  const double peak = std::ranges::max(picture.profile, {}, &render::Reading::level_db).level_db;
  return std::isfinite(peak) ? peak : black;
}

void draw_region_results(const ViewPicture& picture) {
  if (picture.levels.empty()) return paragraph("A region holds no voxel.", colours::warning);
  if (picture.contrast) {
    form_value("A over B", fmt::format("{:+.1f} dB", picture.contrast->contrast_db));
    form_value("gCNR", fmt::format("{:.3f}", picture.contrast->gcnr));
  }
  for (std::size_t i = 0; i < picture.levels.size(); ++i) {
    const auto& [mean, deviation, voxels] = picture.levels[i];
    form_value(fmt::format("{}, {}", "AB"[i], counted(voxels, "voxel")),
               fmt::format("{:.1f} ± {:.1f} dB", mean, deviation));
    tooltip("The mean power, and the standard deviation of the voxels' levels");
  }
}

void draw_results(Workspace& workspace, const std::vector<const ViewPicture*>& pictures, bool& normalised) {
  const auto& [distances, regions] = workspace.marks;
  if (!distances.empty() || !regions.empty()) {
    if (ImGui::Button("Copy")) copy_measurements(workspace);
    tooltip("Copies the distances, the contrast and the profile as tab-separated text (Ctrl+Shift+C)");
    ImGui::SameLine();
    if (ImGui::Button("Clear")) workspace.marks = {};
    ImGui::SameLine();
    ImGui::Checkbox("Normalise", &normalised);
    tooltip("Draws each profile from its own peak");
  }
  if (distances.empty())
    paragraph("Distance: drag a line in a slice for its length and profile.", colours::dim);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    form_value(fmt::format("Distance {}", i + 1),
               fmt::format("{:.3f} mm", glm::distance(distances[i][0], distances[i][1]) * 1e3));
  }
  ImGui::Separator();
  if (regions.empty()) {
    paragraph("Circles or Rectangles: drag one for its mean and deviation, and two for contrast and gCNR.",
              colours::dim);
  }
  for (const ViewPicture* picture : pictures) {
    if (picture->request.measurements.regions.empty()) continue;
    if (pictures.size() > 1) text(image_name(*picture), image_colour(*picture));
    draw_region_results(*picture);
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

/// With a line at its own -6 dB, which is stronger across the peak.
void plot_levels(Plot& plot, const ViewPicture& picture, double shift_db, bool named) {
  const ImU32 colour = image_colour(picture);
  std::vector<glm::dvec2> points = profile_of(picture);
  for (glm::dvec2& point : points) point.y += shift_db;
  const double half = peak_db(picture) + shift_db - render::decibels_per_octave;
  plot.level(half, colours::faded(colour, 70));
  plot.line(points, colour);
  const std::optional<glm::dvec2> span = peak_span(picture);
  if (span) plot.line(std::array{glm::dvec2(span->x, half), glm::dvec2(span->y, half)}, colours::text);
  plot.legend(fmt::format("{}{}{} at −6 dB", named ? image_name(picture) : "", named ? ": " : "",
                          span ? fmt::format("{:.3f} mm", span->y - span->x) : "no width"),
              colour);
}

void draw_profile(std::vector<const ViewPicture*> pictures, bool normalised) {
  if (pictures.empty() || pictures.front()->profile.empty()) return;
  const ViewPicture& first = *pictures.front();
  const bool velocity = first.profile.front().velocity.has_value();
  std::erase_if(pictures, [&](const ViewPicture* each) {
    return each->profile.empty() || each->profile.front().velocity.has_value() != velocity;
  });
  double top = normalised ? 0 : peak_db(first);
  for (const ViewPicture* picture : pictures) top = std::max(top, normalised ? 0 : peak_db(*picture));
  const render::Ruler levels = velocity
                                   ? render::ColorBar(first.display, first.shape.quantity).ruler
                                   : render::Ruler{"level (dB)", top + 3, top - first.display.dynamic_range};
  const auto& [from, to] = *first.request.measurements.line;
  Plot plot("profile", from_im(ImGui::GetContentRegionAvail()), {"mm", 0, glm::distance(from, to) * 1e3},
            levels);
  plot.grid();
  for (const ViewPicture* picture : pictures) {
    if (velocity) {
      plot.line(profile_of(*picture), image_colour(*picture));
      if (pictures.size() > 1) plot.legend(image_name(*picture), image_colour(*picture));
    } else {
      plot_levels(plot, *picture, normalised ? -peak_db(*picture) : 0, pictures.size() > 1);
    }
  }
  if (const auto at = plot.mouse())
    plot.legend(fmt::format("{:.2f} mm, {:.1f}", at->x, at->y), colours::text);
}

void draw_measure(Workspace& workspace, bool& normalised) {
  const std::vector<const ViewPicture*> pictures = measured_pictures(workspace);
  ImGui::BeginChild("results", {em(17), 0});
  draw_results(workspace, pictures, normalised);
  ImGui::EndChild();
  ImGui::SameLine();
  draw_profile(pictures, normalised);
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
    for (std::size_t i = 0; i < picture->levels.size(); ++i) {
      table += fmt::format("{0}_{1}_mean_db\t{2:.2f}\n{0}_{1}_deviation_db\t{3:.2f}\n", name, "ab"[i],
                           picture -> levels[i].mean_db, picture->levels[i].deviation_db);
    }
    if (const auto span = peak_span(*picture))
      table += fmt::format("{}_width_mm\t{:.4f}\n", name, span->y - span->x);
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
  return {.title = "Measure",
          .place = Panel::Place::drawer,
          .draw = [normalised = false](Workspace& workspace) mutable { draw_measure(workspace, normalised); },
          .key = "M"};
}

}  // namespace glbeam::ui
