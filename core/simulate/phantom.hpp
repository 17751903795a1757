#pragma once

#include <optional>
#include <vector>

#include "core/simulate/rig.hpp"

namespace glbeam::simulate {

struct Phantom {
  struct Swaying {
    Scatterer scatterer;
    Vec3 reach{0};
  };

  /// The moving scatterers, `swing` (-1 to 1) of the way to their farthest.
  [[nodiscard]] std::vector<Scatterer> moving(double swing) const;

  std::vector<Scatterer> still;
  std::vector<Swaying> swaying;
};

/// A part of the plane y = 0: a rectangle or, with an apex, a sector. Depths are measured along the middle
/// line.
struct TissueRegion {
  double top = 0;
  double bottom = 0;
  double half_width = 0;       ///< In radians for a sector.
  std::optional<double> apex;  ///< Its z.
  /// Echoes grow with this power of depth, as by a scanner's time gain, so that the picture is evenly bright.
  double gain_exponent = 0;
};

/// Speckle of so many scatterers, with an empty cyst, a bright lesion and swaying wires.
Phantom tissue_phantom(const TissueRegion& region, int scatterers);

/// A cube of speckle, 9 mm wide about a depth of 6 mm, with a tree of bright vessels,
/// two cysts and three wires.
Phantom vessel_phantom();

/// The two faces of a plate, at these depths for x = 0 and with this slope, and a slanting row of holes in
/// it.
Phantom plate_phantom(double top, double bottom, double slope);

/// A bright bead within three rings of beads, one in each plane through it, so that every slice shows a
/// circle.
Phantom globe_phantom(double radius, double depth, int beads_per_quarter);

/// Nine beads, at the corners and the centre of a turned box, for probes whose side lobes would blur a globe.
Phantom bead_phantom(double radius, double top, double bottom);

}  // namespace glbeam::simulate
