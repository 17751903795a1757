// What a transmit is in a medium. Its angle or focus holds only at the speed that it was programmed for, so
// it is taken back to the times at which the probe's face fired.
#pragma once

#include "core/model/recipe.hpp"
#include "core/schemes/aperture.hpp"

namespace glbeam {

/// A point, or a line along `axis`, that fires `delay` after its transmit's time zero.
struct Emitter {
  Vec3 position{0};
  Vec3 axis{0};
  double delay = 0;
  double late = 0;  ///< The part of that which is its element's own.
  bool operator==(const Emitter&) const = default;
};

/// A wave of many firings, in rows of `columns`. Without a pitch they are in no order.
struct Front {
  std::vector<Emitter> firings;
  int columns = 1;
  double pitch = 0;
  double row_pitch = 0;
  bool converging = false;
  /// Whether it is uneven, yet so like the programmed wave that the sums of their wavelets can be compared.
  bool diffracts = false;
  /// Over so much its weight falls to 0 beside the rays of the outermost firings.
  double margin = 0;
  /// Programmed sides that still hold.
  std::array<BeamSides, 2> beam{};

  [[nodiscard]] int rows() const { return static_cast<int>(firings.size()) / columns; }
  bool operator==(const Front&) const = default;
};

/// Whether no voxel lies off the plane in which a line source's axial focus changes nothing.
bool focus_is_idle(const Transmit& transmit, const Grid& grid);

class WaveSources {
 public:
  /// The recipe must have a refraction, and outlive this.
  explicit WaveSources(const Recipe& recipe);

  /// `plane` for one that stays plane, `point` for one emitter, and `delays` for a front.
  [[nodiscard]] Wave kind(const Transmit& transmit) const;

  /// A plane wave as it is in each layer, with a direction as long as the recipe's speed over its own;
  /// nothing where it does not get. Of a wave that does not stay plane, this tells only where its middle
  /// gets.
  [[nodiscard]] std::vector<std::optional<Transmit>> refracted_planes(const Transmit& transmit) const;
  [[nodiscard]] Emitter emitter(const Transmit& transmit) const;
  /// Throws an InputError if it cannot be told where it was fired.
  [[nodiscard]] Front front(const Transmit& transmit) const;

 private:
  [[nodiscard]] std::vector<double> places_along(const Vec3& direction, const BeamSides& sides,
                                                 const Transmit& transmit, std::size_t most) const;
  [[nodiscard]] Front on_flat_face(const Transmit& transmit) const;
  [[nodiscard]] Front along_line(const Transmit& transmit) const;
  [[nodiscard]] std::vector<Emitter> fired_elements(const Transmit& transmit) const;

  const Recipe& recipe_;
  const Refraction& refraction_;
  Probe elements_;
  Aperture aperture_;
  double pitch_;
  bool flat_;
  bool aberrates_;
};

}  // namespace glbeam
