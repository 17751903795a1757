#include "tests/pipeline/support.hpp"

#include <random>

#include "core/simulate/scanner.hpp"
#include "core/simulate/scene.hpp"

namespace glbeam::test {

Experiment plane_wave_rig(int elements, int angles, double widest_degrees) {
  const Probe probe = linear_probe(elements, 0.3 * mm);
  std::vector<Firing> events;
  events.reserve(angles);
  for (int angle = 0; angle < angles; ++angle) {
    events.push_back(
        plane_firing(probe, steering(simulate::spread(angle, angles) * widest_degrees * degrees)));
  }
  return probe_experiment(probe, events, {}, [&](Acquisition& acquisition) {
    acquisition.raw = RawLayout::by_event(SampleKind::float32, true, angles, elements, 400);
    acquisition.sampling = {.rate = 2 * frequency, .mixing_frequency = frequency};
    acquisition.frame_rate = 1000;
    acquisition.preferences.grid = Grid::from_axes({-2 * mm, 2 * mm, 19}, {}, {6 * mm, 14 * mm, 41});
  });
}

std::vector<simulate::Scatterer> speckle(const Vec3& low, const Vec3& high, int count, unsigned seed) {
  std::mt19937 engine(seed);
  const auto uniform = [&] { return static_cast<double>(engine()) / 4294967296.0; };
  std::vector<simulate::Scatterer> scatterers;
  scatterers.reserve(count);
  for (int index = 0; index < count; ++index) {
    scatterers.push_back({low + (high - low) * Vec3{uniform(), 0, uniform()}, uniform() < 0.5 ? -1.0 : 1.0});
  }
  return scatterers;
}

std::shared_ptr<CountingSource> tissue_and_blood(int frames, double blood_db, double scale) {
  const Experiment experiment = plane_wave_rig(16, 1, 0);
  const simulate::Scanner scanner(experiment.rig);
  const auto floats_of = [](std::vector<std::byte>& bytes) {
    return std::span(reinterpret_cast<std::complex<float>*>(bytes.data()),
                     bytes.size() / sizeof(std::complex<float>));
  };
  std::array<std::vector<std::byte>, 3> tissue;
  for (unsigned part = 0; part < tissue.size(); ++part) {
    tissue.at(part) = scanner.record(speckle({-3 * mm, 0, 5 * mm}, {3 * mm, 0, 15 * mm}, 500, part));
  }
  std::vector<std::byte> all;
  std::mt19937 engine(frames);
  std::normal_distribution<double> noise(0, 0.03);
  for (int frame = 0; frame < frames; ++frame) {
    std::vector<std::byte> bytes =
        scanner.record(speckle({-3 * mm, 0, 9 * mm}, {3 * mm, 0, 11 * mm}, 100, 10 + frame));
    const double time = 2.0 * frame / frames - 1;
    const std::array<Complex, 3> weights{1, Complex(0, 0.3 * time), 0.03 * time * time};
    const auto samples = floats_of(bytes);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      Complex sum =
          (Complex(samples[i]) + Complex{noise(engine), noise(engine)}) * std::pow(10.0, -blood_db / 20);
      for (std::size_t part = 0; part < tissue.size(); ++part)
        sum += weights.at(part) * Complex(floats_of(tissue.at(part))[i]);
      samples[i] = sum * scale;
    }
    all.insert(all.end(), bytes.begin(), bytes.end());
  }
  return std::make_shared<CountingSource>(experiment.acquisition, std::move(all));
}

std::vector<Image> series_of(Pipeline& pipeline) {
  std::vector<Image> images;
  pipeline.compute_series(pipeline.image_count(), [&](std::size_t index, const DeviceImage& image) {
    EXPECT_EQ(index, images.size());
    images.push_back(download(image));
  });
  return images;
}

std::vector<Image> images_of(const std::shared_ptr<Source>& source, const Settings& settings,
                             const DeviceLimits& limits) {
  Pipeline pipeline(gpu().programs, limits);
  pipeline.configure(source, settings);
  return series_of(pipeline);
}

reference::Frames reference_frames(const Recipe& recipe, const MemorySource& source, const Span& frames) {
  reference::Frames images;
  for (std::size_t frame = frames.begin; frame < frames.end.value(); ++frame) {
    images.push_back(reference::beamform(recipe, source.frame(frame)));
  }
  return images;
}

double difference_db(const std::vector<float>& values, const std::vector<double>& expected) {
  EXPECT_EQ(values.size(), expected.size());
  double error = 0;
  double energy = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::pow(values.at(i) - expected[i], 2);
    energy += std::pow(expected[i], 2);
  }
  return 10 * std::log10(error / energy);
}

double difference_db(const Image& image, const std::vector<Complex>& expected) {
  std::vector<double> parts;
  for (const Complex& value : expected) parts.insert(parts.end(), {value.real(), value.imag()});
  return difference_db(image.values, parts);
}

double difference_db(const Image& image, const Image& expected) {
  EXPECT_EQ(image.shape, expected.shape);
  return difference_db(image.values, {expected.values.begin(), expected.values.end()});
}

}  // namespace glbeam::test
