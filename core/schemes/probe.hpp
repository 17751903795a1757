// Ordinary probes: lists of point elements.
#pragma once

#include <span>
#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam {

struct Element {
  Vec3 position{0};
  Vec3 normal{0, 0, 1};
};

using Probe = std::vector<Element>;

/// Along x, centred on the origin. A phased array is one with a fine pitch.
Probe linear_probe(int elements, double pitch);

/// In the x-z plane, with its crown at the origin and its ends at z < 0. The pitch is measured along the arc.
Probe convex_probe(int elements, double pitch, double radius);

/// Centred on the origin; x runs fastest.
Probe matrix_probe(int elements_x, int elements_y, double pitch_x, double pitch_y);

/// For lists that state no normals: towards the inside of a concave arc, ring, bowl or panels, outwards on a
/// convex probe, and otherwise the +z side. Throws an InputError if the positions do not tell.
Probe probe_from_positions(std::span<const Vec3> positions);

/// Element k on channel k.
std::vector<Receiver> probe_receivers(const Probe& probe);

/// Every element hears every transmit, and transmit k is decoded event k. For Hadamard-coded transmits, pass
/// the waves that were combined and set the acquisition's `code`.
std::vector<Group> probe_groups(const Probe& probe, std::vector<Transmit> transmits);

}  // namespace glbeam
