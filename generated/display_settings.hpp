// Generated from meta/display_settings.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

enum class View { slice, planes, mip, volume };
constexpr std::array<std::string_view, 4> enum_names(View) { return {"slice", "planes", "mip", "volume"}; }

enum class SlicePlane { xz, yz, xy };
constexpr std::array<std::string_view, 3> enum_names(SlicePlane) { return {"xz", "yz", "xy"}; }

enum class Compression { log, linear };
constexpr std::array<std::string_view, 2> enum_names(Compression) { return {"log", "linear"}; }

enum class Colormap { gray, sepia, ember, ocean, viridis, magma, inferno, plasma, cividis };
constexpr std::array<std::string_view, 9> enum_names(Colormap) { return {"gray", "sepia", "ember", "ocean", "viridis", "magma", "inferno", "plasma", "cividis"}; }

enum class Background { dark, white };
constexpr std::array<std::string_view, 2> enum_names(Background) { return {"dark", "white"}; }

struct DisplaySettings {
  static constexpr std::string_view heading = "Display";
  std::optional<double> white_level;
  double dynamic_range = 50 * 1;
  double gain = 0 * 1;
  double depth_gain = 0 * 1;
  double gamma = 1 * 1;
  std::optional<Compression> compression;
  std::optional<Colormap> colormap;
  std::optional<double> velocity_range;
  std::optional<double> flow_level;
  View view = View::slice;
  double opacity = 0.5 * 1;
  std::vector<double> opacity_curve;
  double shading = 0 * 1;
  std::optional<double> clip_x_min;
  std::optional<double> clip_x_max;
  std::optional<double> clip_y_min;
  std::optional<double> clip_y_max;
  std::optional<double> clip_z_min;
  std::optional<double> clip_z_max;
  SlicePlane slice = SlicePlane::xz;
  std::optional<double> slice_x;
  std::optional<double> slice_y;
  std::optional<double> slice_z;
  double slice_turn = 0 * 1;
  double slice_tilt = 0 * 1;
  double camera_azimuth = 30 * 1;
  double camera_elevation = 20 * 1;
  double zoom = 1 * 1;
  double pan_right = 0 * 1e-3;
  double pan_down = 0 * 1e-3;
  std::optional<int> width;
  std::optional<int> height;
  std::optional<bool> axes;
  std::string title;
  Background background = Background::dark;
  std::optional<double> print_width;
  std::optional<double> print_height;
  std::optional<double> dpi;
  std::optional<double> font_size;
  std::vector<double> distance_marks;
  std::vector<double> region_marks;
  std::vector<double> rectangle_marks;
  int mark_targets = 0;
  std::optional<double> movie_rate;
  std::optional<int> target_count;
  std::optional<double> target_threshold;
  std::optional<bool> crop_to_sector;
  bool operator==(const DisplaySettings&) const = default;
};
template <class Group, class Visitor>
  requires std::is_same_v<std::remove_const_t<Group>, DisplaySettings>
