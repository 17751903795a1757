#include "app/ui/export.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "core/io/settings_file.hpp"
#include "core/io/write/formats.hpp"
#include "core/model/error.hpp"
#include "core/model/recipe.hpp"
#include "core/pipeline/capture.hpp"
#include "core/pipeline/picture_files.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/view_geometry.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/sector.hpp"
#include "core/stages/doppler/recipe.hpp"

namespace glbeam::ui {
namespace {

/// Nobody can see a tenth of a micrometre or a hundredth of a dB, and the command is easier to read without.
void round_for_people(Settings& settings) {
  const auto round_to = [](double& value, double parts) { value = round_to_parts(value, parts); };
  DisplaySettings& display = settings.display;
  for (double* length : {&display.pan_right, &display.pan_down}) round_to(*length, 1e7);
  for (auto* length : {&display.slice_x, &display.slice_y, &display.slice_z, &display.velocity_range}) {
    if (*length) round_to(**length, 1e7);
  }
  for (auto* marks : {&display.distance_marks, &display.region_marks, &display.rectangle_marks}) {
    for (double& length : *marks) round_to(length, 1e7);
  }
  for (double* number : {&display.zoom, &display.camera_azimuth, &display.camera_elevation})
    round_to(*number, 1e3);
  for (auto* level : {&display.white_level, &display.flow_level}) {
    if (*level) round_to(**level, 100);
  }
}

Axis rounded_axis(const Axis& axis) {
  return {round_to_parts(axis.first, 1e9), round_to_parts(axis.last, 1e9), axis.count};
}

/// A zoomed region becomes the grid. A tilted one cannot, since options only give grids along the axes, and a
/// sector stays one.
Settings settings_of(const ViewPicture& picture) {
  Settings settings = picture.origin ? picture.origin->settings : Settings{};
  if (picture.origin) {
    settings.source.frames = picture.origin->frames;
    settings.beamform.algorithm = picture.origin->algorithm;
  }
  DisplaySettings& display = settings.display = picture.display;
  DisplaySettings fitted = display;
  fit(fitted);
  if (const auto axes =
          picture.detail && !asks_for_sector(settings.beamform) ? picture.detail->axes() : std::nullopt) {
    settings.beamform.algorithm = picture.detail_algorithm;
    settings.beamform.basis.clear();
    settings.beamform.x = rounded_axis((*axes)[0]);
    settings.beamform.y = rounded_axis((*axes)[1]);
    settings.beamform.z = rounded_axis((*axes)[2]);
    display = fitted;
    display.slice_x = display.slice_y = display.slice_z = std::nullopt;
  } else if (fitted != display && !display.width && !display.height && !display.print_width &&
             !display.print_height) {
    display.width = std::max(picture.request.size.x, 16);
    display.height = std::max(picture.request.size.y, 16);
  }
  round_for_people(settings);
  return settings;
}

std::string export_job(JobContext& context, const ViewPicture& picture, const std::filesystem::path& file) {
  Settings settings = settings_of(picture);
  const io::ImageFormat& format = io::image_format_of(file);
  if (picture.origin) {
    if (format.is_movie) settings.source.frames = picture.origin->series();
    const CaptureRequest request{.source = picture.origin->source, .settings = settings, .outputs = {file}};
    const CaptureResult result = capture(context.pipeline, request, context.progress);
    if (result.written.empty()) return "The export was cancelled";
    const std::string first = "Wrote " + result.written.front().string();
    return result.written.size() == 1 ? first
                                      : fmt::format("{} and the rest of its {}, {} pictures in all", first,
                                                    settings.beamform.per_transmit ? "transmits" : "ensemble",
                                                    result.written.size());
  }
  render::Renderer* renderer = context.image(picture.request.image);
  if (renderer == nullptr || !format.is_picture() || format.is_movie) {
    throw InputError("this image cannot be computed again, so it can only be exported as a picture");
  }
  io::PendingFile output(file);
  write_figure(output, render::draw_figure(*renderer, display_for(file, settings.display)), settings.display);
  output.commit();
  return "Wrote " + file.string();
}

/// Whether a plane holds all of its cut through the region.
bool lies_within(const Region& region, const Grid& plane) {
  const render::GridFrame frame(plane);
  const auto [least, most] = bounds(plane);
  const Vec3 reach = region.half_widths.value_or(Vec3(region.radius));
  const Vec3 foot = glm::clamp(region.centre, least, most);
  return frame.contains(region.centre - reach) && frame.contains(region.centre + reach) &&
         region.holds(foot - region.centre);
}

/// The marks that the window draws on the picture.
void add_marks(const Workspace& workspace, const ViewPicture& picture, DisplaySettings& display) {
  if (render::projection_of(picture.shape.grid, display) == render::Projection::curve) return;
  Marks marks = workspace.marks;
  if (picture.detail && !std::ranges::all_of(marks.regions, [&](const Region& region) {
        return lies_within(region, *picture.detail);
      }))
    marks.regions.clear();
  marks.store_in(display);
  for (const ViewPicture& view : workspace.status.views) {
    if (view.request.image == picture.request.image && display.mark_targets == 0)
      display.mark_targets = std::min(static_cast<int>(view.targets.size()), 1000);
  }
}

/// What the active view shows, without its texture, which the viewer may want back.
std::optional<ViewPicture> picture_to_export(Workspace& workspace) {
  const ViewPicture* shown = workspace.active_picture();
  if (shown == nullptr) {
    workspace.show_error("The active view shows nothing yet");
    return std::nullopt;
  }
  ViewPicture picture = *shown;
  picture.texture.reset();
  add_marks(workspace, picture, picture.display);
  return picture;
}

}  // namespace

void export_view(Workspace& workspace) {
  const auto picture = picture_to_export(workspace);
  if (!picture) return;
  const auto chosen = [&workspace, picture = *picture](const FileDialog::Paths& files) {
    workspace.tell_when_done(workspace.viewer.post(
        "Exporting",
        [picture, file = files.front()](JobContext& context) { return export_job(context, picture, file); }));
  };
  workspace.attempt([&] {
    workspace.dialog.save("Export as " + io::extensions_of(io::image_formats()),
                          path_to_save(workspace, ".png"), chosen);
  });
}

void copy_capture_command(Workspace& workspace) {
  const auto picture = picture_to_export(workspace);
  if (!picture) return;
  if (!picture->origin) return workspace.show_error("No command can compute this image again");
  const SourceSpec& spec = picture->origin->spec;
  if (spec.live) return workspace.show_error("No command can read live frames; freeze and save them first");
  if (!spec.description.empty()) return workspace.show_error("No command can read a preview; save it first");
  const std::string output = suggested_path(workspace, ".png").filename().string();
  const std::string command = capture_command(spec, settings_of(*picture), output);
  ImGui::SetClipboardText(command.c_str());
  const bool other_demo = spec.is_demo() && spec.demo_size != simulate::DemoSize::small;
  workspace.tell((other_demo ? "Copied; it runs a smaller version of this demo: " : "Copied: ") + command);
}

void save_settings(Workspace& workspace) {
  const auto chosen = [&workspace](const FileDialog::Paths& files) {
    Settings settings = workspace.settings();
    const Settings shown = workspace.resolved_settings();
    settings.display = shown.display;
    workspace.marks.store_in(settings.display);
    settings.beamform.algorithm = shown.beamform.algorithm;
    settings = settled(settings, shown.beamform);
    if (const auto& source = workspace.status.source) {
      settings =
          resolved_settings(source->acquisition(), settings, select_frames(settings, source->frame_count()));
    }
    io::write_settings(files.front(), settings);
    workspace.tell("Wrote " + files.front().string());
  };
  workspace.attempt(
      [&] { workspace.dialog.save("Save settings", path_to_save(workspace, "-settings.toml"), chosen); });
}

void load_settings(Workspace& workspace) {
  const auto chosen = [&workspace](const FileDialog::Paths& files) {
    workspace.load_settings(files.front());
  };
  workspace.attempt([&] {
    workspace.dialog.open("Load settings", suggested_path(workspace, "-settings.toml"), false, chosen);
  });
}

std::filesystem::path path_to_save(const Workspace& workspace, std::string_view ending) {
  if (!workspace.status.spec.description.empty())
    throw InputError("This is a preview; save the description first");
  return suggested_path(workspace, ending);
}

std::filesystem::path suggested_path(const Workspace& workspace, std::string_view ending) {
  const SourceSpec& spec = workspace.status.spec;
  std::filesystem::path path = spec.files.empty() ? std::filesystem::path(spec.demo) : spec.files.front();
  if (path.empty()) path = "glbeam";
  return std::filesystem::absolute(path).replace_extension() += ending;
}

}  // namespace glbeam::ui
