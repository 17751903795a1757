#include "core/stages/autofocus/screen_stage.hpp"

#include <Eigen/Dense>
#include <numeric>

#include "core/schemes/resolve.hpp"
#include "core/stages/autofocus/search.hpp"
#include "core/stages/channels/read.hpp"

namespace glbeam {
namespace {

// Each round also mends the transmits, so that the next sees a sharper beam.
constexpr int screen_rounds = 6;
// Farther neighbours keep errors from adding up along the row, but their phases wrap sooner.
constexpr int most_lag = 3;
constexpr double most_channel_values = 1 << 22;
constexpr double least_gain_db = 0.1;
// A flat reflector under few transmits grows ever sharper as the delays become a lens that makes it a point.
// A true screen settles, and is no stronger than a body wall, or than half a period.
constexpr double settled_periods = 0.01;
constexpr double strongest_screen = 150e-9;

// [receiver][lag - 1]. Bright voxels count most: at others, each channel hears something off the axis.
Eigen::MatrixXcd neighbour_correlations(std::span<const std::complex<float>> values, int receivers) {
  Eigen::MatrixXcd sums = Eigen::MatrixXcd::Zero(receivers, most_lag);
  for (; !values.empty(); values = values.subspan(receivers)) {
    const double weight = std::norm(std::accumulate(values.begin(), values.begin() + receivers, Complex(),
                                                    [](Complex sum, Complex value) { return sum + value; }));
    for (int lag = 1; lag <= most_lag; ++lag) {
      for (int first = 0; first + lag < receivers; ++first)
        sums(first, lag - 1) += weight * Complex(values[first + lag]) * std::conj(Complex(values[first]));
    }
  }
  return sums;
}

// By least squares, in cycles, and without the mean and the tilt, which only move the image.
Eigen::VectorXd lateness(const Eigen::MatrixXcd& correlations) {
  const Eigen::Index count = correlations.rows();
  const double strongest = std::max(correlations.cwiseAbs().maxCoeff(), 1e-300);
  Eigen::MatrixXd normal = 1e-9 * Eigen::MatrixXd::Identity(count, count);
  Eigen::VectorXd steps = Eigen::VectorXd::Zero(count);
  for (int lag = 1; lag <= most_lag; ++lag) {
    for (Eigen::Index first = 0; first + lag < count; ++first) {
      const Complex correlation = correlations(first, lag - 1);
      // An element that heard nothing follows its neighbours.
      const double weight = std::abs(correlation) / strongest + 1e-5;
      const double step = -std::arg(correlation) / (2 * pi) * (weight - 1e-5);
      normal(first, first) += weight;
      normal(first + lag, first + lag) += weight;
      normal(first + lag, first) -= weight;
      steps(first + lag) += step;
      steps(first) -= step;
    }
  }
  const Eigen::VectorXd late = normal.ldlt().solve(steps);
  Eigen::MatrixXd line(count, 2);
  line << Eigen::VectorXd::Ones(count), Eigen::VectorXd::LinSpaced(count, -1, 1);
  const Eigen::MatrixXd weighted = normal.diagonal().asDiagonal() * line;
  return late - line * (weighted.transpose() * line).ldlt().solve(weighted.transpose() * late);
}

}  // namespace

void ScreenStage::check(const Job& job) const {
  ReceiverList::in_row(job.source->acquisition().groups, "estimate_delays");
  if (gives_real_images(job.recipe))
    throw InputError("estimate_delays needs a phase, which RF lacks without a filter");
  if (job.settings.beamform.fit_window)
    throw InputError("fit_window needs straight paths, and does not go with estimate_delays");
  if (job.settings.beamform.algorithm == Algorithm::factorized)
    throw InputError("algorithm must be direct or auto here: the factorized sum cannot take estimate_delays");
}

std::optional<SearchStage::Found> ScreenStage::search(const Job& job, const Progress& progress) {
  const Acquisition& acquisition = job.source->acquisition();
  const ReceiverList listed(acquisition.groups);
  const ReceiverList row = ReceiverList::in_row(acquisition.groups, "estimate_delays");
  const double frequency = job.center_frequency();
  const Grid grid = focus_grid(job.recipe.grid, imaged_sound_speed(job.recipe) / frequency,
                               most_channel_values / row.size());
  const auto recipe_with = [&](BeamformSettings settings) {
    settings.beamformer = Beamformer::das;
    return resolve(acquisition, settings, grid);
  };
  const auto step = [&](int index) { return part_of(progress, index, screen_rounds + 2); };

  BeamformSettings settings = job.settings.beamform;
  std::vector<double>& delays = settings.element_delays;
  std::vector<std::complex<float>> values(grid.voxels() * row.size());
  bool is_settled = false;
  for (int round = 0; round < screen_rounds && !is_settled; ++round) {
    Recipe recipe = recipe_with(settings);
    recipe.window = Window::uniform;
    if (!read_channels(executor_, *input_, recipe, 0, row, values, step(round))) return std::nullopt;
    const Eigen::VectorXd late = lateness(neighbour_correlations(values, row.size()));
    is_settled = late.norm() < settled_periods * std::sqrt(row.size());
    delays.resize(listed.size());
    for (int place = 0; place < row.size(); ++place) {
      double& delay = delays[listed.index_of(row.receivers()[place])];
      delay = round_to_parts(delay + late(place) / frequency, 1e11);
    }
  }
  const double spread =
      std::sqrt(std::inner_product(delays.begin(), delays.end(), delays.begin(), 0.0) / listed.size());
  if (!is_settled || spread > std::max(strongest_screen, 0.5 / frequency)) {
    return Found{job.settings.beamform,
                 {{"the element delays do not settle on a likely screen, so none are used; choose a region "
                   "of points, or of speckle under many transmits"}}};
  }
  const std::optional<double> before = sharpness_by(recipe_with(job.settings.beamform), step(screen_rounds));
  const std::optional<double> after =
      before ? sharpness_by(recipe_with(settings), step(screen_rounds + 1)) : before;
  if (!before || !after) return std::nullopt;

  const double gain_db = 5 * std::log10(*after / *before);
  if (!(gain_db >= least_gain_db))
    return Found{job.settings.beamform, {{"no element delays were found that make this region sharper"}}};
  return Found{
      settings,
      {{fmt::format("the estimated element delays, of {:.0f} ns RMS, raise the sharpness by {:.1f} dB",
                    spread * 1e9, gain_db)}}};
}

}  // namespace glbeam
