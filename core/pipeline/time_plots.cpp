#include "core/pipeline/time_plots.hpp"

#include <glm/trigonometric.hpp>

#include "core/io/write/formats.hpp"
#include "core/pipeline/picture_files.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/render/time_figure.hpp"
#include "core/schemes/medium_checks.hpp"
#include "core/stages/doppler/spectrum.hpp"

namespace glbeam {
namespace {

constexpr int least_spectrum_frames = 8;
constexpr int most_spectrum_frames = 512;
constexpr int most_gate_steps = 4;  // Each way from its centre.
constexpr int most_line_points = 2048;

/// Voxels of a gate, half a wavelength apart or more, in the plane of a flat image.
Grid gate_points(const Region& gate, const Grid& image, double wavelength) {
  const int steps = std::min(static_cast<int>(2 * gate.radius / wavelength), most_gate_steps);
  const std::array<Vec3, 2> corners = bounds(image);
  const glm::ivec3 reach(steps, corners[1].y > corners[0].y ? steps : 0, steps);
  const VoxelBox box{-reach, 2 * reach + 1};
  std::vector<Vec3> points;
  for (std::size_t voxel = 0; voxel < box.voxels(); ++voxel) {
    const Vec3 offset = Vec3(box.index(voxel)) / std::max<double>(steps, 1);
    if (glm::length(offset) <= 1) points.push_back(gate.centre + gate.radius * offset);
  }
  const auto count = static_cast<int>(points.size());
  return Grid::from_points(std::move(points), {count, 1, 1});
}

/// A function object for std::visit, with a pipeline that is configured for the user's own images.
class TimeMeasurer {
 public:
  TimeMeasurer(Pipeline& pipeline, std::shared_ptr<Source> source, Settings settings,
               const Progress& progress)
      : pipeline_(pipeline),
        source_(std::move(source)),
        settings_(std::move(settings)),
        progress_(progress),
        rate_(frame_rate_of(source_->acquisition(), settings_)),
        wavelength_(imaged_sound_speed(pipeline.recipe()) / pipeline.recipe().pulse.center_frequency) {}

  std::optional<TimePlot> operator()(const SpectrumRequest& request) {
    if (!(std::abs(request.angle) < 0.495 * pi))
      throw InputError("the angle between the beam and the flow must be under 89 degrees, not {:g}",
                       glm::degrees(request.angle));
    if (request.frames < least_spectrum_frames || request.frames > most_spectrum_frames)
      throw InputError("a spectrum takes {} to {} frames, not {}", least_spectrum_frames,
                       most_spectrum_frames, request.frames);
    if (request.gate.half_widths) throw InputError("the gate of a spectrum is a circle, and not a rectangle");
    TimePlot plot{.row_name = "velocity", .kind = TimePlot::Values::level_db, .names = {"power"}};
    Settings plain = up_to_channels(settings_);
    plain.beamform.precision = Precision::full;
    if (plain.stages.size() < settings_.stages.size() || pipeline_.recipe().beamformer != Beamformer::das)
      plot.notes.emplace_back("the spectrum is of plain delay-and-sum, with only the stages on the traces");
    pipeline_.configure(source_, plain, gate_points(request.gate, pipeline_.recipe().grid, wavelength_));
    const FrameSelection selection = pipeline_.selection();
    if (selection.frame_count < least_spectrum_frames)
      throw InputError("a spectrum needs {} frames or more, and there are {}", least_spectrum_frames,
                       selection.frame_count);

    const DopplerRecipe recipe =
        spectrum_recipe(std::min<std::size_t>(request.frames, selection.frame_count), plot);
    Spectrogram spectrogram(recipe);
    for (const double frequency : spectrogram.frequencies())
      plot.rows.push_back(2 * pi * frequency * recipe.velocity_per_radian / std::cos(request.angle));
    if (std::abs(request.angle) > pi / 3 + 1e-9)
      plot.notes.emplace_back(
          "beyond 60 degrees, an error of one in the angle is more than 3 % of the velocity");
    if (auto note = velocity_note(pipeline_.recipe())) plot.notes.push_back(std::move(*note));
    return finish(plot, [&](std::size_t index, const PipelineImage& image) {
      const std::vector<std::complex<float>> voxels = image.values.read<std::complex<float>>();
      const std::vector<double> powers = spectrogram.add({voxels.begin(), voxels.end()});
      if (powers.empty()) return;
      // The window's peak lies half its length into the run.
      plot.times.push_back((static_cast<double>(selection.first_frame + index + 1) - recipe.frames / 2.0) /
                           recipe.frame_rate);
      for (const double power : powers) plot.values.push_back(static_cast<float>(10 * std::log10(power)));
    });
  }

