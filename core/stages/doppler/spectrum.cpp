#include "core/stages/doppler/spectrum.hpp"

#include "core/stages/doppler/clutter.hpp"

namespace glbeam {

Spectrogram::Spectrogram(const DopplerRecipe& recipe) : frames_(recipe.frames) {
  const std::vector<Complex> filters = fixed_clutter(recipe).filters(0, frames_);
  const std::size_t size = frames_;
  std::vector<double> window(size);
  double energy = 0;
  for (int frame = 0; frame < frames_; ++frame) {
    window[frame] = std::pow(std::sin(pi * frame / frames_), 2);
    energy += frames_ * window[frame] * window[frame];
  }
  transform_.resize(size * size);
  auto row = transform_.begin();
  for (const double frequency : frequencies()) {
    for (int frame = 0; frame < frames_; ++frame) {
      const Complex factor = std::polar(window[frame] / std::sqrt(energy), -2 * pi * frequency * frame);
      for (int from = 0; from < frames_; ++from)
        row[from] += factor * std::conj(filters[frame * size + from]);
    }
    row += frames_;
  }
}

std::vector<double> Spectrogram::frequencies() const {
  std::vector<double> all;
  for (int bin = -(frames_ / 2); bin < frames_ - frames_ / 2; ++bin)
    all.push_back(static_cast<double>(bin) / frames_);
  return all;
}

std::vector<double> Spectrogram::add(std::vector<Complex> voxels) {
  const std::size_t count = voxels.size();
  latest_.push_back(std::move(voxels));
  if (std::ssize(latest_) < frames_) return {};
  std::vector<double> powers(frames_);
  auto factor = transform_.begin();
  for (double& power : powers) {
    std::vector<Complex> sums(count);
    for (const std::vector<Complex>& frame : latest_) {
      for (std::size_t voxel = 0; voxel < count; ++voxel) sums[voxel] += *factor * frame[voxel];
      ++factor;
    }
    for (const Complex& sum : sums) power += std::norm(sum) / static_cast<double>(count);
  }
  latest_.erase(latest_.begin(), latest_.begin() + step());
  return powers;
}

}  // namespace glbeam
