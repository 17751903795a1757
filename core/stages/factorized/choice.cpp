#include "core/stages/factorized/choice.hpp"

#include <algorithm>

#include "core/model/error.hpp"

namespace glbeam {
namespace {

constexpr std::size_t most_kept_designs = 4;
constexpr double promised_error_db = -33;

std::string_view why_nothing_merges(Factorization& factorization) {
  const bool has_regular_index =
      std::ranges::any_of(factorization.designs(), [](const factorized::Design& design) {
        return std::ranges::count(design.aperture.mergeable, true) > 0;
      });
  if (has_regular_index)
    return "no merge would save work, since the voxels or the elements are too few or too far apart, or the "
           "beams too narrow";
  return factorized::has_smooth_window(factorization.recipe())
             ? "nothing can be merged, since it takes 8 to 384 like transmits or receivers in a row"
             : "nothing can be merged, since the receivers need the hann or tukey window";
}

double gain_of(const factorized::Prediction& prediction) {
  return prediction.merges ? prediction.direct_seconds / prediction.seconds : 0;
}

}  // namespace

std::shared_ptr<Factorization> SumChooser::factorization_of(const Recipe& recipe) {
  const auto found =
      std::ranges::find_if(latest_, [&](const auto& each) { return each->recipe() == recipe; });
  if (found != latest_.end()) return *found;
  if (latest_.size() == most_kept_designs) latest_.pop_front();
  return latest_.emplace_back(std::make_shared<Factorization>(recipe));
}

std::shared_ptr<Factorization> SumChooser::choose(const Recipe& recipe, Algorithm algorithm,
                                                  const DeviceLimits& limits) {
  if (algorithm == Algorithm::direct) return nullptr;
  const std::optional<std::string> obstacle = Factorization::obstacle(recipe);
  if (algorithm == Algorithm::factorized) {
    if (obstacle) throw InputError("algorithm must be direct or auto here: {}", *obstacle);
    std::shared_ptr<Factorization> factorization = factorization_of(recipe);
    if (!factorization->prediction().merges)
      throw InputError("algorithm must be direct or auto here: {}", why_nothing_merges(*factorization));
    return factorization;
  }
  if (obstacle || recipe.interpolation == Interpolation::nearest || !repays_design(recipe, limits))
    return nullptr;
  std::shared_ptr<Factorization> factorization = factorization_of(recipe);
  return gain_of(factorization->prediction()) >= 1.5 ? factorization : nullptr;
}

double term_count(const Recipe& recipe) {
  std::size_t traces = 0;
  for (const Group& group : recipe.groups) traces += group.transmits.size() * group.receivers.size();
  return static_cast<double>(traces) * static_cast<double>(recipe.grid.voxels());
}

bool repays_design(const Recipe& recipe, const DeviceLimits& limits) {
  return term_count(recipe) >= (limits.software ? 1e8 : 1e9);
}

std::vector<std::string> factorized_notes(Factorization& factorization) {
  std::vector<std::string> notes;
  if (const Interpolation chosen = factorization.recipe().interpolation; chosen != Interpolation::linear)
    notes.push_back(
        fmt::format("the factorized sum has taps of its own, in place of {} interpolation", name_of(chosen)));
  if (const double error = factorization.prediction().error_db; error > promised_error_db) {
    notes.push_back(fmt::format(
        "the echoes fill so much of the sampled band that the factorized sum errs by about {:.0f} dB; "
        "the direct sum's interpolation errs more, and a lower decimation helps both",
        error));
  }
  return notes;
}

std::optional<std::string> faster_sum_note(const Recipe& recipe) {
  const double gain = Factorization::obstacle(recipe) ? 0 : gain_of(Factorization(recipe).prediction());
  if (gain < 3) return std::nullopt;
  return fmt::format("the factorized algorithm would sum this about {:.0f} times as fast; see --algorithm",
                     gain);
}

}  // namespace glbeam