  std::optional<TimePlot> operator()(const MModeRequest& request) {
    const double length = glm::distance(request.from, request.to);
    if (!(length > 0 && length < 10)) throw InputError("an M-mode's line needs two different ends");
    const int points =
        static_cast<int>(std::clamp<double>(std::ceil(4 * length / wavelength_) + 1, 2, most_line_points));
    if (!depends_on_grid(settings_))
      pipeline_.configure(source_, settings_,
                          Grid{request.from, {request.to - request.from}, {points, 1, 1}});
    const Quantity quantity = pipeline_.shape().quantity;
    const bool is_velocity = quantity == Quantity::velocity || quantity == Quantity::vector;
    TimePlot plot = of_images(is_velocity ? TimePlot::Values::velocity : TimePlot::Values::level_db,
                              {quantity == Quantity::vector ? "speed"
                               : is_velocity                ? "velocity"
                                                            : "level"});
    plot.row_name = "distance";
    for (int point = 0; point < points; ++point) plot.rows.push_back(length * point / (points - 1));

    render::Renderer renderer(pipeline_.executor().programs(), pipeline_.executor().limits());
    DisplaySettings display = settings_.display;
    return finish(plot, [&](std::size_t /*index*/, const PipelineImage& image) {
      show_image(renderer, image);
      if (is_velocity) display = renderer.resolved(display);
      const std::vector<render::Reading> readings =
          renderer.profile(request.from, request.to, points, display.flow_level);
      if (readings.empty()) throw InputError("the M-mode's line lies outside the image");
      plot.values.resize(plot.values.size() + points, NAN);
      for (const render::Reading& reading : readings) {
        if (reading.is_flowing || !is_velocity)
          plot.values[plot.values.size() - points + reading.point] =
              static_cast<float>(reading.velocity.value_or(reading.level_db));
      }
    });
  }

  std::optional<TimePlot> operator()(const TimeCourseRequest& request) {
    const ImageShape shape = pipeline_.shape();
    std::vector<std::size_t> voxels;
    for (std::size_t voxel = 0; voxel < shape.grid.voxels(); ++voxel) {
      if (request.region.holds(shape.grid.position(voxel) - request.region.centre)) voxels.push_back(voxel);
    }
    if (voxels.empty()) throw InputError("the region holds no voxel of the image");
    const bool is_vector = shape.quantity == Quantity::vector;
    const bool is_velocity = is_vector || shape.quantity == Quantity::velocity;
    const std::string name = shape.quantity == Quantity::echo ? "amplitude" : shape.name;
    TimePlot plot = of_images(is_velocity ? TimePlot::Values::velocity : TimePlot::Values::plain,
                              is_vector ? std::vector<std::string>{"vx", "vy", "vz"} : std::vector{name});

    const auto read = [&](const DeviceImage& image) {
      const std::size_t bytes = image.shape.voxel_bytes();
      return image.values.part(voxels.front() * bytes, (voxels.back() + 1 - voxels.front()) * bytes)
          .read<float>();
    };
    return finish(plot, [&](std::size_t /*index*/, const PipelineImage& image) {
      const std::vector<float> values = read(image);
      // Where there is only noise, a velocity is anything.
      const std::vector<float> weights = is_velocity ? read(image.field("power")) : std::vector<float>();
      for (std::size_t part = 0; part < plot.width(); ++part) {
        double sum = 0;
        double total = 0;
        for (const std::size_t voxel : voxels) {
          const float* own = &values[(voxel - voxels.front()) * shape.parts()];
          const double weight = is_velocity ? weights[voxel - voxels.front()] : 1;
          sum += weight * (shape.quantity == Quantity::echo ? std::hypot(own[0], own[1]) : own[part]);
          total += weight;
        }
        plot.values.push_back(static_cast<float>(sum / total));
      }
    });
  }

