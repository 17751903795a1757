#include "core/stages/factorized/band.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "generated/factorized.hpp"

namespace glbeam::factorized {
namespace {

constexpr int bins = 128;
constexpr int most_merge_taps = 17;
constexpr int most_finish_taps = 12;

double bin_frequency(int bin) { return (bin + 0.5) / bins - 0.5; }

// At `offset` cycles a sample from the filtered traces' mixing frequency.
double power_at(double offset, const Recipe& recipe) {
  const Sampling output = recipe.filter.output_sampling(recipe.sampling);
  const Pulse& pulse = recipe.pulse;
  const auto echoes = [&](double centre) {
    const double apart = std::remainder(offset - (centre - output.mixing_frequency) / output.rate, 1.0);
    // The amplitude is a half at half the bandwidth.
    return std::pow(0.25, std::pow(2 * apart * output.rate / pulse.bandwidth.value_or(output.rate), 2));
  };
  const bool is_real = !recipe.raw.complex && recipe.filter.shift == 0;
  // The matched filter gives a chirp's band.
  const double power =
      pulse.chirp ? 1 : echoes(pulse.center_frequency) + (is_real ? echoes(-pulse.center_frequency) : 0);

  const Complex turn = phasor((recipe.filter.shift + offset * output.rate) / recipe.sampling.rate);
  Complex response;
  for (auto tap = recipe.filter.taps.rbegin(); tap != recipe.filter.taps.rend(); ++tap)
    response = response * turn + *tap;
  // Measured echoes stray from the stated band, as far as a receive filter lets them.
  const double floor = recipe.filter.taps.size() > 2 ? 0.03 : 0;
  return std::max(power, floor) * std::norm(response) * (pulse.chirp ? std::norm(response) : 1);
}

// Real taps on whole samples, for a signal of that correlation. The samples have been sharpened.
class Interpolator {
 public:
  Interpolator(const std::vector<double>& correlation, int count, glm::dvec2 sharpening = {})
      : correlation_(correlation), count_(count), sharpening_(sharpening), among_taps_(count, count) {
    for (int tap = 0; tap < count; ++tap)
      among_taps_.col(tap) =
          sharpened<Eigen::VectorXd>(tap * tap_steps, [&](int place) { return with_taps(place); });
    // A little white noise keeps the taps tame where the band is empty.
    solver_.compute(among_taps_ + 1e-5 * Eigen::MatrixXd::Identity(count, count));
  }

  // Places are in steps from the first tap.
  [[nodiscard]] Eigen::VectorXd best_taps(int place) const { return solver_.solve(with_taps(place)); }
  [[nodiscard]] double error(const Eigen::VectorXd& taps, int place) const {
    return 1 - 2 * taps.dot(with_taps(place)) + taps.dot(among_taps_ * taps);
  }

 private:
  template <class Value>
  [[nodiscard]] Value sharpened(int place, const auto& at) const {
    return (1 + 2 * (sharpening_.x + sharpening_.y)) * at(place) -
           sharpening_.x * (at(place - tap_steps) + at(place + tap_steps)) -
           sharpening_.y * (at(place - 2 * tap_steps) + at(place + 2 * tap_steps));
  }

  [[nodiscard]] Eigen::VectorXd with_taps(int place) const {
    Eigen::VectorXd values(count_);
    for (int tap = 0; tap < count_; ++tap)
      values[tap] = sharpened<double>(place - tap * tap_steps,
                                      [&](int apart) { return correlation_.at(std::abs(apart)); });
    return values;
  }

