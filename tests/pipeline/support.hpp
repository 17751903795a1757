#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "core/model/memory_source.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/schemes/waves.hpp"
#include "core/stages/autofocus/search.hpp"
#include "core/stages/beamform/stage.hpp"
#include "core/stages/doppler/reference.hpp"
#include "core/stages/doppler/stage.hpp"
#include "tests/simulate/experiments/experiment.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {

class CountingSource : public MemorySource {
 public:
  using MemorySource::MemorySource;
  void read(std::size_t frame, std::span<std::byte> destination) override {
    for (std::size_t done = 0; done < frames_in(frame, destination); ++done) reads.push_back(frame + done);
    MemorySource::read(frame, destination);
  }

  std::vector<std::size_t> reads;
};

/// Plane waves from a linear array, as float IQ. The scanner takes the medium to be at 1540 m/s.
Experiment plane_wave_rig(int elements, int angles, double widest_degrees);

/// Scatterers of random sign, evenly over a rectangle of the plane y = 0.
std::vector<simulate::Scatterer> speckle(const Vec3& low, const Vec3& high, int count, unsigned seed);

/// Slowly changing tissue everywhere and, `blood_db` under it, blood in the layer from 9 to 11 mm. Noise lies
/// about 40 dB under the blood.
std::shared_ptr<CountingSource> tissue_and_blood(int frames, double blood_db, double scale = 1);

/// The mean of the layer of blood over that of the tissue beside it.
template <class Number>
double layer_contrast_db(const Grid& grid, const std::vector<Number>& power) {
  const auto mean_between = [&](double nearest, double farthest) {
    double sum = 0;
    int count = 0;
    for (std::size_t voxel = 0; voxel < power.size(); ++voxel) {
      const double distance = std::abs(grid.position(voxel).z - 10 * mm);
      if (distance < nearest || distance > farthest) continue;
      sum += power[voxel];
      ++count;
    }
    return sum / count;
  };
  return 10 * std::log10(mean_between(0, 0.9 * mm) / mean_between(2 * mm, 1));
}

std::vector<Image> series_of(Pipeline& pipeline);
std::vector<Image> images_of(const std::shared_ptr<Source>& source, const Settings& settings,
                             const DeviceLimits& limits = gpu().limits());

reference::Frames reference_frames(const Recipe& recipe, const MemorySource& source, const Span& frames);

/// Relative RMS.
double difference_db(const std::vector<float>& values, const std::vector<double>& expected);
double difference_db(const Image& image, const std::vector<Complex>& expected);
double difference_db(const Image& image, const Image& expected);

}  // namespace glbeam::test
