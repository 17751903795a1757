// Recognises the shapes of work that have a faster kernel.
#pragma once

#include <optional>
#include <vector>

#include "core/model/recipe.hpp"
#include "generated/beamform.hpp"

namespace glbeam {

inline constexpr int no_receiver = -1;

/// The parts of the groups that are received on the channels from `first` to `last`.
std::vector<Group> heard_on(const std::vector<Group>& groups, int first, int last);

/// Ascending.
std::vector<int> used_channels(const Recipe& recipe);

Paths classify_paths(const std::vector<Transmit>& transmits, const Recipe& recipe);
/// For straight paths.
Paths classify_paths(const std::vector<Transmit>& transmits, const Grid& grid);
Receivers classify_receivers(const std::vector<Receiver>& receivers);

/// Transmits that come from the receivers' own places, all with one time zero.
struct Reciprocity {
  std::vector<Receiver> elements;  ///< One for each transmit.
  std::vector<int> receivers;      ///< The receiver at each, or `no_receiver`.
};

std::optional<Reciprocity> find_reciprocity(const Group& group, const Recipe& recipe);

/// Point receivers that face one way and fill most of a flat lattice.
struct Lattice {
  Vec3 u{0};
  Vec3 v{0};
  Vec3 normal{0};
  double height = 0;            ///< Along the normal.
  std::vector<double> columns;  ///< Along u.
  std::vector<double> lines;    ///< Along v.
  std::vector<int> receivers;   ///< [line][column], or `no_receiver`.
};

std::optional<Lattice> find_lattice(const std::vector<Receiver>& receivers);

}  // namespace glbeam
