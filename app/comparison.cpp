#include "app/comparison.hpp"

#include <cmath>

#include "core/io/container/container.hpp"
#include "core/model/error.hpp"

namespace glbeam::app {
namespace {

double relative_difference_db(const std::vector<float>& values, const std::vector<float>& reference) {
  double difference = 0;
  double energy = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double expected = reference[index];
    difference += (values[index] - expected) * (values[index] - expected);
    energy += expected * expected;
  }
  if (!std::isfinite(difference)) return HUGE_VAL;
  return difference == 0 ? -HUGE_VAL : 10 * std::log10(difference / energy);
}

}  // namespace

Comparison::Comparison(const std::filesystem::path& reference) : name_(reference.string()) {
  try {
    const io::NodePtr root = io::open_npy(io::file_bytes(reference));
    if (root) reference_ = root->array();
    if (!reference_) throw InputError("it is not a .npy file with images");
    if (reference_->format().reversed_axes != 0)
      throw InputError("it is in Fortran order; save it in C order");
  } catch (const InputError& error) {
    throw InputError("cannot compare with {}: {}", name_, error.what());
  }
}

void Comparison::add(std::size_t index, const io::ImageSeries& series, const Image& image) {
  const auto length = [&](int axis) { return static_cast<std::size_t>(image.shape.grid.counts[axis]); };
  const std::size_t transmits = series.transmits.value_or(1);
  const auto with_axes = [&](std::size_t frame, std::size_t transmit, std::vector<std::size_t> rest) {
    if (series.transmits) rest.insert(rest.begin(), transmit);
    rest.insert(rest.begin(), frame);
    return rest;
  };
  std::vector voxels{length(2), length(1), length(0)};
  if (series.has_vectors()) voxels.push_back(3);
  const io::ArrayFormat format{with_axes(series.frames, transmits, voxels), io::Number::float32,
                               series.complex()};
  if (reference_->shape() != format.shape || reference_->format().complex != format.complex) {
    mismatch_ = fmt::format("it holds {}, and the images are {}", reference_->format().text(), format.text());
    worst_db_ = HUGE_VAL;
    return;
  }
  std::vector<float> expected(image.values.size());
  reference_->read(
      {with_axes(index / transmits, index % transmits, io::Shape(voxels.size())), with_axes(1, 1, voxels)},
      io::Number::float32, std::as_writable_bytes(std::span(expected)));
  const double difference_db = relative_difference_db(image.values, expected);
  if (difference_db > worst_db_) {
    worst_db_ = difference_db;
    worst_frame_ = index / transmits;
  }
}

std::string Comparison::verdict(double tolerance_db) const {
  if (!mismatch_.empty()) return fmt::format("differs from {}: {}", name_, mismatch_);
  if (worst_db_ == -HUGE_VAL) return fmt::format("matches {} exactly", name_);
  return fmt::format("{} {}: the difference is {:.1f} dB in frame {}, and the tolerance {} dB",
                     within(tolerance_db) ? "matches" : "differs from", name_, worst_db_, worst_frame_,
                     tolerance_db);
}

}  // namespace glbeam::app
