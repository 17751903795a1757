#include "core/stages/factorized/schedule.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>

#include "core/model/arithmetic.hpp"
#include "generated/factorized.hpp"

namespace glbeam::factorized {
namespace {

// Seconds, fitted to the benchmarks' times under many schedules.
constexpr double merge_term = 0.72e-12;  // With 7 taps.
constexpr double stored_sample = 2.8e-12;
constexpr double lattice_term = 1e-12;  // Of the last pass, without its taps.
constexpr double other_term = 0.6e-12;
constexpr double finish_tap = 0.2e-12;
constexpr double finish_column = 2.5e-12;
constexpr double lone_term = 5e-8;  // In one invocation.
// A warp of the last pass should stay within one box.
constexpr int least_box_exponent = 5;

double product(glm::ivec3 counts) { return static_cast<double>(counts.x) * counts.y * counts.z; }
int sum(glm::ivec3 values) { return values.x + values.y + values.z; }

// The cost is nearly convex in the logarithms of the sizes, so for each order of indices it goes downhill.
class Search {
 public:
  Search(const Aperture& aperture, const Survey& survey, const KernelShape& shape)
      : aperture_(aperture),
        survey_(survey),
        shape_(shape),
        least_cost_(slab_cost({}, aperture, survey, shape)) {
    for (int axis = 0; axis < 3; ++axis)
      whole_[axis] = static_cast<int>(std::bit_width(static_cast<unsigned>(survey.slab().counts[axis] - 1)));
    boxes_.resize(VoxelBox{{}, whole_ + 1}.voxels());
  }

  std::vector<Level> best() {
    const auto indices = static_cast<std::size_t>(std::ranges::count(aperture_.mergeable, true));
    most_levels_ = indices == 3 ? 5 : 4;
    extend({});
    return best_;
  }

 private:
  using Exponents = std::vector<glm::ivec3>;
  struct Box {
    glm::ivec3 counts{0};
    double reach = 0;
  };

  const Box& box(glm::ivec3 exponents) {
    Box& known = boxes_[VoxelBox{{}, whole_ + 1}.voxel(exponents)];
    if (known.counts.x > 0) return known;
    const glm::ivec3 size = glm::ivec3(1) << exponents;
    for (int index = 0; index < 3; ++index)
      known.counts[index] = static_cast<int>(
          std::clamp(survey_.elements_needed(index, size) + 0.5, double{fewest_elements}, 1e6));
    known.reach = survey_.path_change(first_centre(size, survey_.slab()));
    return known;
  }

  // Infinite unless the boxes nest.
  double cost(std::vector<Level>& levels, const Exponents& exponents) {
    if (sum(exponents.back()) < std::min(least_box_exponent, sum(whole_))) return HUGE_VAL;
    glm::ivec3 counts = aperture_.counts();
    glm::ivec3 above = whole_;
    bool all_save = true;
    for (std::size_t k = 0; k < levels.size(); ++k) {
      if (glm::clamp(exponents[k], glm::ivec3(0), above) != exponents[k]) return HUGE_VAL;
      above = exponents[k];
      Level& level = levels[k];
      const Box& own = box(above);
      all_save = all_save && own.counts[level.index] <= most_kept * counts[level.index];
      counts[level.index] = own.counts[level.index];
      const auto later = static_cast<double>(levels.size() - 1 - k);
      level = {level.index, glm::ivec3(1) << above, counts,
               window_for(own.reach + shape_.finish_margin() + later * shape_.merge_margin())};
    }
    const double total = slab_cost(levels, aperture_, survey_, shape_);
    if (all_save && total < least_cost_) {
      least_cost_ = total;
      best_ = levels;
    }
    return total;
  }

  // Doubles or halves one side, or one at the expense of another, in a run of levels.
  bool step_down(std::vector<Level>& levels, Exponents& exponents, double& least) {
    static const std::array<glm::ivec3, 6> moves{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, -1, 0}, {1, 0, -1}, {0, 1, -1}}};
    const Exponents start = exponents;
    Exponents trial;
    for (std::size_t first = 0; first < start.size(); ++first) {
      for (std::size_t move = 0; move < 2 * moves.size(); ++move) {
        trial = start;
        for (std::size_t last = first; last < start.size(); ++last) {
          trial[last] += move % 2 == 0 ? moves[move / 2] : -moves[move / 2];
          if (const double found = cost(levels, trial); found < least) {
            least = found;
            exponents = trial;
          }
        }
      }
    }
    return exponents != start;
  }

