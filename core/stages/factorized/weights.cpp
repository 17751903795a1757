#include "core/stages/factorized/weights.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/model/arithmetic.hpp"

namespace glbeam::factorized {
namespace {

// Of a term at a slab's end. A little of it lowers the error there far more than it raises the mean.
constexpr double end_weight = 0.15;

// Evenly spread, but a gap between inputs counts as one step at most, since each input finishes at most one
// sum.
std::vector<double> output_places(const std::vector<double>& inputs, int count) {
  std::vector<double> way = inputs;
  for (int round = 0; round < 8; ++round) {
    const double step = (way.back() - way.front()) / (count - 1);
    for (std::size_t i = 1; i < way.size(); ++i)
      way[i] = way[i - 1] + std::min(inputs[i] - inputs[i - 1], step);
  }
  std::vector<double> places;
  for (int k = 0; k < count; ++k) {
    const double wanted = std::lerp(way.front(), way.back(), k / (count - 1.0));
    const std::size_t next = std::upper_bound(way.begin() + 1, way.end() - 1, wanted) - way.begin();
    const double gap = way[next] - way[next - 1];
    places.push_back(std::lerp(inputs[next - 1], inputs[next], gap > 0 ? (wanted - way[next - 1]) / gap : 0));
  }
  return places;
}

// Each input's band of outputs lies about it, as far as steps of one allow.
std::vector<MergeWeights::Row> empty_rows(const std::vector<double>& inputs,
                                          const std::vector<double>& outputs) {
  const int last = std::max(static_cast<int>(outputs.size()) - merge_band, 0);
  std::vector<MergeWeights::Row> rows;
  for (const double input : inputs) {
    const int passed = static_cast<int>(std::ranges::upper_bound(outputs, input) - outputs.begin());
    const int to_come = static_cast<int>(inputs.size() - 1 - rows.size());
    const int first = std::clamp(passed - merge_band / 2, std::max(last - to_come, 0), last);
    rows.push_back({rows.empty() ? 0 : std::min(first, rows.back().first + 1)});
  }
  return rows;
}

class KernelFit {
 public:
  KernelFit(const Aperture& aperture, const Survey& survey, const WantedMerge& wanted)
      : aperture_(aperture), survey_(survey), wanted_(wanted), terms_(survey.terms()) {
    for (const std::vector<Term>& end : survey.end_terms())
      terms_.insert(terms_.end(), end.begin(), end.end());
    inputs_ = sampled_kernel(wanted.inputs);
    // The terms were drawn by their power already, so each counts the same.
    scales_ = inputs_.cwiseAbs2().rowwise().sum();
    for (Eigen::Index row = 0; row < scales_.size(); row += 2) {
      const double power = scales_[row] + scales_[row + 1];
      const double weight = row < 2 * std::ssize(survey.terms()) ? 1 : end_weight;
      scales_[row] = scales_[row + 1] = power > 0 ? std::sqrt(weight / power) : 0;
    }
    inputs_.array().colwise() *= scales_.array();
    powers_ = inputs_.cwiseAbs2().rowwise().sum();
    power_ = powers_.sum();
  }

  [[nodiscard]] MergeWeights fit(int count) const {
    MergeWeights result{output_places(wanted_.inputs, count)};
    result.rows = empty_rows(wanted_.inputs, result.places);
    Eigen::MatrixXd outputs = sampled_kernel(result.places);
    outputs.array().colwise() *= scales_.array();
    Eigen::MatrixXd products(count, count);  // Only a band of them.
    for (int k = 0; k < count; ++k) {
      for (int l = k; l < std::min(k + merge_band, count); ++l)
        products(k, l) = products(l, k) = outputs.col(k).dot(outputs.col(l));
    }

    const int band = std::min(merge_band, count);
    std::vector<double> sums(count);
    Eigen::VectorXd errors = Eigen::VectorXd::Zero(inputs_.rows());
    for (int input = 0; input < inputs_.cols(); ++input) {
      MergeWeights::Row& row = result.rows[input];
      const Eigen::MatrixXd among = products.block(row.first, row.first, band, band);
      Eigen::VectorXd with(band);
      for (int k = 0; k < band; ++k) with[k] = outputs.col(row.first + k).dot(inputs_.col(input));
      const Eigen::VectorXd weights =
          solve(among, with, std::span(result.places).subspan(row.first, band), wanted_.inputs[input]);
      errors += (inputs_.col(input) - outputs.middleCols(row.first, band) * weights).cwiseAbs2();
      for (int k = 0; k < band; ++k) sums[row.first + k] += row.weights[k] = weights[k];
    }
    Eigen::Index first = 0;
    const auto next_error = [&](const std::vector<Term>& terms) {
      const Eigen::Index rows = 2 * std::ssize(terms);
      first += rows;
      return errors.segment(first - rows, rows).sum() / (powers_.segment(first - rows, rows).sum() + 1e-30);
    };
    result.error = next_error(survey_.terms());
    for (const std::vector<Term>& end : survey_.end_terms())
      result.end_error = std::max(result.end_error, next_error(end));
    result.gain = std::ranges::max(sums);
    for (MergeWeights::Row& row : result.rows) {
      for (double& weight : row.weights) weight /= result.gain;
    }
    return result;
  }

