#include "core/render/measurements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace glbeam::render {
namespace {

double mean_power(const std::vector<float>& amplitudes) {
  double sum = 0;
  for (const double amplitude : amplitudes) sum += amplitude * amplitude;
  return sum / static_cast<double>(amplitudes.size());
}

double share_up_to(const std::vector<float>& sorted, float amplitude) {
  return static_cast<double>(std::upper_bound(sorted.begin(), sorted.end(), amplitude) - sorted.begin()) /
         static_cast<double>(sorted.size());
}

/// The area under both histograms. Bins end at each set's own quantiles, so no change of scale alters it.
double histogram_overlap(const std::vector<float>& first, const std::vector<float>& second) {
  const auto quantiles = static_cast<std::size_t>(std::cbrt(std::min(first.size(), second.size())));
  std::vector<float> bin_ends;
  for (const std::vector<float>* set : {&first, &second}) {
    for (std::size_t part = 1; part <= quantiles; ++part)
      bin_ends.push_back((*set)[set->size() * part / quantiles - 1]);
  }
  std::sort(bin_ends.begin(), bin_ends.end());
  double overlap = 0;
  std::array<double, 2> before{};
  for (const float end : bin_ends) {
    const std::array<double, 2> shares{share_up_to(first, end), share_up_to(second, end)};
    overlap += std::min(shares[0] - before[0], shares[1] - before[1]);
    before = shares;
  }
  return std::min(overlap, 1.0);
}

std::string millimetres_text(std::optional<double> metres) {
  // Adding 0 turns a rounded -0 into 0.
  return metres ? fmt::format("{:.4f}", std::round(*metres * 1e7) / 1e4 + 0.0) : "";
}

}  // namespace

std::optional<RegionLevel> level_of(const std::vector<float>& amplitudes) {
  if (amplitudes.empty()) return std::nullopt;
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double amplitude : amplitudes) {
    if (amplitude <= 0) continue;
    const double level = 20 * std::log10(amplitude);
    ++count;
    sum += level;
    squares += level * level;
  }
  const double variance = count > 1 ? std::max(squares - sum * sum / count, 0.0) / (count - 1) : 0;
  return RegionLevel{10 * std::log10(mean_power(amplitudes)), std::sqrt(variance), amplitudes.size()};
}

std::optional<std::array<double, 2>> half_amplitude_span(std::span<const Reading> profile,
                                                         const Vec3& start) {
  const auto peak = std::ranges::max_element(profile, {}, &Reading::level_db);
  if (peak == profile.end() || !std::isfinite(peak->level_db)) return std::nullopt;
  const auto amplitude = [&](const Reading& at) {
    return std::pow(10.0, (at.level_db - peak->level_db) / 20);
  };
  const auto crossing = [&](auto from, auto end) -> std::optional<double> {
    const auto outside = std::find_if(from, end, [&](const Reading& at) { return amplitude(at) <= 0.5; });
    if (outside == end) return std::nullopt;
    const Reading& inside = *std::prev(outside);
    const double part = (amplitude(inside) - 0.5) / (amplitude(inside) - amplitude(*outside));
    return glm::distance(start, glm::mix(inside.position, outside->position, part));
  };
  const std::optional<double> first = crossing(std::reverse_iterator(peak), profile.rend());
  const std::optional<double> last = crossing(peak, profile.end());
  return first && last ? std::optional(std::array{*first, *last}) : std::nullopt;
}

std::optional<Contrast> contrast_between(std::vector<float> first, std::vector<float> second) {
  if (first.empty() || second.empty()) return std::nullopt;
  std::sort(first.begin(), first.end());
  std::sort(second.begin(), second.end());
  const double first_power = mean_power(first);
  const double second_power = mean_power(second);
  return Contrast{
      .contrast_db = first_power == second_power ? 0 : 10 * std::log10(first_power / second_power),
      .gcnr = 1 - histogram_overlap(first, second),
      .voxels = {first.size(), second.size()}};
}

std::vector<Target> within_threshold(std::vector<Target> targets, std::optional<double> threshold_db) {
  if (targets.empty() || !threshold_db) return targets;
  const double floor = targets.front().level_db - *threshold_db;
  std::erase_if(targets, [&](const Target& target) { return target.level_db < floor; });
  return targets;
}

std::string targets_csv_header() {
  return "frame,rank,x_mm,y_mm,z_mm,level_db,width_x_mm,width_y_mm,width_z_mm\n";
}

std::string targets_csv_rows(std::span<const Target> targets, std::size_t frame) {
  std::string text;
  int rank = 0;
  for (const Target& target : targets) {
    text += fmt::format("{},{}", frame, ++rank);
    for (int axis = 0; axis < 3; ++axis) text += "," + millimetres_text(target.position[axis]);
    text += fmt::format(",{:.2f}", target.level_db);
    for (const std::optional<double>& width : target.widths) text += "," + millimetres_text(width);
    text += '\n';
  }
  return text;
}

}  // namespace glbeam::render
