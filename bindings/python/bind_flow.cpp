// Plots over time, and the clutter filters on images that Python already has.
#include "bindings/python/bind.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/pipeline/time_plots.hpp"
#include "core/stages/doppler/singular_values.hpp"

namespace glbeam::python {
namespace {

using Point = std::array<double, 3>;
/// By frame, z, y and x.
using Echoes = nb::ndarray<const std::complex<float>, nb::ndim<4>, nb::c_contig, nb::device::cpu>;

Vec3 vector_of(const Point& point) { return {point[0], point[1], point[2]}; }

TimePlot measure(BeamformerHandle& self, const SourceHandle& source, bool is_recording,
                 const TimeRequest& request) {
  std::optional<TimePlot> plot;
  on_device(self, [&](gl::Programs& programs, const DeviceLimits& limits, const Progress& progress) {
    Pipeline pipeline(programs, self.beamformer->limits_beside_pipeline(limits));
    Settings settings = self.beamformer->stated();
    if (!is_recording) settings.source.frames.reset();
    plot = measure_in_time(pipeline, source.source, settings, request, progress, self.beamformer->grid());
    return plot.has_value();
  });
  return plot.value();
}

void save_plot(const TimePlot& plot, const Path& name, const Keywords& display) {
  io::PendingFile file(name);
  write_time_plot(file, plot, settings_from(display).display);
  file.commit();
}

/// Takes the place of beamforming.
class HostImages : public Stage {
 public:
  HostImages(Executor& executor, const Echoes& images, Grid grid)
      : Stage(executor, nullptr), images_(images), grid_(std::move(grid)) {}

  bool configure(const Job& /*job*/) override { return true; }
  [[nodiscard]] ImageShape shape() const override { return {grid_}; }
  [[nodiscard]] std::size_t least_bytes() const override { return shape().bytes(); }
  void plan(const Request& /*request*/) override {}
  bool run(const Request& request, const Sink& sink, const Progress& progress) override {
    const BufferRange uploaded{"images from the host"};
    const VoxelBox& box = request.region;
    std::vector<std::complex<float>> part(box.voxels());
    buffers_.assign({{uploaded.buffer, std::span(part).size_bytes()}});
    for (std::size_t frame = request.first; frame < request.first + request.count; ++frame) {
      for (std::size_t row = 0; row < part.size(); row += box.counts.x)
        std::copy_n(images_.data() + frame * grid_.voxels() + grid_.box().voxel(box.index(row)), box.counts.x,
                    &part[row]);
      executor_.view(uploaded).write(std::as_bytes(std::span(part)));
      if ((progress && !progress(0)) || !sink({frame, {{{grid_.part(box)}, uploaded}}})) return false;
    }
    return true;
  }

 private:
  const Echoes& images_;
  Grid grid_;
};

/// It states no frame rate.
class NoFrames : public Source {
 public:
  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return 0; }
  void read(std::size_t frame, std::span<std::byte> /*destination*/) override { require_frame(frame); }

 private:
  Acquisition acquisition_;
};

/// Of one plane wave, which is all that the scale of velocity asks.
Job job_of_images(const Echoes& images, const Settings& settings) {
  const auto axis = [&](int index) {
    return Axis{0, 1e-3 * static_cast<double>(images.shape(index) - 1),
                static_cast<int>(images.shape(index))};
  };
  Recipe recipe{.raw = {.complex = true},
                .groups = {{{Transmit()}}},
                .grid = Grid::from_axes(axis(3), axis(2), axis(1)),
                .sound_speed = settings.beamform.sound_speed.value_or(1)};
  validate(recipe.grid);
  return {std::make_shared<NoFrames>(), settings, recipe, select_frames(settings, images.shape(0))};
}

nb::tuple filter_images(const Echoes& images, const Keywords& keywords, int device,
                        std::optional<std::size_t> gpu_memory) {
  const Job job = job_of_images(images, settings_from(keywords));
  std::vector<float> values;
  Report report{.notes = doppler_notes(job.settings, job.selection)};
  const auto work = [&](gl::Programs& programs, const DeviceLimits& limits, const Progress& progress) {
    Executor executor(programs, limits);
    HostImages input(executor, images, job.recipe.grid);
    const std::unique_ptr<Stage> stage = doppler_stage(job.settings.doppler).make(executor, &input);
    stage->configure(job);
    const auto keep = [&](const Batch& batch) {
      for (int image = 0; image < batch.count; ++image) {
        const std::vector<float> one =
            download({batch.fields.front().shape, executor.view(batch.image(image))}).values;
        values.insert(values.end(), one.begin(), one.end());
      }
      return true;
    };
    if (!stage->run({job.recipe.grid.box(), 0, job.selection.image_count(), limits.memory_bytes}, keep,
                    progress))
      return false;
    stage->report(report);
    return true;
  };
  on_device(device, gpu_memory, work);
  report.notes.insert(report.notes.end(), report.warnings.begin(), report.warnings.end());
  const auto* singular = report.find<SingularValues>();
  return nb::make_tuple(to_numpy(std::move(values)),
                        singular != nullptr ? singular->series : SingularValues().series, report.notes);
}

}  // namespace

void bind_flow(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<TimePlot>(module, "TimePlot")
      .def_ro("has_seconds", &TimePlot::has_seconds)
      .def_ro("notes", &TimePlot::notes)
      .def("times", [](const TimePlot& self) { return to_numpy(self.times); })
      .def("rows", [](const TimePlot& self) { return to_numpy(self.rows); })
      .def("values", [](const TimePlot& self) { return to_numpy(self.values); })
      .def("save", save_plot, ReleasesGil());
  module.def("spectrum", [](BeamformerHandle& self, const SourceHandle& source, bool is_recording,
                            const std::vector<double>& gate, double angle, int frames) {
    return measure(self, source, is_recording, SpectrumRequest{Region::of(gate), angle, frames});
  });
  module.def("m_mode", [](BeamformerHandle& self, const SourceHandle& source, bool is_recording,
                          const Point& from, const Point& to) {
    return measure(self, source, is_recording, MModeRequest{vector_of(from), vector_of(to)});
  });
  module.def("time_course", [](BeamformerHandle& self, const SourceHandle& source, bool is_recording,
                               const std::vector<double>& region) {
    return measure(self, source, is_recording, TimeCourseRequest{Region::of(region)});
  });
  module.def("filter_images", filter_images, "images"_a, "keywords"_a, "device"_a, "gpu_memory"_a.none());
}

}  // namespace glbeam::python