 private:
  // What delay-and-sum multiplies each element by, once the traces are aligned on the boxes' centres: a
  // column for each element, with a real and an imaginary row for each of the survey's terms.
  [[nodiscard]] Eigen::MatrixXd sampled_kernel(const std::vector<double>& places) const {
    const int index = wanted_.index;
    const Aperture elements = aperture_.resampled(index, places);
    Eigen::MatrixXd kernel = Eigen::MatrixXd::Zero(2 * std::ssize(terms_), std::ssize(places));
    Eigen::Index row = 0;
    for (const Term& term : terms_) {
      const Vec3 point = survey_.position(term.voxel);
      const Vec3 centre = survey_.centre_of_box(term.voxel, wanted_.size);
      glm::ivec3 trace = term.trace;
      for (trace[index] = 0; trace[index] < kernel.cols(); ++trace[index]) {
        const double weight = elements.weight(index, trace, point);
        if (weight == 0) continue;
        const double cycles =
            term.frequency * (elements.path(index, trace, point) - elements.path(index, trace, centre));
        const std::complex<float> turn =
            std::polar(1.F, static_cast<float>(2 * pi * (cycles - std::floor(cycles))));
        kernel(row, trace[index]) = weight * turn.real();
        kernel(row + 1, trace[index]) = weight * turn.imag();
      }
      row += 2;
    }
    return kernel;
  }

  // Where the survey has few terms, it falls back on a smooth kernel.
  [[nodiscard]] Eigen::VectorXd solve(Eigen::MatrixXd among, Eigen::VectorXd with,
                                      std::span<const double> outputs, double input) const {
    const double prior = 1e-4 * power_ / static_cast<double>(inputs_.cols());
    const double width = (outputs.back() - outputs.front()) / 2 + 1e-30;
    const auto guessed = [&](double apart) { return prior * std::exp(-(apart / width) * (apart / width)); };
    for (int k = 0; k < with.size(); ++k) {
      with[k] += guessed(outputs[k] - input);
      for (int l = 0; l < with.size(); ++l) among(k, l) += guessed(outputs[k] - outputs[l]);
    }
    among.diagonal().array() += 1e-5 * among.diagonal().mean();
    return Eigen::LDLT<Eigen::MatrixXd>(among).solve(with);
  }

  const Aperture& aperture_;
  const Survey& survey_;
  const WantedMerge& wanted_;
  std::vector<Term> terms_;
  Eigen::MatrixXd inputs_;
  Eigen::VectorXd powers_;  ///< Of its rows.
  Eigen::VectorXd scales_;
  double power_ = 0;
};

}  // namespace

std::optional<MergeWeights> fit_merge(const Aperture& aperture, const Survey& survey,
                                      const WantedMerge& wanted) {
  const KernelFit kernel(aperture, survey, wanted);
  const int multiple = wanted.multiple;
  std::optional<MergeWeights> best;
  double next = wanted.guess;
  for (int low = divide_up(fewest_elements, multiple),
           high = static_cast<int>(wanted.inputs.size() - 1) / multiple;
       low <= high;) {
    const int tried = std::clamp(static_cast<int>(std::ceil(next / multiple)), low, high);
    MergeWeights weights = kernel.fit(tried * multiple);
    // The error falls about as the tenth power of the count.
    const double excess =
        std::max({weights.error / wanted.budget, weights.end_error / wanted.end_budget, 1e-4});
    next = tried * multiple * std::pow(excess, 0.1);
    if (excess > 1) {
      low = tried + 1 + tried / 32;
    } else {
      best = std::move(weights);
      if (next > 0.97 * tried * multiple) break;
      high = tried - 1;
    }
  }
  return best;
}

}  // namespace glbeam::factorized
