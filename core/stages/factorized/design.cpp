#include "core/stages/factorized/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <glm/common.hpp>

#include "core/stages/factorized/slabs.hpp"

namespace glbeam {
namespace factorized {
namespace {

// Errors are powers, relative to the image's: -33.3, -30.5, -46 and -37 dB.
constexpr double slab_budget = 4.7e-4;
constexpr double slab_end_budget = 9e-4;  // The survey misses the worst corners, which add up to 2 dB.
constexpr double merge_taps_budget = 2.5e-5;
constexpr double finish_taps_budget = 2e-4;
// A fit is scored on its own sample, and the errors of successive merges are largest at the same corners.
constexpr double fit_error_factor = 2;
constexpr double usual_fit_error_factor = 1.6;  // Over drawn geometries, where the first is on the safe side.

// Errors gather in ghosts about a bright point, which should be as faint as those of linear interpolation.
double finish_budget(const Band& band) { return std::min(finish_taps_budget, band.linear_error() / 50); }

// What the taps leave, as far as ghosts allow, from -49 to -43 dB.
double fit_budget(const Factorization& factorization, std::size_t merges) {
  const double left = (slab_budget - factorization.finish_taps().error) / static_cast<double>(merges) -
                      factorization.merge_taps().error;
  return std::clamp(std::min(left / fit_error_factor, factorization.band().linear_error() / 70), 1.2e-5,
                    5e-5);
}

constexpr std::size_t most_groups_designed = 4;
// Longer traces leave the last pass too few bits for the place between two samples.
constexpr int most_samples = 65000;

// From the last merge back, since each reads a little more than the next needs.
void set_windows(std::vector<Merge>& merges, const Survey& survey, const KernelShape& shape) {
  const VoxelBox& slab = survey.slab();
  for (std::size_t k = merges.size(); k-- > 0;) {
    const glm::ivec3 size = merges[k].level.size;
    const Vec3 centre = first_centre(size, slab);
    if (k + 1 == merges.size()) {
      merges[k].reach = survey.path_change(centre) + shape.finish_margin();
    } else {
      const glm::ivec3 child = merges[k + 1].level.size;
      const Vec3 first = first_centre(child, slab);
      const Vec3 last = first + Vec3((box_counts(glm::min(size, slab.counts), child) - 1) * child);
      merges[k].reach = merges[k + 1].reach + survey.path_change(glm::max(centre - first, last - centre)) +
                        shape.merge_margin();
    }
    merges[k].level.window = window_for(merges[k].reach);
  }
}

Slab fit_slab(const Aperture& aperture, const Survey& survey, const std::vector<Level>& schedule,
              const Factorization& factorization) {
  const KernelShape& shape = factorization.shape();
  std::array<std::vector<double>, 3> places = aperture.places;
  glm::ivec3 counts = aperture.counts();
  Slab slab{.voxels = survey.slab(), .direct_seconds = direct_cost(aperture, survey)};
  // The last pass pads the columns, so more of them cost it nothing, and that merge errs less than it may.
  const auto is_of_columns = [](const Level& level) { return level.index == columns; };
  const auto last_of_columns = std::find_if(schedule.rbegin(), schedule.rend(), is_of_columns);
  const Level* padded = last_of_columns != schedule.rend() ? &*last_of_columns : nullptr;
  double end_budget = slab_end_budget - factorization.finish_taps().error -
                      static_cast<double>(schedule.size()) * factorization.merge_taps().error;
  end_budget = std::max(end_budget, slab_budget);
  double shares = static_cast<double>(schedule.size()) - (padded != nullptr ? 0.5 : 0);
  for (const Level& level : schedule) {
    const int index = level.index;
    const double share = &level == padded ? 0.5 : 1;
    auto weights = fit_merge(aperture, survey,
                             {.index = index,
                              .inputs = places[index],
                              .size = level.size,
                              .guess = level.counts[index],
                              .multiple = &level == padded ? column_block : 1,
                              .budget = fit_budget(factorization, schedule.size()),
                              .end_budget = end_budget * std::min(1 / shares, 1.0)});
    shares -= share;
    if (!weights) continue;
    end_budget -= weights->end_error;
    places[index] = weights->places;
    counts[index] = static_cast<int>(places[index].size());
    slab.merges.push_back({{index, level.size, counts}, std::move(*weights)});
  }
  set_windows(slab.merges, survey, shape);

  std::vector<Level> levels;
  for (const Merge& merge : slab.merges) levels.push_back(merge.level);
  slab.seconds = slab_cost(levels, aperture, survey, shape);
  if (const double unmerged = slab_cost({}, aperture, survey, shape); unmerged <= slab.seconds) {
    slab.merges.clear();
    slab.seconds = unmerged;
  }
  return slab;
}

// A window would have to hold both sides of a jump.
bool path_jumps(const Transmit& transmit, const Grid& grid) {
  if (transmit.wave == Wave::delays) return transmit.converging;
  return transmit.axial_focus && transmit.axial_focus->depth > 0 &&
         classify_paths({transmit}, grid) == Paths::any;
}

}  // namespace
}  // namespace factorized

std::optional<std::string> Factorization::obstacle(const Recipe& recipe) {
  if (recipe.beamformer != Beamformer::das)
    return fmt::format("the {} beamformer needs each receiver apart", name_of(recipe.beamformer));
  if (recipe.refraction)
    return "the factorized sum needs straight paths, with no medium, lens or element_delays";
  if (recipe.grid.kind() != GridKind::box) return "the voxels are not those of a box";
  if (recipe.groups.front().edges) return "fit_window gives each voxel a window of its own";
  if (recipe.groups.size() > factorized::most_groups_designed)
    return "the receivers change from event to event";
  if (recipe.filter.output_samples(recipe.raw.samples) > factorized::most_samples)
    return fmt::format("the filtered traces have more than {} samples", factorized::most_samples);
  for (const Group& group : recipe.groups) {
    if (std::ranges::any_of(group.transmits,
                            [&](const Transmit& each) { return factorized::path_jumps(each, recipe.grid); }))
      return "a transmit's arrival time jumps at the depth of its focus";
  }
  return std::nullopt;
}

Factorization::Factorization(const Recipe& recipe) : recipe_(recipe), band_(recipe) {
  merge_taps_ = band_.merge_taps(factorized::merge_taps_budget);
  finish_taps_ = band_.finish_taps(factorized::finish_budget(band_));
  // A frame of so few events is part of an ultrafast series. The frames at hand have no say, so all are
  // summed alike.
  shape_.for_ensembles = recipe.raw.events < 8;
  shape_.merge_taps = merge_taps_.count;
  shape_.finish_taps = finish_taps_.count;
}

const std::vector<factorized::Design>& Factorization::designs(int first, int last) {
  using namespace factorized;
  std::vector<Design>& made = designs_[{first, last}];
  if (!made.empty()) return made;
  for (const Group& group : heard_on(recipe_.groups, first, last)) {
    const OrderedGroup ordered(group);
    Design design{ordered, {ordered, recipe_}};
    const std::vector<ScheduledSlab> scheduled =
        scheduled_slabs(recipe_.grid, design.aperture, band_, shape_);
    std::vector<std::future<Slab>> slabs;
    slabs.reserve(scheduled.size());
    for (const ScheduledSlab& slab : scheduled)
      slabs.push_back(std::async(std::launch::async,
                                 [&] { return fit_slab(design.aperture, slab.survey, slab.levels, *this); }));
    for (std::future<Slab>& slab : slabs) design.slabs.push_back(slab.get());
    made.push_back(std::move(design));
  }
  return made;
}

factorized::Prediction Factorization::prediction() {
  factorized::Prediction result;
  double error = 0;
  for (const factorized::Design& design : designs()) {
    for (const factorized::Slab& slab : design.slabs) {
      result.seconds += slab.seconds;
      result.direct_seconds += slab.direct_seconds;
      result.merges = result.merges || !slab.merges.empty();
      // On noise, a slab's power goes with its terms, as the direct sum's time does.
      for (const factorized::Merge& merge : slab.merges)
        error += (factorized::usual_fit_error_factor * merge.weights.error + merge_taps_.error) *
                 slab.direct_seconds;
    }
  }
  result.error_db = 10 * std::log10(finish_taps_.error + (error > 0 ? error / result.direct_seconds : 0));
  return result;
}

}  // namespace glbeam
