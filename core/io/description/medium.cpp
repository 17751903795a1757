// The [medium] table.
#include "core/model/medium.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/description/parts.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam::io {
namespace {

// By moving the decimal point, so that what was written comes back exactly.
double from_mm(double length) { return parse_real(format_real(length, 0), -3).value_or(NAN); }

Surface described_surface(Section& layer, std::string_view key, std::string_view tilt_key,
                          double usual_tilt) {
  const Section::Numbers found = layer.array(key);
  if (!std::ranges::all_of(found.numbers, [](double number) { return std::isfinite(number); }))
    throw layer.error(key, "holds what is no finite number");
  if (found.shape.empty()) return {from_mm(found.numbers.front()), layer.number_or(tilt_key, usual_tilt)};
  if (found.shape.size() != 2 || found.shape[1] != 2)
    throw layer.error(key, "must be a depth, or a curve of two or more points: [[x, z], [x, z], ...]");
  Surface curve;
  for (std::size_t index = 0; index < found.numbers.size(); index += 2)
    curve.points.emplace_back(from_mm(found.numbers[index]), from_mm(found.numbers[index + 1]));
  if (curve.points.back().x < curve.points.front().x) std::ranges::reverse(curve.points);
  const auto turn =
      std::ranges::adjacent_find(curve.points, [](glm::dvec2 a, glm::dvec2 b) { return b.x <= a.x; });
  if (turn != curve.points.end())
    throw layer.error(key,
                      fmt::format("turns back at x = {:g} mm; a curve needs one depth for each x, in order",
                                  turn->x * 1e3));
  return curve;
}

std::vector<Layer> described_layers(Section& medium) {
  std::vector<Section> tables =
      medium.sections("layer", {"sound_speed_m_per_s", "shear_speed_m_per_s", "bottom_mm", "tilt_deg",
                                "back_wall_mm", "back_wall_tilt_deg"});
  std::vector<Layer> layers;
  for (Section& table : tables) {
    const double tilt_above = layers.empty() ? 0 : layers.back().bottom.value().tilt_degrees;
    Layer& layer = layers.emplace_back(Layer{table.positive("sound_speed_m_per_s")});
    if (table.has("shear_speed_m_per_s")) layer.shear_speed = table.positive("shear_speed_m_per_s");
    if (&table != &tables.back()) {
      if (!table.has("bottom_mm")) throw table.error("bottom_mm", "is missing; only the last layer has none");
      layer.bottom = described_surface(table, "bottom_mm", "tilt_deg", 0);
    } else if (table.has("bottom_mm")) {
      throw table.error("bottom_mm",
                        "is in the last layer, which has no bottom; add a layer, or call it back_wall_mm");
    } else if (table.has("back_wall_mm")) {
      layer.bottom = described_surface(table, "back_wall_mm", "back_wall_tilt_deg", tilt_above);
      const bool is_under_curve =
          layers.size() > 1 && !layers[layers.size() - 2].bottom.value().points.empty();
      if (is_under_curve && layer.bottom->points.empty() && !table.has("back_wall_tilt_deg"))
        throw table.error("back_wall_mm",
                          "is one depth under a curve; give its points, or back_wall_tilt_deg if it is flat");
    }
    table.check_all_used();
  }
  return layers;
}

std::shared_ptr<const SpeedMap> described_map(Section& medium) {
  Section table = medium.section("map", {"sound_speed_m_per_s", "x_mm", "y_mm", "z_mm"});
  Section::Numbers found = table.array("sound_speed_m_per_s");
  std::vector<int> axes;
  std::string names;
  for (const int axis : {2, 1, 0}) {
    if (!table.has(fmt::format("{}_mm", "xyz"[axis]))) continue;
    axes.push_back(axis);
    names += fmt::format("{}{}", names.empty() ? "" : ", ", "xyz"[axis]);
  }
  if (axes.empty() || axes.size() != found.shape.size()) {
    throw table.error(
        "sound_speed_m_per_s",
        fmt::format(
            "has {} axes, and the ends are given of ({}); expected the shape (z, x) with z_mm and x_mm, "
            "or (z, y, x) with y_mm too",
            found.shape.size(), names));
  }
  SpeedMap map;
  glm::bvec3 falls(false);
  std::string written;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const int axis = axes[index];
    const std::string key = fmt::format("{}_mm", "xyz"[axis]);
    const std::vector<double> ends = table.list(key);
    if (ends.size() != 2 || ends[0] == ends[1])
      throw table.error(key, "must be [first, last], where the first and the last sample lie");
    falls[axis] = ends[1] < ends[0];
    map.first[axis] = from_mm(std::min(ends[0], ends[1]));
    map.last[axis] = from_mm(std::max(ends[0], ends[1]));
    map.counts[axis] = static_cast<int>(found.shape[index]);
    written += fmt::format("{} = [{}, {}], ", key, format_real(ends[0], 0), format_real(ends[1], 0));
  }
  const VoxelBox samples{{}, map.counts};
  for (std::size_t sample = 0; sample < samples.voxels(); ++sample) {
    const glm::ivec3 index = samples.index(sample);
    map.speeds.push_back(
        static_cast<float>(found.numbers[samples.voxel(glm::mix(index, map.counts - 1 - index, falls))]));
  }
  if (!found.reference.empty())
    map.written = fmt::format("{{map = {{{}sound_speed_m_per_s = {}}}}}", written, found.reference);
  return finished_map(std::move(map));
}

}  // namespace

Medium described_medium(Section& top) {
  Section table = top.section("medium", {"layer", "map"});
  if (table.has("layer") == table.has("map"))
    throw top.error("medium", "needs either [[medium.layer]] tables or a [medium.map]");
  Medium medium = table.has("map") ? Medium{.map = described_map(table)} : Medium{described_layers(table)};
  validate(medium);
  return medium;
}

}  // namespace glbeam::io
