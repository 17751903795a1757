#include "core/stages/vector/looks.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "core/model/error.hpp"

namespace glbeam {
namespace {

constexpr int most_bundles = 3;
constexpr double least_steering_spread = 0.035;  // Two degrees.
constexpr double widest_half_cone = 0.52;        // Elements hear little beyond 30 degrees.
/// A probe that is wider than this part of the depth has apertures that follow the voxel.
constexpr double least_following_width = 0.6;

/// The least and the greatest of some vectors, part by part.
struct Spread {
  void add(const Vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] Vec3 size() const { return glm::max(high - low, Vec3(0)); }

  Vec3 low{HUGE_VAL};
  Vec3 high{-HUGE_VAL};
};

Vec3 unit_along(int axis) {
  Vec3 unit(0);
  unit[axis] = 1;
  return unit;
}

/// Along the receivers' own lines they resolve nothing.
bool resolves(const Receiver& receiver, int axis) { return std::abs(receiver.axis[axis]) < 0.5; }

void drop_empty_groups(Recipe& recipe) {
  std::erase_if(recipe.groups,
                [](const Group& group) { return group.transmits.empty() || group.receivers.empty(); });
}

/// The transmits in thirds, by their steering along `axis`.
std::vector<Recipe> bundles_along(const Recipe& recipe, int axis, const Spread& directions) {
  std::vector<Recipe> bundles;
  for (int bundle = 0; bundle < most_bundles; ++bundle) {
    Recipe part = recipe;
    for (Group& group : part.groups) {
      std::erase_if(group.transmits, [&](const Transmit& transmit) {
        const double place = (transmit.direction[axis] - directions.low[axis]) / directions.size()[axis];
        return std::min(static_cast<int>(place * most_bundles), most_bundles - 1) != bundle;
      });
    }
    drop_empty_groups(part);
    if (!part.groups.empty()) bundles.push_back(std::move(part));
  }
  return bundles;
}

/// With the half of each voxel's aperture that lies to one `side` along `axis`, or with 0 its middle half.
Recipe following_half(Recipe recipe, int axis, int side) {
  const double half_cone =
      std::min(recipe.f_number > 0 ? std::atan(0.5 / recipe.f_number) : widest_half_cone, widest_half_cone);
  recipe.f_number = 0.5 / std::tan(half_cone / 2);
  for (Group& group : recipe.groups) {
    for (Receiver& receiver : group.receivers) {
      const Vec3 sideways = glm::normalize(across(unit_along(axis), receiver.normal));
      receiver.normal = glm::normalize(receiver.normal - side * std::tan(half_cone / 2) * sideways);
    }
  }
  return recipe;
}

/// The same with a half of the probe.
Recipe fixed_half(Recipe recipe, int axis, int side, const Spread& probe) {
  const double width = probe.size()[axis];
  const double centre = probe.low[axis] + width * (2 + side) / 4;
  for (Group& group : recipe.groups) {
    // A little wider than a half, so that the elements at the ends still count.
    const auto place = [&](const Receiver& receiver) {
      return (receiver.position[axis] - centre) / (0.3 * width);
    };
    std::erase_if(group.receivers, [&](const Receiver& receiver) { return std::abs(place(receiver)) >= 1; });
    for (Receiver& receiver : group.receivers) receiver.weight *= std::cos(pi / 2 * place(receiver));
  }
  return recipe;
}

Grid moved(Grid grid, const Vec3& shift) {
  if (grid.points) {
    std::vector<Vec3> points = *grid.points;
    for (Vec3& point : points) point += shift;
    grid.points = std::make_shared<std::vector<Vec3>>(std::move(points));
  } else {
    (grid.apex ? *grid.apex : grid.origin) += shift;
  }
  return grid;
}

}  // namespace

std::vector<Recipe> Looks::layers(std::size_t look) const {
  std::vector layers{recipes.at(look)};
  for (const int axis : {2, 0, 1}) {
    if ((axis == 0 && !sees_x) || (axis == 1 && !sees_y)) continue;
    layers.push_back(layers.front());
    layers.back().grid = moved(layers.back().grid, shift * unit_along(axis));
  }
  return layers;
}

Looks looks_of(const Recipe& recipe, double center_frequency) {
  const double wavelength = imaged_sound_speed(recipe) / center_frequency;
  Spread directions;
  std::array<Spread, 2> probes;  // Of the receivers that resolve x, and y.
  for (const Group& group : recipe.groups) {
    for (const Transmit& transmit : group.transmits) directions.add(transmit.direction);
    for (const Receiver& receiver : group.receivers) {
      if (receiver.normal.z < 0.1)
        throw InputError("the mode vector needs a probe whose elements all face towards +z");
      for (const int axis : {0, 1}) {
        if (resolves(receiver, axis)) probes.at(axis).add(receiver.position);
      }
    }
  }
  const auto is_wide = [&](int axis) { return probes.at(axis).size()[axis] > 2 * wavelength; };
  const auto is_steered = [&](int axis) { return directions.size()[axis] > least_steering_spread; };
  Looks looks{
      .sees_x = is_wide(0) || is_steered(0), .sees_y = is_wide(1) || is_steered(1), .shift = wavelength / 8};
  if (!looks.sees_x && !looks.sees_y)
    throw InputError(
        "the mode vector needs several transmit angles, or a probe that is two wavelengths wide or more");

  Recipe plain = recipe;
  for (Group& group : plain.groups) group.edges.reset();
  const std::array<Vec3, 2> corners = bounds(recipe.grid);
  for (const int axis : {0, 1}) {
    const std::vector<Recipe> bundles =
        is_steered(axis) ? bundles_along(plain, axis, directions) : std::vector{plain};
    if (!is_wide(axis)) {
      if (is_steered(axis)) looks.recipes.insert(looks.recipes.end(), bundles.begin(), bundles.end());
      continue;
    }
    const Spread& probe = probes.at(axis);
    const bool follows =
        probe.size()[axis] > least_following_width * ((corners[0].z + corners[1].z) / 2 - probe.high.z);
    for (Recipe bundle : bundles) {
      for (Group& group : bundle.groups)
        std::erase_if(group.receivers, [&](const Receiver& receiver) { return !resolves(receiver, axis); });
      // With one bundle, a third look serves the voxels whose aperture is cut off on one side.
      for (int side = -1; side <= 1; side += bundles.size() > 1 ? 2 : 1) {
        Recipe look = follows ? following_half(bundle, axis, side) : fixed_half(bundle, axis, side, probe);
        drop_empty_groups(look);
        if (!look.groups.empty()) looks.recipes.push_back(std::move(look));
      }
    }
  }
  return looks;
}

glm::ivec3 smoothing_reach(const Grid& grid, double radius) {
  glm::ivec3 reach(0);
  const VoxelBox box = grid.box();
  for (int index = 0; index < 3 && !grid.points; ++index) {
    if (box.counts[index] == 1) continue;
    const glm::ivec3 middle = box.counts / 2;
    glm::ivec3 before = middle;
    --before[index];
    const double step = glm::distance(grid.position(box.voxel(middle)), grid.position(box.voxel(before)));
    reach[index] =
        static_cast<int>(std::min(std::round(radius / std::max(step, 1e-12)), box.counts[index] - 1.0));
  }
  return reach;
}

}  // namespace glbeam