void visit_fields(Group& group, Visitor&& visitor) {
  static constexpr SettingInfo white_level_info{"white_level", "The level that is shown white. Default: near the peak of the first image.", "dB", 1, -800, 800, 0, 160};
  visitor(white_level_info, group.white_level);
  static constexpr SettingInfo dynamic_range_info{"dynamic_range", "How far under the white level black lies, with log compression.", "dB", 1, 1, 200, 10, 100};
  visitor(dynamic_range_info, group.dynamic_range);
  static constexpr SettingInfo gain_info{"gain", "Brightens the whole picture.", "dB", 1, -200, 200, -30, 30};
  visitor(gain_info, group.gain);
  static constexpr SettingInfo depth_gain_info{"depth_gain", "Brightens the picture with depth, to make up for attenuation.", "dB/cm", 1, -100, 100, 0, 10};
  visitor(depth_gain_info, group.depth_gain);
  static constexpr SettingInfo gamma_info{"gamma", "Brightness is raised to this power; above 1 darkens weak echoes.", "", 1, 0.1, 10, 0.3, 3};
  visitor(gamma_info, group.gamma);
  static constexpr SettingInfo compression_info{"compression", "Whether brightness follows the level in dB or the amplitude. Default: log, and linear for a coherence.", "", 1, 0, 0, 0, 0};
  visitor(compression_info, group.compression);
  static constexpr SettingInfo colormap_info{"colormap", "Colours from black level to white level. Default: gray, and ember for power.", "", 1, 0, 0, 0, 0};
  visitor(colormap_info, group.colormap);
  static constexpr SettingInfo velocity_range_info{"velocity_range", "The speed at each end of the velocity colours. Default: from the first image.", "mm/s", 1e-3, 0.001, 100000, 1, 1000};
  visitor(velocity_range_info, group.velocity_range);
  static constexpr SettingInfo flow_level_info{"flow_level", "Velocity is coloured where Doppler power is above this. Default: from the first image.", "dB", 1, -800, 800, 0, 160};
  visitor(flow_level_info, group.flow_level);
  static constexpr SettingInfo view_info{"view", "One slice, three planes in 3-D, a maximum-intensity projection or a ray-cast volume.", "", 1, 0, 0, 0, 0};
  visitor(view_info, group.view);
  static constexpr SettingInfo opacity_info{"opacity", "How much echoes hide what is behind them in the volume view.", "", 1, 0, 1, 0, 1};
  visitor(opacity_info, group.opacity);
  static constexpr SettingInfo opacity_curve_info{"opacity_curve", "How solid each brightness is in the volume view: 2 to 64 numbers from 0 to 1, in even steps from black to white.", "", 1, 0, 0, 0, 0};
  visitor(opacity_curve_info, group.opacity_curve);
  static constexpr SettingInfo shading_info{"shading", "Lights the surfaces in the volume view from the upper left.", "", 1, 0, 1, 0, 1};
  visitor(shading_info, group.shading);
  static constexpr SettingInfo clip_x_min_info{"clip_x_min", "The projection and the volume view leave out what has a lower x. Default: nothing.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(clip_x_min_info, group.clip_x_min);
  static constexpr SettingInfo clip_x_max_info{"clip_x_max", "The projection and the volume view leave out what has a higher x. Default: nothing.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(clip_x_max_info, group.clip_x_max);
  static constexpr SettingInfo clip_y_min_info{"clip_y_min", "The projection and the volume view leave out what has a lower y. Default: nothing.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(clip_y_min_info, group.clip_y_min);
  static constexpr SettingInfo clip_y_max_info{"clip_y_max", "The projection and the volume view leave out what has a higher y. Default: nothing.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(clip_y_max_info, group.clip_y_max);
  static constexpr SettingInfo clip_z_min_info{"clip_z_min", "The projection and the volume view leave out what has a lower z. Default: nothing.", "mm", 1e-3, -100000, 100000, 0, 100};
  visitor(clip_z_min_info, group.clip_z_min);
  static constexpr SettingInfo clip_z_max_info{"clip_z_max", "The projection and the volume view leave out what has a higher z. Default: nothing.", "mm", 1e-3, -100000, 100000, 0, 100};
  visitor(clip_z_max_info, group.clip_z_max);
  static constexpr SettingInfo slice_info{"slice", "Which slice of a volume to show.", "", 1, 0, 0, 0, 0};
  visitor(slice_info, group.slice);
  static constexpr SettingInfo slice_x_info{"slice_x", "Where the slices of a volume cross, laterally. Default: at the brightest voxel.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(slice_x_info, group.slice_x);
  static constexpr SettingInfo slice_y_info{"slice_y", "Where the slices of a volume cross, in elevation. Default: at the brightest voxel.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(slice_y_info, group.slice_y);
  static constexpr SettingInfo slice_z_info{"slice_z", "Where the slices of a volume cross, in depth. Default: at the brightest voxel.", "mm", 1e-3, -100000, 100000, 0, 100};
  visitor(slice_z_info, group.slice_z);
  static constexpr SettingInfo slice_turn_info{"slice_turn", "Turns the slices of a volume about the depth axis, from x towards y.", "deg", 1, -360, 360, -90, 90};
  visitor(slice_turn_info, group.slice_turn);
  static constexpr SettingInfo slice_tilt_info{"slice_tilt", "Tilts the slices of a volume about their turned x axis, from y towards z.", "deg", 1, -360, 360, -90, 90};
  visitor(slice_tilt_info, group.slice_tilt);
  static constexpr SettingInfo camera_azimuth_info{"camera_azimuth", "Moves the 3-D camera round the depth axis; at 0 it faces the xz plane.", "deg", 1, -360, 360, -180, 180};
  visitor(camera_azimuth_info, group.camera_azimuth);
  static constexpr SettingInfo camera_elevation_info{"camera_elevation", "Raises the 3-D camera; at 90 it looks down from the probe.", "deg", 1, -90, 90, -90, 90};
  visitor(camera_elevation_info, group.camera_elevation);
  static constexpr SettingInfo zoom_info{"zoom", "Magnification; at 1 the whole image fits.", "", 1, 0.1, 1000, 0.5, 16};
  visitor(zoom_info, group.zoom);
  static constexpr SettingInfo pan_right_info{"pan_right", "How far right of the image's centre the picture's centre lies.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(pan_right_info, group.pan_right);
  static constexpr SettingInfo pan_down_info{"pan_down", "How far below the image's centre the picture's centre lies.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(pan_down_info, group.pan_down);
  static constexpr SettingInfo width_info{"width", "Width of a picture in pixels. Default: to suit the image.", "", 1, 16, 8192, 256, 3840};
  visitor(width_info, group.width);
  static constexpr SettingInfo height_info{"height", "Height of a picture in pixels. Default: to suit the image.", "", 1, 16, 8192, 256, 2160};
  visitor(height_info, group.height);
  static constexpr SettingInfo axes_info{"axes", "Give a picture axes in mm and a colour bar. Default: for a figure, a curve or velocity.", "", 1, 0, 0, 0, 0};
  visitor(axes_info, group.axes);
  static constexpr SettingInfo title_info{"title", "A line of text above a figure.", "", 1, 0, 0, 0, 0};
  visitor(title_info, group.title);
  static constexpr SettingInfo background_info{"background", "What lies round the image in a figure.", "", 1, 0, 0, 0, 0};
  visitor(background_info, group.background);
  static constexpr SettingInfo print_width_info{"print_width", "Width of a figure on the page, in place of its width in pixels.", "mm", 1e-3, 5, 2000, 40, 200};
  visitor(print_width_info, group.print_width);
  static constexpr SettingInfo print_height_info{"print_height", "Height of a figure on the page, in place of its height in pixels.", "mm", 1e-3, 5, 2000, 30, 250};
  visitor(print_height_info, group.print_height);
  static constexpr SettingInfo dpi_info{"dpi", "Pixels to the inch. Default: 300 with a size on the page, and otherwise 96.", "", 1, 10, 2400, 72, 600};
  visitor(dpi_info, group.dpi);
  static constexpr SettingInfo font_size_info{"font_size", "Of a figure's lettering, in points. Default: 8 with a size on the page, and otherwise to suit the picture.", "", 1, 3, 72, 5, 14};
  visitor(font_size_info, group.font_size);
  static constexpr SettingInfo distance_marks_info{"distance_marks", "Lines to draw with their lengths: x, y and z of both ends of each.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(distance_marks_info, group.distance_marks);
  static constexpr SettingInfo region_marks_info{"region_marks", "One or two circles to draw, with their levels or contrast: x, y and z of the centre, and the radius, of each.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(region_marks_info, group.region_marks);
  static constexpr SettingInfo rectangle_marks_info{"rectangle_marks", "The same for rectangles: x, y and z of the centre, and the half-widths along those, of each.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(rectangle_marks_info, group.rectangle_marks);
  static constexpr SettingInfo mark_targets_info{"mark_targets", "Ring and number so many of the brightest maxima.", "", 1, 0, 1000, 0, 20};
  visitor(mark_targets_info, group.mark_targets);
  static constexpr SettingInfo movie_rate_info{"movie_rate", "Pictures a second in a movie. Default: as recorded if that is from 1 to 50, and otherwise 25.", "Hz", 1, 0.1, 240, 1, 60};
  visitor(movie_rate_info, group.movie_rate);
  static constexpr SettingInfo target_count_info{"target_count", "Rows of the target table. Default: 50, and 10 in the window.", "", 1, 1, 1000000, 1, 500};
  visitor(target_count_info, group.target_count);
  static constexpr SettingInfo target_threshold_info{"target_threshold", "Leave out targets that lie further under the brightest. Default: none.", "dB", 1, 0, 800, 0, 60};
  visitor(target_threshold_info, group.target_threshold);
  static constexpr SettingInfo crop_to_sector_info{"crop_to_sector", "Show only the sector that the probe scans. Default: for a convex or phased probe, unless x, y or basis is given.", "", 1, 0, 0, 0, 0};
  visitor(crop_to_sector_info, group.crop_to_sector);
}

}  // namespace glbeam
