#include <glm/gtc/type_ptr.hpp>

#include "bindings/python/bind.hpp"
#include "core/io/settings_file.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/settings/frame_selection.hpp"
#include "core/stages/adjoint/adjoint.hpp"

namespace glbeam::python {
namespace {

/// By z, y and x, and then a position.
using Points = nb::ndarray<const double, nb::shape<-1, -1, -1, 3>, nb::c_contig, nb::device::cpu>;
template <class Number, int dimensions = 1>
using Dense = nb::ndarray<Number, nb::ndim<dimensions>, nb::c_contig, nb::device::cpu>;

Grid grid_of(const Points& points) {
  std::vector<Vec3> positions(points.size() / 3);
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = glm::make_vec3(points.data() + 3 * i);
  const auto count = [&](int axis) { return static_cast<int>(points.shape(axis)); };
  return Grid::from_points(std::move(positions), {count(2), count(1), count(0)});
}

nb::ndarray<nb::numpy, double> flat_xyz(const std::vector<Vec3>& positions) {
  std::vector<double> numbers;
  numbers.reserve(3 * positions.size());
  for (const Vec3& position : positions) numbers.insert(numbers.end(), {position.x, position.y, position.z});
  return to_numpy(std::move(numbers));
}

/// `values` has a row for each of `events`, of which -1 stands for all.
std::vector<std::string> read_channels(BeamformerHandle& self, const SourceHandle& source, bool weighted,
                                       const std::vector<int>& events,
                                       const Dense<std::complex<float>, 2>& values) {
  if (self.beamformer->settings().doppler.mode == Mode::ulm)
    throw InputError("channels cannot go with ulm, whose images have another grid");
  const auto read = [&](Pipeline& pipeline, const Progress& progress) {
    for (std::size_t row = 0; row < events.size(); ++row) {
      Pipeline::ChannelChoice choice{0, self.beamformer->grid(), weighted};
      if (events[row] >= 0) choice.event = events[row];
      if (!pipeline.read_channels(choice, {values.data() + row * values.shape(1), values.shape(1)}, progress))
        return false;
    }
    return true;
  };
  return compute(self, source, Span{0, 1}, read, true);
}

void run_adjoint(BeamformerHandle& self, const Dense<const std::complex<float>>& image,
                 const Dense<float>& frame) {
  on_device(self, [&](gl::Programs& programs, const DeviceLimits& limits, const Progress& progress) {
    Executor executor(programs, self.beamformer->limits_beside_pipeline(limits));
    return Adjoint(executor).run(self.beamformer->recipe(), {image.data(), image.size()},
                                 {frame.data(), frame.size()}, progress);
  });
}

bool is_interrupted() {
  if (is_abandoned()) return true;
  const nb::gil_scoped_acquire acquire;
  return PyErr_CheckSignals() != 0;
}

nb::tuple run_beamformer(BeamformerHandle& self, const SourceHandle& source,
                         const std::optional<std::pair<std::size_t, std::size_t>>& frames) {
  std::vector<float> values;
  const auto download_all = [&](Pipeline& pipeline, const Progress& progress) {
    const std::size_t count = pipeline.image_count();
    const auto keep = [&](std::size_t /*index*/, const DeviceImage& image) {
      std::vector<float> one = download(image).values;
      if (count == 1) {
        values = std::move(one);
      } else {
        values.reserve(count * one.size());
        values.insert(values.end(), one.begin(), one.end());
      }
    };
    return pipeline.compute_series(count, keep, progress);
  };
  const std::vector<std::string> notes = compute(
      self, source, frames ? std::optional(Span{frames->first, frames->second}) : std::nullopt, download_all);
  return nb::make_tuple(to_numpy(std::move(values)), notes);
}

std::vector<std::pair<std::size_t, std::size_t>> image_frames(const BeamformerHandle& self,
                                                              std::size_t frame_count) {
  const FrameSelection selection = select_frames(self.beamformer->settings(), frame_count);
  std::vector<std::pair<std::size_t, std::size_t>> spans;
  for (std::size_t image = 0; image < selection.image_count(); ++image) {
    const Span frames = selection.frames_of(image);
    spans.emplace_back(frames.begin, frames.end.value());
  }
  return spans;
}

}  // namespace

void on_device(int device, std::optional<std::size_t> gpu_memory, const Beamformer::DeviceWork& work) {
  bool finished = false;
  {
    const WithoutGil release;
    finished = Beamformer::on_device(device, gpu_memory, work, is_interrupted);
  }
  if (!finished) throw nb::python_error();
}

std::vector<std::string> compute(BeamformerHandle& self, const SourceHandle& source,
                                 const std::optional<Span>& frames, const Beamformer::PipelineWork& work,
                                 bool for_channels) {
  std::optional<Outcome> outcome;
  {
    const WithoutGil release;
    outcome = self.beamformer->compute(source.source, frames, work, is_interrupted, for_channels);
  }
  if (!outcome) throw nb::python_error();
  if (for_channels) return outcome->notes;
  self.beamformer->set_resolved(outcome->resolved);
  self.singular_values = std::move(outcome->singular_values);
  return outcome->notes;
}

void bind_beamformer(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<BeamformerHandle>(module, "Beamformer")
      .def(
          "__init__",
          [](BeamformerHandle* self, const SourceHandle& source, const Keywords& keywords,
             const std::optional<Path>& file, const std::vector<Path>& stages,
             const std::optional<Points>& points, int device, std::optional<std::size_t> gpu_memory) {
            const Settings from_file = io::initial_settings(file, stages);
            const Settings settings = settings_from(keywords, from_file);
            if (const int wanted = settings.source.acquisition.value_or(source.acquisition);
                wanted != source.acquisition) {
              throw InputError("the settings are for acquisition {0}; give load() acquisition={0}", wanted);
            }
            const Acquisition& acquisition = source.source->acquisition();
            new (self) BeamformerHandle(
                std::make_unique<Beamformer>(acquisition, settings,
                                             points ? std::optional(grid_of(*points)) : std::nullopt, device,
                                             gpu_memory),
                override_warnings(acquisition, from_file.beamform, settings.beamform));
          },
          "source"_a, "keywords"_a, "file"_a.none(), "stages"_a, "points"_a.none(), "device"_a,
          "gpu_memory"_a.none())
      .def_ro("warnings", &BeamformerHandle::warnings)
      .def("settings", [](const BeamformerHandle& self) { return keywords_of(self.beamformer->resolved()); })
      .def("stated", [](const BeamformerHandle& self) { return keywords_of(self.beamformer->stated()); })
      .def("stages",
           [](const BeamformerHandle& self) {
             std::vector<Path> files;
             for (const UserStage& stage : self.beamformer->settings().stages)
               files.push_back(stage.definition->file);
             return files;
           })
      .def_ro("singular_values", &BeamformerHandle::singular_values)
      .def("image_frames", image_frames)
      .def("times",
           [](const BeamformerHandle& self, const SourceHandle& source, bool is_recording) {
             Settings settings = self.beamformer->settings();
             if (!is_recording) settings.source.frames.reset();
             const std::optional<double> rate = frame_rate_of(source.source->acquisition(), settings);
             if (!rate)
               throw InputError(
                   "times need the frame rate, which the recording does not state; set frame_rate");
             const FrameSelection selection = select_frames(settings, source.source->frame_count());
             return to_numpy(ImageTimes{selection, selection.image_count(), rate}.values());
           })
      .def("is_complex",
           [](const BeamformerHandle& self) { return gives_complex_images(self.beamformer->settings()); })
      .def("counts", [](const BeamformerHandle& self) { return self.beamformer->image_grid().counts; })
      .def("positions",
           [](const BeamformerHandle& self) { return flat_xyz(self.beamformer->image_grid().positions()); })
      .def("events",
           [](const BeamformerHandle& self) { return used_events(self.beamformer->recipe().groups); })
      .def("channels", read_channels, "source"_a, "weighted"_a, "events"_a, "values"_a.noconvert())
      .def("check_linear",
           [](const BeamformerHandle& self) {
             check_linear(self.beamformer->settings(), self.beamformer->recipe());
           })
      .def("adjoint", run_adjoint, "image"_a, "frame"_a.noconvert())
      .def("run", run_beamformer, "source"_a, "frames"_a.none());
  module.def("receivers", [](const SourceHandle& source) {
    const ReceiverList list(source.source->acquisition().groups);
    std::vector<Vec3> positions;
    for (const Receiver& receiver : list.receivers()) positions.push_back(receiver.position);
    return flat_xyz(positions);
  });
}

}  // namespace glbeam::python