  const std::vector<double>& correlation_;
  int count_;
  glm::dvec2 sharpening_;
  Eigen::MatrixXd among_taps_;
  Eigen::LDLT<Eigen::MatrixXd> solver_;
};

}  // namespace

Band::Band(const Recipe& recipe) : below_(bins), correlation_(std::size_t{most_merge_taps + 4} * tap_steps) {
  const Sampling output = recipe.filter.output_sampling(recipe.sampling);
  carrier_ = output.mixing_frequency / output.rate;
  std::vector<double> powers(bins);
  for (int bin = 0; bin < bins; ++bin) powers[bin] = power_at(bin_frequency(bin), recipe) + 1e-300;
  const double total = std::reduce(powers.begin(), powers.end());
  for (int bin = 0; bin < bins; ++bin) {
    Complex wave = powers[bin] / total;
    below_[bin] = wave.real() + (bin > 0 ? below_[bin - 1] : 0);
    const Complex turn = phasor(bin_frequency(bin) / tap_steps);
    for (double& value : correlation_) {
      value += wave.real();
      wave *= turn;
    }
  }
}

double Band::frequency(double part) const {
  return carrier_ + bin_frequency(std::min<int>(
                        static_cast<int>(std::ranges::lower_bound(below_, part) - below_.begin()), bins - 1));
}

MergeTaps Band::merge_taps_of(int count) const {
  const Interpolator interpolator(correlation_, count);
  const int steps = merge_load * tap_steps;
  MergeTaps result{count};
  for (int step = 0; step < steps; ++step) {
    const int place = (count - 1) / 2 * tap_steps + step - steps / 2;
    const Eigen::VectorXd taps = interpolator.best_taps(place);
    result.rows.emplace_back(taps.begin(), taps.end());
    result.error += interpolator.error(taps, place) / steps;
  }
  return result;
}

FinishTaps Band::finish_taps_of(int count, glm::dvec2 sharpening) const {
  const Interpolator interpolator(correlation_, count, sharpening);
  constexpr int points = 16;
  const int terms = count == 3 ? 3 : 4;  // Of the polynomials.
  const auto place = [&](int point) {
    return (count - 2) * tap_steps / 2 + (2 * point + 1) * tap_steps / (2 * points);
  };
  Eigen::MatrixXd powers(points, terms);
  Eigen::MatrixXd best(points, count);
  for (int point = 0; point < points; ++point) {
    for (int term = 0; term < terms; ++term)
      powers(point, term) = std::pow((point + 0.5) / points - 0.5, term);
    best.row(point) = interpolator.best_taps(place(point));
  }
  const Eigen::MatrixXd normal = powers.transpose() * powers;
  const Eigen::MatrixXd series =
      Eigen::LDLT<Eigen::MatrixXd>(normal).solve(Eigen::MatrixXd(powers.transpose() * best));
  FinishTaps result{.count = count, .sharpening = sharpening};
  for (int tap = 0; 2 * tap < count; ++tap)
    result.series.emplace_back(series(0, tap), series(1, tap), series(2, tap),
                               terms > 3 ? series(3, tap) : 0);
  const Eigen::MatrixXd fitted = powers * series;
  for (int point = 0; point < points; ++point)
    result.error += interpolator.error(fitted.row(point), place(point)) / points;
  return result;
}

// Downhill from no sharpening, in ever smaller steps. Much of it would magnify the rounding of half floats.
FinishTaps Band::sharpened_taps(int count) const {
  FinishTaps best = finish_taps_of(count, {});
  for (double step = 0.16; step > 0.004;) {
    const glm::dvec2 start = best.sharpening;
    for (const glm::dvec2 move : {glm::dvec2(1, -0.2), {-1, 0.2}, {0, 0.2}, {0, -0.2}}) {
      if (const glm::dvec2 tried = start + step * move; std::abs(tried.x) + std::abs(tried.y) < 0.6)
        best = std::ranges::min(best, finish_taps_of(count, tried), {}, &FinishTaps::error);
    }
    if (best.sharpening == start) step /= 2;
  }
  return best;
}

double Band::linear_error() const {
  const Interpolator interpolator(correlation_, 2);
  double error = 0;
  for (int place = 0; place < tap_steps; ++place) {
    const double part = static_cast<double>(place) / tap_steps;
    error += interpolator.error(Eigen::Vector2d(1 - part, part), place) / tap_steps;
  }
  return error;
}

MergeTaps Band::merge_taps(double budget) const {
  for (int count = 5;; count += merge_load) {
    MergeTaps taps = merge_taps_of(count);
    if (taps.error <= budget || count + merge_load > most_merge_taps) return taps;
  }
}

FinishTaps Band::finish_taps(double budget) const {
  for (int count = 3;; ++count) {
    FinishTaps taps = sharpened_taps(count);
    if (taps.error <= budget || count == most_finish_taps) return taps;
  }
}

}  // namespace glbeam::factorized
