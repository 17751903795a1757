// A medium as users state it, which is the type of a setting. core/model/medium.hpp has its geometry.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace glbeam {

/// A plane or a curve, the same at every y.
struct Surface {
  double depth = 0;                ///< Of a plane, at x = 0.
  double tilt_degrees = 0;         ///< Positive is deeper towards +x.
  std::vector<glm::dvec2> points;  ///< Of a curve: x and z, by rising x.
  bool operator==(const Surface&) const = default;
};

struct Layer {
  double sound_speed = 0;
  std::optional<double> shear_speed;
  std::optional<Surface> bottom;  ///< The last layer's, if it has one, is the back wall.
  bool operator==(const Layer&) const = default;
};

struct SpeedMap {
  glm::dvec3 first{0};  ///< Where the first and the last sample are.
  glm::dvec3 last{0};
  glm::ivec3 counts{1};
  std::vector<float> speeds;  ///< [z][y][x]
  /// The TOML that gave them: a file's name if there was one, since the numbers are many.
  std::string written;
  double least = 0;  ///< Of the speeds; see `finished_map`.
  double most = 0;
  double mean = 0;

  [[nodiscard]] double contrast() const { return most / least; }
  bool operator==(const SpeedMap& other) const {
    return first == other.first && last == other.last && counts == other.counts && speeds == other.speeds;
  }
};

/// Layers from the probe down, or a map, or neither.
struct Medium {
  std::vector<Layer> layers;
  std::shared_ptr<const SpeedMap> map;

  [[nodiscard]] bool empty() const { return layers.empty() && !map; }
  bool operator==(const Medium& other) const {
    return layers == other.layers && (map == other.map || (map && other.map && *map == *other.map));
  }
};

/// How sound goes from the probe to a voxel in a solid.
struct Way {
  bool shear = false;
  std::optional<bool> shear_after_wall;  ///< Set if it goes by way of the back wall.
  bool operator==(const Way&) const = default;
};

/// A view. Both ways are seen from the probe.
struct WavePath {
  Way there;
  Way back;
  bool operator==(const WavePath&) const = default;
};

}  // namespace glbeam
