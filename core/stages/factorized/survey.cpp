#include "core/stages/factorized/survey.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <random>

namespace glbeam::factorized {
namespace {

constexpr std::size_t wanted_terms = 512;
constexpr std::size_t wanted_end_terms = 256;
// So many traces are tried for a voxel. One that they all miss is faint beside the others.
constexpr int tries_a_voxel = 24;

// From the first to the last.
std::vector<int> evenly_spread(int count, int most) {
  std::vector<int> picked(std::min(count, most));
  for (int i = 1; i < std::ssize(picked); ++i)
    picked[i] = i * (count - 1) / static_cast<int>(picked.size() - 1);
  return picked;
}

}  // namespace

Survey::Survey(const Aperture& aperture, const Band& band, const Grid& grid, const VoxelBox& slab, int axis)
    : grid_(grid), slab_(slab) {
  VoxelBox from{{0, 0, 0}, slab.counts};
  Drawn all = draw_terms(aperture, band, from, wanted_terms);
  terms_ = std::move(all.terms);
  part_inside_ = all.part_inside;
  from.counts[axis] = 1;
  for (std::vector<Term>& end : end_terms_) {
    end = draw_terms(aperture, band, from, wanted_end_terms).terms;
    from.first[axis] = slab.counts[axis] - 1;
  }
  measure_slopes(aperture);
  for (int index = 0; index < 3; ++index) {
    if (aperture.mergeable[index] && !terms_.empty()) measure_index(aperture, index);
  }
}

Vec3 Survey::position(const Vec3& voxel) const {
  const Vec3 index = voxel + Vec3(slab_.first);
  return grid_.origin + index.x * grid_.step(0) + index.y * grid_.step(1) + index.z * grid_.step(2);
}

Vec3 Survey::centre_of_box(glm::ivec3 voxel, glm::ivec3 size) const {
  return position(glm::min(first_centre(size, slab_) + Vec3(voxel / size * size), Vec3(slab_.counts - 1)));
}

Survey::Drawn Survey::draw_terms(const Aperture& aperture, const Band& band, const VoxelBox& from,
                                 std::size_t count) const {
  // The standard fixes this engine's numbers but not its distributions', and an image must not depend on
  // them.
  std::mt19937 random(count + from.first.x + from.first.y +
                      from.first.z);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto fraction = [&] { return static_cast<double>(random()) / 0x1p32; };
  const auto below = [&](glm::ivec3 counts) {
    return glm::ivec3(Vec3{fraction(), fraction(), fraction()} * Vec3(counts));
  };
  Drawn drawn;
  std::size_t voxels = 0;
  for (; drawn.terms.size() < count && voxels < 4 * count; ++voxels) {
    const glm::ivec3 voxel = from.first + below(from.counts);
    const Vec3 point = position(voxel);
    for (int attempt = 0; attempt < tries_a_voxel; ++attempt) {
      const glm::ivec3 trace = below(aperture.counts());
      const double weight = aperture.weight(columns, trace, point) * aperture.weight(transmits, trace, point);
      if (attempt == 0 && weight > 0) ++drawn.part_inside;
      if (fraction() >= weight * weight) continue;
      drawn.terms.push_back({voxel, trace, band.frequency(fraction())});
      break;
    }
  }
  drawn.part_inside /= static_cast<double>(voxels);
  return drawn;
}

void Survey::measure_index(const Aperture& aperture, int index) {
  const std::vector<double>& places = aperture.places[index];
  const int count = static_cast<int>(places.size());
  const auto gap_after = [&](int element) {
    return (places[element + 1] - places[element]) / (places.back() - places.front());
  };
  const auto with = [&](glm::ivec3 trace, int element) {
    trace[index] = element;
    return trace;
  };
  for (const Term& term : terms_) {
    const int element = std::min(term.trace[index], count - 2);
    if (gap_after(element) == 0) continue;
    const Vec3 point = position(term.voxel);
    const Vec3 cycles = term.frequency / gap_after(element) *
                        (aperture.slope(index, with(term.trace, element + 1), point) -
                         aperture.slope(index, with(term.trace, element), point));
    for (int axis = 0; axis < 3; ++axis)
      moments_[index][axis] +=
          cycles * cycles * cycles[axis] * cycles[axis] / static_cast<double>(terms_.size());
  }

  const std::span some = std::span(terms_).first(std::min<std::size_t>(terms_.size(), 32));
  double squares = 0;
  for (const Term& term : some) {
    const Vec3 point = position(term.voxel);
    double changes = 0;
    double power = 0;
    double before = aperture.weight(index, with(term.trace, 0), point);
    for (int element = 0; element + 1 < count; ++element) {
      const double weight = aperture.weight(index, with(term.trace, element + 1), point);
      if (gap_after(element) > 0) changes += (weight - before) * (weight - before) / gap_after(element);
      power += (weight * weight + before * before) / 2 * gap_after(element);
      before = weight;
    }
    if (power > 0) squares += changes / power;
  }
  window_cycles_[index] = std::sqrt(squares / static_cast<double>(some.size())) / (2 * pi);
}

double Survey::elements_needed(int index, glm::ivec3 size) const {
  // The fourth moment of the cycles, for voxels spread evenly over a box. The error grows steeply with them.
  const Vec3 sides(glm::min(size, slab_.counts));
  const Vec3 variances = (sides * sides - 1.0) / 12.0;
  double fourth = 0;
  for (int axis = 0; axis < 3; ++axis) {
    fourth += variances[axis] * (3 * glm::dot(moments_[index][axis], variances) -
                                 1.2 * moments_[index][axis][axis] * variances[axis]);
  }
  // The factors are fitted to what `fit_merge` finds.
  return 3.3 + std::hypot(6.4 * std::pow(fourth, 0.25), 10 * window_cycles_[index]);
}

void Survey::measure_slopes(const Aperture& aperture) {
  const glm::ivec3 counts = aperture.counts();
  // In no smooth order, any element may be the outermost.
  const auto some_of = [&](int index) {
    return evenly_spread(counts[index], aperture.lattice && index != transmits ? 7
                                        : aperture.is_smooth(index)            ? 24
                                                                               : 256);
  };
  const VoxelBox corners{{0, 0, 0}, glm::min(slab_.counts, 3)};
  for (std::size_t corner = 0; corner < corners.voxels(); ++corner) {
    const Vec3 point =
        position(Vec3(corners.index(corner) * (slab_.counts - 1)) / Vec3(glm::max(corners.counts - 1, 1)));
    Slopes& slopes = slopes_.emplace_back();
    for (const int transmit : some_of(transmits))
      slopes[0].push_back(aperture.slope(transmits, {0, 0, transmit}, point));
    for (const int line : some_of(lines)) {
      for (const int column : some_of(columns))
        slopes[1].push_back(aperture.slope(columns, {column, line, 0}, point));
    }
  }
}

double Survey::path_change(const Vec3& voxels) const {
  double most = 0;
  for (const Vec3 signs : {Vec3(1, 1, 1), Vec3(-1, 1, 1), Vec3(1, -1, 1), Vec3(1, 1, -1)}) {
    const Vec3 way = signs * voxels;
    for (const Slopes& slopes : slopes_) {
      double low = 0;
      double high = 0;
      for (const std::vector<Vec3>& part : slopes) {
        double least = HUGE_VAL;
        double greatest = -HUGE_VAL;
        for (const Vec3& slope : part) {
          least = std::min(least, glm::dot(slope, way));
          greatest = std::max(greatest, glm::dot(slope, way));
        }
        low += least;
        high += greatest;
      }
      most = std::max({most, high, -low});
    }
  }
  return 1.04 * most;  // The steepest slope may lie between those that were measured.
}

}  // namespace glbeam::factorized
