#include "tests/stages/factorized/scene.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "core/model/memory_source.hpp"
#include "core/schemes/row_column.hpp"
#include "core/schemes/waves.hpp"
#include "core/stages/factorized/reference.hpp"

namespace glbeam::test {
namespace {

constexpr double speed = 1540;

class Draw {
 public:
  explicit Draw(int seed) : random_(seed) {}
  double operator()(double low, double high) {
    return std::lerp(low, high, static_cast<double>(random_()) / 0x1p32);
  }
  int whole(int low, int high) { return static_cast<int>((*this)(low, high + 1)); }

 private:
  std::mt19937 random_;
};

double spread(int index, int count) { return 2.0 * index / (count - 1) - 1; }

std::vector<Group> probe_scheme(Geometry geometry, double wavelength, Draw& draw) {
  const int elements = draw.whole(44, 70);
  const double pitch = wavelength * (geometry == Geometry::phased_diverging ? 0.5 : draw(0.7, 1));
  Probe probe = linear_probe(elements, pitch);
  if (geometry == Geometry::convex_diverging) probe = convex_probe(elements, pitch, 1.2 * elements * pitch);
  if (geometry == Geometry::matrix)
    probe = matrix_probe(draw.whole(21, 27), draw.whole(18, 24), pitch, 0.9 * pitch);
  const int count = geometry == Geometry::full_matrix ? elements
                    : geometry == Geometry::matrix    ? 2
                                                      : draw.whole(21, 35);
  const double widest = draw(0.15, 0.3);
  std::vector<Transmit> waves;
  for (int t = 0; t < count; ++t) {
    if (geometry == Geometry::full_matrix) {
      waves.push_back(element_wave(probe[t], wavelength));
    } else if (geometry == Geometry::plane_waves || geometry == Geometry::matrix) {
      waves.push_back(plane_wave(probe, steering(widest * spread(t, count)), wavelength));
    } else {
      waves.push_back(
          point_wave(probe, Vec3(widest * spread(t, count), 0, -0.6) * (elements * pitch), wavelength));
    }
    waves.back().time_zero = draw(0, 4) * wavelength / speed;
  }
  return probe_groups(probe, waves);
}

std::vector<Group> row_column_scheme(Geometry geometry, double wavelength, Draw& draw) {
  const int lines = draw.whole(33, 45);
  const bool compounds = geometry == Geometry::row_column_planes || geometry == Geometry::row_column_lines;
  const int half = draw.whole(14, 19);
  const std::array pitch{draw(0.7, 1) * wavelength, draw(0.7, 1) * wavelength};
  RowColumn description{
      .scheme = geometry == Geometry::forces ? RowColumnScheme::forces : RowColumnScheme::hercules,
      .raw = RawLayout::by_event(SampleKind::float32, true, compounds ? 2 * half : lines, lines, 64),
      .code = Decode::none,
      .sampling_frequency = 2 * speed / wavelength,
      .demodulation_frequency = speed / wavelength,
      .transform = centered_transform(lines, lines, pitch),
      .pitch = pitch};
  if (compounds) {
    description.scheme =
        geometry == Geometry::row_column_planes ? RowColumnScheme::tpw : RowColumnScheme::vls;
    description.events.clear();
    for (int event = 0; event < 2 * half; ++event) {
      RowColumnEvent& own = description.events.emplace_back();
      if (event >= half) std::swap(own.transmit, own.receive);
      if (geometry == Geometry::row_column_planes) {
        own.angle = 0.12 * spread(event % half, half);
      } else {
        own.set_polar_focus(10 * spread(event % half, half), -40 * wavelength);
        description.time_offset = -40 * wavelength / speed;
      }
    }
  }
  return row_column_acquisition(description).groups;
}

// The standard deviation of the pulse's envelope, in samples.
double pulse_samples(const Recipe& recipe) {
  return 2.355 * recipe.sampling.rate / (2 * pi * recipe.pulse.bandwidth.value());
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Geometry geometry) {
  constexpr std::array names{"plane_waves", "full_matrix", "phased_diverging",  "convex_diverging", "forces",
                             "hercules",    "matrix",      "row_column_planes", "row_column_lines"};
  return stream << names.at(static_cast<std::size_t>(geometry));
}

Recipe drawn_recipe(Geometry geometry, int seed) {
  Draw draw(100 * seed + static_cast<int>(geometry));
  const double frequency = draw(2e6, 15e6);
  const double wavelength = speed / frequency;
  const double bandwidth = frequency * draw(0.3, 0.9);
  const double rate = bandwidth / draw(0.15, 0.4);
  const bool is_volume = geometry >= Geometry::hercules;
  const bool has_probe = geometry < Geometry::forces || geometry == Geometry::matrix;
  const auto axis = [&](double middle, double step, int count) {
    return Axis{(middle - step * count / 2) * wavelength, (middle + step * count / 2) * wavelength, count};
  };
  Recipe recipe{.sampling = {rate, draw(0, 10) / frequency, frequency},
                .groups = (has_probe ? probe_scheme : row_column_scheme)(geometry, wavelength, draw),
                .f_number = draw(0.6, 1.2),
                .pulse = {frequency, bandwidth}};
  const Axis x = is_volume ? axis(draw(-3, 3), draw(0.3, 0.5), draw.whole(19, 27))
                           : axis(draw(-4, 4), draw(0.25, 0.4), draw.whole(70, 110));
  const Axis y = is_volume ? axis(draw(-3, 3), draw(0.3, 0.5), draw.whole(17, 23)) : Axis();
  const Axis z = is_volume ? axis(draw(35, 60), draw(0.3, 0.5), draw.whole(36, 50))
                           : axis(draw(50, 70), draw(0.25, 0.45), draw.whole(120, 160));
  recipe.grid = Grid::from_axes(x, y, z);

  int channels = 0;
  int events = 0;
  for (const Group& group : recipe.groups) {
    for (const Receiver& receiver : group.receivers) {
      channels = std::max(channels, receiver.channel + 1);
      events = std::max(events, group.transmits.back().event + receiver.event + 1);
    }
  }
  recipe.raw = RawLayout::by_event(SampleKind::float32, true, events, channels,
                                   static_cast<int>(2.6 * z.last / speed * rate));
  return recipe;
}

std::vector<std::byte> band_noise(const Recipe& recipe, int frames) {
  // Stretches of one long record, which is much quicker than drawing every sample.
  const RawLayout& raw = recipe.raw;
  constexpr std::size_t record_samples = 1 << 15;
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::normal_distribution<float> normal;
  std::vector<float> kernel;
  for (int i = -12; i <= 12; ++i)
    kernel.push_back(static_cast<float>(std::exp(-0.5 * std::pow(i / pulse_samples(recipe), 2))));
  std::vector<float> record(2 * (record_samples + kernel.size()));
  for (float& value : record) value = normal(random);
  for (std::size_t n = 0; n < 2 * record_samples; ++n) {
    float smooth = 0;
    for (std::size_t i = 0; i < kernel.size(); ++i) smooth += kernel[i] * record[n + 2 * i];
    record[n] = smooth;
  }
  std::vector<std::byte> data(raw.frame_bytes() * frames);
  const std::size_t trace_bytes = raw.samples * raw.sample_bytes();
  for (std::size_t at = 0; at < data.size(); at += trace_bytes)
    std::memcpy(&data[at], &record[2 * (random() % (record_samples - raw.samples))], trace_bytes);
  return data;
}

std::vector<std::byte> point_echoes(const Recipe& recipe, const std::vector<Vec3>& points) {
  const RawLayout& raw = recipe.raw;
  const Sampling& sampling = recipe.sampling;
  const double width = pulse_samples(recipe);
  std::vector<std::complex<float>> samples(raw.frame_samples);
  const Group& group = recipe.groups.at(0);
  for (const Vec3& point : points) {
    for (const Transmit& wave : group.transmits) {
      for (const Receiver& receiver : group.receivers) {
        const double time = arrival_time(wave, point, speed) + distance_to(receiver, point) / speed;
        const double middle = (time - sampling.start_time) * sampling.rate;
        const Complex phase = phasor(-sampling.mixing_frequency * time);
        const std::size_t start = raw.trace_start(receiver.channel, wave.event + receiver.event);
        for (int n = std::max(static_cast<int>(middle - 6 * width), 0);
             n < std::min<double>(middle + 6 * width, raw.samples); ++n)
          samples[start + n] +=
              std::complex<float>(phase * std::exp(-0.5 * std::pow((n - middle) / width, 2)));
      }
    }
  }
  const auto bytes = std::as_bytes(std::span(samples));
  return {bytes.begin(), bytes.end()};
}

Summed sum(const Recipe& recipe, const std::vector<std::byte>& frames, const Summing& how) {
  const Acquisition acquisition{.raw = recipe.raw,
                                .sampling = recipe.sampling,
                                .pulse = recipe.pulse,
                                .groups = recipe.groups,
                                .sound_speed = speed};
  const auto source = std::make_shared<MemorySource>(acquisition, std::vector(frames));
  Executor executor(gpu().programs, how.limits);
  BeamformStage stage(executor, nullptr);
  stage.configure(
      {.source = source, .settings = {.beamform = {.algorithm = how.algorithm}}, .recipe = recipe});
  Summed summed;
  const auto keep = [&](const Batch& batch) {
    for (int frame = 0; frame < batch.count; ++frame)
      summed.images.push_back(download({batch.fields.front().shape, executor.view(batch.image(frame))}));
    return true;
  };
  stage.run({how.region.value_or(recipe.grid.box()), 0, source->frame_count(), how.limits.memory_bytes}, keep,
            {});
  summed.plan = stage.latest_plan();
  stage.report(summed.report);
  if (Factorization* factorization = stage.factorization()) {
    summed.prediction = factorization->prediction();
    summed.designs = factorization->designs();
  }
  return summed;
}

Errors errors_of(const Image& image, const Recipe& recipe, std::span<const std::byte> frame) {
  const reference::Traces traces = reference::front_end(recipe, frame);
  constexpr int parts = 12;
  constexpr int voxels_a_part = 100;
  std::vector<glm::dvec2> depths;  // The powers of the error and of the ideal.
  const auto powers_from = [&](std::size_t first, std::size_t count) {
    glm::dvec2 powers(0);
    for (int i = 0; i < voxels_a_part; ++i) {
      const auto voxel = first + static_cast<std::size_t>(std::fmod(i * std::numbers::phi, 1.0) *
                                                          static_cast<double>(count));
      const Complex ideal = reference::ideal_sum(recipe, traces, recipe.grid.position(voxel));
      powers += glm::dvec2(std::norm(Complex(image.echo(voxel)) - ideal), std::norm(ideal));
    }
    depths.push_back(powers);
    return powers;
  };
  glm::dvec2 whole(0);
  const std::size_t part_voxels = recipe.grid.voxels() / parts;
  for (int part = 0; part < parts; ++part) whole += powers_from(part * part_voxels, part_voxels);
  // A slab's first depth errs most.
  Factorization factorization(recipe);
  for (const factorized::Slab& slab : factorization.designs().front().slabs) {
    const std::size_t row = recipe.grid.voxels() / recipe.grid.counts[2];
    powers_from(slab.voxels.first.z * row, row);
  }
  Errors errors{10 * std::log10(whole.x / whole.y), -HUGE_VAL, -HUGE_VAL};
  for (const glm::dvec2 powers : depths) {
    if (powers.y > 0)
      errors.worst_depth_db = std::max(errors.worst_depth_db, 10 * std::log10(powers.x / powers.y));
    errors.worst_lit_depth_db =
        std::max(errors.worst_lit_depth_db, 10 * std::log10(powers.x / std::max(powers.y, whole.y / parts)));
  }
  return errors;
}

double difference_db(const Image& image, const Image& expected) {
  double error = 0;
  double power = 0;
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    error += std::pow(image.values.at(i) - expected.values[i], 2);
    power += std::pow(expected.values[i], 2);
  }
  return 10 * std::log10(error / power);
}

bool merges(const Summed& summed, factorized::Index index) {
  return std::ranges::any_of(summed.designs.at(0).slabs, [&](const factorized::Slab& slab) {
    return std::ranges::any_of(slab.merges,
                               [&](const factorized::Merge& merge) { return merge.level.index == index; });
  });
}

}  // namespace glbeam::test
