#include "bindings/python/bind.hpp"
#include "core/io/settings_file.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam::python {
namespace {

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

void on_device(BeamformerHandle& self, const Beamformer::DeviceWork& work) {
  bool finished = false;
  {
    const WithoutGil release;
    finished = self.beamformer->on_device(work, is_interrupted);
  }
  if (!finished) throw nb::python_error();
}

std::vector<std::string> compute(BeamformerHandle& self, const SourceHandle& source,
                                 const std::optional<Span>& frames, const Beamformer::PipelineWork& work) {
  std::optional<Outcome> outcome;
  {
    const WithoutGil release;
    outcome = self.beamformer->compute(source.source, frames, work, is_interrupted);
  }
  if (!outcome) throw nb::python_error();
  self.beamformer->set_resolved(outcome->resolved);
  return outcome->notes;
}

void bind_beamformer(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<BeamformerHandle>(module, "Beamformer")
      .def(
          "__init__",
          [](BeamformerHandle* self, const SourceHandle& source, const Keywords& keywords,
             const std::optional<Path>& file, const std::vector<Path>& stages, int device,
             std::optional<std::size_t> gpu_memory) {
            const Settings from_file = io::initial_settings(file, stages);
            const Settings settings = settings_from(keywords, from_file);
            if (const int wanted = settings.source.acquisition.value_or(source.acquisition);
                wanted != source.acquisition) {
              throw InputError("the settings are for acquisition {0}; give load() acquisition={0}", wanted);
            }
            const Acquisition& acquisition = source.source->acquisition();
            new (self)
                BeamformerHandle(std::make_unique<Beamformer>(acquisition, settings, device, gpu_memory),
                                 override_warnings(acquisition, from_file.beamform, settings.beamform));
          },
          "source"_a, "keywords"_a, "file"_a.none(), "stages"_a, "device"_a, "gpu_memory"_a.none())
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
      .def("image_frames", image_frames)
      .def("is_complex",
           [](const BeamformerHandle& self) { return gives_complex_images(self.beamformer->settings()); })
      .def("grid",
           [](const BeamformerHandle& self) {
             const Grid& grid = self.beamformer->grid();
             return nb::make_tuple(
                 grid.counts, xyz_of(grid.origin),
                 std::array{xyz_of(grid.step(0)), xyz_of(grid.step(1)), xyz_of(grid.step(2))});
           })
      .def("run", run_beamformer, "source"_a, "frames"_a.none());
}

}  // namespace glbeam::python
