#include "core/settings/medium_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/settings/value_text.hpp"

namespace glbeam {
namespace {

using Entries = std::vector<std::string>;

std::string way_letters(const Way& way) {
  std::string letters = way.shear ? "T" : "L";
  if (way.shear_after_wall) letters += *way.shear_after_wall ? "T" : "L";
  return letters;
}

std::string in_mm(double length) { return format_real(length, -3); }

Entries layer_entries(const Medium& medium, const Layer& layer) {
  Entries entries{"sound_speed_m_per_s = " + format_real(layer.sound_speed, 0)};
  if (layer.shear_speed) entries.push_back("shear_speed_m_per_s = " + format_real(*layer.shear_speed, 0));
  if (!layer.bottom) return entries;
  const Surface& bottom = *layer.bottom;
  const bool is_wall = &layer == &medium.layers.back();
  Entries points;
  for (const glm::dvec2& point : bottom.points)
    points.push_back(fmt::format("[{}, {}]", in_mm(point.x), in_mm(point.y)));
  entries.push_back(
      fmt::format("{} = {}", is_wall ? "back_wall_mm" : "bottom_mm",
                  points.empty() ? in_mm(bottom.depth) : fmt::format("[{}]", fmt::join(points, ", "))));
  if (points.empty() && (is_wall || bottom.tilt_degrees != 0))
    entries.push_back(
        fmt::format("{}tilt_deg = {}", is_wall ? "back_wall_" : "", format_real(bottom.tilt_degrees, 0)));
  return entries;
}

// From the slowest `axis` on.
std::string nested_speeds(const SpeedMap& map, std::span<const float> speeds, int axis,
                          std::string_view gap) {
  if (axis < 0) return fmt::format("{}", speeds.front());
  if (map.counts[axis] == 1) return nested_speeds(map, speeds, axis - 1, gap);
  const std::size_t each = speeds.size() / map.counts[axis];
  Entries items;
  for (std::size_t first = 0; first < speeds.size(); first += each)
    items.push_back(nested_speeds(map, speeds.subspan(first, each), axis - 1, gap));
  return fmt::format("[{}]", fmt::join(items, each > 1 ? gap : ", "));
}

Entries map_entries(const SpeedMap& map, const std::string& speeds) {
  Entries entries;
  for (int axis = 0; axis < 3; ++axis) {
    if (map.counts[axis] > 1)
      entries.push_back(
          fmt::format("{}_mm = [{}, {}]", "xyz"[axis], in_mm(map.first[axis]), in_mm(map.last[axis])));
  }
  entries.push_back("sound_speed_m_per_s = " + speeds);
  return entries;
}

}  // namespace

std::string format_path(const WavePath& path) {
  std::string back = way_letters(path.back);
  std::ranges::reverse(back);
  return way_letters(path.there) + "-" + back;
}

std::vector<WavePath> all_paths() {
  const std::array<Way, 6> ways{
      {{false}, {true}, {false, false}, {false, true}, {true, false}, {true, true}}};
  std::vector<WavePath> paths;
  for (const Way& there : ways) {
    for (const Way& back : ways) paths.push_back({there, back});
  }
  return paths;
}

std::optional<WavePath> parse_path(std::string_view text) {
  for (const WavePath& path : all_paths()) {
    if (format_path(path) == text) return path;
  }
  return std::nullopt;
}

std::string format_medium(const Medium& medium) {
  if (medium.empty()) return "none";
  if (const auto& map = medium.map) {
    if (!map->written.empty()) return map->written;
    return fmt::format("{{map = {{{}}}}}",
                       fmt::join(map_entries(*map, nested_speeds(*map, map->speeds, 2, ", ")), ", "));
  }
  Entries layers;
  for (const Layer& layer : medium.layers)
    layers.push_back(fmt::format("{{{}}}", fmt::join(layer_entries(medium, layer), ", ")));
  return fmt::format("{{layer = [{}]}}", fmt::join(layers, ", "));
}

std::string medium_tables(const Medium& medium) {
  if (const auto& map = medium.map)
    return fmt::format("\n[medium.map]\n{}\n",
                       fmt::join(map_entries(*map, nested_speeds(*map, map->speeds, 2, ",\n  ")), "\n"));
  std::string text;
  for (const Layer& layer : medium.layers)
    text += fmt::format("\n[[medium.layer]]\n{}\n", fmt::join(layer_entries(medium, layer), "\n"));
  return text;
}

std::string summarize_medium(const Medium& medium) {
  if (medium.empty()) return "none";
  if (const auto& map = medium.map) {
    return fmt::format("a map of {} samples, from {:.0f} to {:.0f} m/s", map->speeds.size(), map->least,
                       map->most);
  }
  Entries layers;
  for (const Layer& layer : medium.layers) {
    std::string& words = layers.emplace_back(fmt::format("{:g} m/s", layer.sound_speed));
    if (layer.shear_speed) words += fmt::format(" (shear {:g})", *layer.shear_speed);
    if (!layer.bottom) continue;
    words += layer.bottom->points.empty() ? fmt::format(" to {:.4g} mm", layer.bottom->depth * 1e3)
                                          : " to a curve";
    if (layer.bottom->tilt_degrees != 0)
      words += fmt::format(" at {:.4g} degrees", layer.bottom->tilt_degrees);
  }
  return fmt::format("{}", fmt::join(layers, ", then "));
}

}  // namespace glbeam
