// The geometry of a medium, and the rays through its layers.
#pragma once

#include <span>

#include "core/model/receiver.hpp"
#include "meta/medium.hpp"

namespace glbeam {

inline constexpr int max_layers = 8;

/// A curve is a smooth one through its points, and goes straight on beyond them.
double depth_at(const Surface& surface, double x);
/// The unit vector across it that points down.
Vec3 normal_at(const Surface& surface, double x);

/// Linear in the slowness between samples; beyond them, that of the nearest.
double slowness_at(const SpeedMap& map, const Vec3& point);

/// With its least, most and mean speed filled in.
std::shared_ptr<const SpeedMap> finished_map(SpeedMap map);

/// Throws an InputError that names what is wrong with it, whatever the probe.
void validate(const Medium& medium);

/// Makes a plane the bottom of `layer`. The surfaces below move with it, as those of one part do.
void move_layers(Medium& medium, int layer, const Surface& plane);

/// What lies beyond the back wall counts as the last layer.
int layer_at(const Medium& medium, const Vec3& point);

/// The part of a way that lies in one layer.
struct Leg {
  double speed = 0;
  const Surface* end = nullptr;  ///< The last leg has none.
  bool reflects = false;         ///< At that end.
};

/// From the probe to a point in `layer`. Empty where the way does not lead, as one by the wall only leads
/// into the last layer.
std::vector<Leg> legs_of(const Medium& medium, const Way& way, int layer);

/// The direction of a ray after the end of `leg`, which has `normal` there; nothing past the critical angle.
std::optional<Vec3> deflected(const Vec3& direction, const Vec3& normal, const Leg& leg, double next_speed);

/// A medium as a recipe has it.
struct Refraction {
  /// Never empty. A lens is a layer of it, and only layers in which a way may be shear have that speed.
  Medium medium;
  WavePath path;
  int lens_layers = 0;  ///< Before those that were stated.
  /// All that receive, since where they lie tells where a wave was fired.
  std::vector<Receiver> elements;
  std::vector<double> delays;  ///< Of those, or empty.

  [[nodiscard]] int layer_count() const { return medium.map ? 1 : static_cast<int>(medium.layers.size()); }
  /// The surfaces that a ray may meet, from the top.
  [[nodiscard]] std::vector<const Surface*> surfaces() const;
  /// Their normal, if all are parallel planes.
  [[nodiscard]] std::optional<Vec3> common_normal() const;
  /// Whether an endless line along `axis` sends a wave that is the same all along it, as tables need.
  [[nodiscard]] bool keeps_line(const Vec3& axis) const;
  /// That of the element nearest to a point, or to a line along `axis`.
  [[nodiscard]] double delay_at(const Vec3& position, const Vec3& axis) const;
  /// Of the wave that arrives there.
  [[nodiscard]] double speed_at(const Vec3& point, const Way& way) const;
  /// Of any wave on either way.
  [[nodiscard]] double least_speed() const;

  bool operator==(const Refraction&) const = default;
};

}  // namespace glbeam
