#pragma once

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

/// A part of the plane y = 0 that may widen with depth.
struct TissueRegion {
  double top = 0;
  double bottom = 0;
  double half_width = 0;  ///< At z = 0.
  double widening = 0;    ///< Of the half width, for each metre of depth.
};

/// Speckle of so many scatterers, with an empty cyst, a bright lesion and swaying wires.
Phantom tissue_phantom(const TissueRegion& region, int scatterers);

/// Two strands of beads, `spacing` apart, that wind round the z axis and turn to and fro.
Phantom helix_phantom(double radius, double top, double bottom, double spacing);

/// Nine beads, at the corners and the centre of a turned box, for probes whose side lobes would blur a helix.
Phantom bead_phantom(double radius, double top, double bottom);

}  // namespace glbeam::simulate