  // The sides shrink at one rate, down to a box of 128 voxels.
  [[nodiscard]] Exponents first_guess(int levels) const {
    const double last = std::min(7.0 / std::max(sum(whole_), 1), 1.0);
    Exponents exponents;
    for (int level = 1; level <= levels; ++level)
      exponents.emplace_back(Vec3(whole_) * std::lerp(1.0, last, static_cast<double>(level) / levels) + 0.5);
    return exponents;
  }

  // An index follows itself only if no other was merged before.
  void extend(const std::vector<Level>& before) {
    for (int index = 0; index < 3 && before.size() < most_levels_; ++index) {
      const auto is_same = [&](const Level& level) { return level.index == index; };
      if (!aperture_.mergeable[index] ||
          (!before.empty() && is_same(before.back()) && !std::ranges::all_of(before, is_same)))
        continue;
      std::vector<Level> levels = before;
      levels.push_back({index});
      Exponents exponents = first_guess(static_cast<int>(levels.size()));
      for (double least = cost(levels, exponents); step_down(levels, exponents, least);) {
      }
      extend(levels);
    }
  }

  const Aperture& aperture_;
  const Survey& survey_;
  const KernelShape& shape_;
  glm::ivec3 whole_{0};  ///< The exponents of a box that holds the slab.
  std::size_t most_levels_ = 0;
  std::vector<Box> boxes_;
  std::vector<Level> best_;
  double least_cost_;
};

}  // namespace

int window_for(double reach) { return round_up(2 * static_cast<int>(std::lround(reach)), merge_run); }

glm::ivec3 box_counts(glm::ivec3 voxels, glm::ivec3 size) { return (voxels + size - 1) / size; }

double merge_cost(const Level& level, glm::ivec3 input_counts, double boxes, const KernelShape& shape) {
  const double starts = product(input_counts) / input_counts[level.index];
  const double arithmetic = (product(input_counts) + 2 * starts) * (shape.merge_taps + 12) / 19 * merge_term;
  const double traffic = product(level.counts) * stored_sample;
  return boxes * level.window * (arithmetic + traffic);
}

double finish_cost(glm::ivec3 counts, double voxels, bool lattice, const KernelShape& shape) {
  counts[columns] = round_up(counts[columns], column_block);
  // Frames of an ensemble share their geometry.
  const double geometry = (lattice ? lattice_term : other_term) / (shape.for_ensembles ? 5 : 1);
  return voxels *
         (product(counts) * (geometry + shape.finish_taps * finish_tap) + counts[columns] * finish_column);
}

double slab_cost(std::span<const Level> levels, const Aperture& aperture, const Survey& survey,
                 const KernelShape& shape) {
  const glm::ivec3 voxels = survey.slab().counts;
  glm::ivec3 counts = aperture.counts();
  double total = 0;
  for (const Level& level : levels) {
    total += merge_cost(level, counts, product(box_counts(voxels, level.size)), shape);
    counts = level.counts;
  }
  // Whole blocks of columns are skipped outside the aperture.
  const double part =
      std::min(survey.part_inside() + static_cast<double>(column_block) / counts[columns], 1.0);
  // Few voxels with many terms leave most of a GPU idle.
  return total + part * std::max(finish_cost(counts, product(voxels), aperture.lattice.has_value(), shape),
                                 product(counts) * lone_term);
}

double direct_cost(const Aperture& aperture, const Survey& survey) {
  const double terms_a_second = aperture.counts()[transmits] < 4 ? 1.1e12 : 1.6e12;
  return product(survey.slab().counts) * product(aperture.counts()) * survey.part_inside() / terms_a_second;
}

std::vector<Level> choose_schedule(const Aperture& aperture, const Survey& survey, const KernelShape& shape) {
  return survey.terms().empty() ? std::vector<Level>() : Search(aperture, survey, shape).best();
}

}  // namespace glbeam::factorized