 private:
  DopplerRecipe spectrum_recipe(std::size_t frames, TimePlot& plot) const {
    Settings settings{.beamform = settings_.beamform, .doppler = settings_.doppler};
    settings.doppler.mode = Mode::velocity;
    if (settings.doppler.clutter_filter == ClutterFilter::svd)
      plot.notes.emplace_back("a gate is too small for the SVD, so the spectrum has the Butterworth filter");
    if (chosen_clutter_filter(settings.doppler) == ClutterFilter::svd)
      settings.doppler.clutter_filter = ClutterFilter::butterworth;
    return resolve_doppler(source_->acquisition(), settings, pipeline_.recipe(),
                           {.frames_per_image = frames});
  }

  [[nodiscard]] TimePlot of_images(TimePlot::Values kind, std::vector<std::string> names) const {
    if (pipeline_.transmit_count())
      throw InputError("per_transmit has no place in a plot over time; choose one with transmit_list");
    const FrameSelection& selection = pipeline_.selection();
    if (selection.images_per_group > 1 && selection.step != selection.frames_per_image)
      throw InputError(
          "in a plot over time, filtered frames must follow on from each other; set ensemble_step to "
          "default");
    return {.times = pipeline_.times(pipeline_.image_count()).values(),
            .has_seconds = rate_.has_value(),
            .kind = kind,
            .names = std::move(names)};
  }

  std::optional<TimePlot> finish(TimePlot& plot, const Pipeline::ImageSink& sink) {
    if (!pipeline_.compute_series(pipeline_.image_count(), sink, progress_)) return std::nullopt;
    const Report report = pipeline_.report();
    for (const auto* texts : {&report.notes, &report.warnings})
      plot.notes.insert(plot.notes.end(), texts->begin(), texts->end());
    return plot;
  }

  Pipeline& pipeline_;
  std::shared_ptr<Source> source_;
  Settings settings_;
  const Progress& progress_;
  std::optional<double> rate_;
  double wavelength_;
};

}  // namespace

std::optional<TimePlot> measure_in_time(Pipeline& pipeline, const std::shared_ptr<Source>& source,
                                        const Settings& settings, const TimeRequest& request,
                                        const Progress& progress, const std::optional<Grid>& grid) {
  if (settings.doppler.mode == Mode::ulm)
    throw InputError("ulm gives one map of all frames, so a plot over time needs another mode");
  Settings own = for_numbers(settings);
  pipeline.configure(source, own, grid);
  pipeline.forget_frames();
  // What is found in the whole image must not be searched again along a line.
  if (!pipeline.prepare(held_at(progress, 0))) return std::nullopt;
  if (searches(own)) own = settled(own, pipeline.resolved_settings().beamform);
  return std::visit(TimeMeasurer(pipeline, source, own, progress), request);
}

void check_time_plot_name(const std::filesystem::path& file) {
  const std::string extension = io::lower_extension(file);
  if (extension != ".csv" && extension != ".png" && extension != ".svg")
    throw InputError("cannot write {}: its name must end in .csv, .png or .svg", file.string());
}

void write_time_plot(io::PendingFile& file, const TimePlot& plot, const DisplaySettings& display) {
  check_time_plot_name(file.target());
  if (io::lower_extension(file.target()) == ".csv") return file.append(render::time_plot_csv(plot));
  write_figure(file, render::time_figure(plot, display), display);
}

}  // namespace glbeam
