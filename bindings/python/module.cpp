// glbeam._native, which only the package's own Python code calls. _native.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings/python/arrays.hpp"
#include "bindings/python/beamformer.hpp"
#include "bindings/python/recording.hpp"
#include "bindings/python/without_gil.hpp"
#include "core/gl/context.hpp"
#include "core/io/settings_file.hpp"
#include "core/model/error.hpp"
#include "core/model/memory_source.hpp"
#include "core/pipeline/source_spec.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/schemes/trace_list.hpp"
#include "core/settings/frame_selection.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam::python {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
using Keywords = std::map<std::string, std::string>;
using Bytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using WritableBytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Table = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using ReleasesGil = nb::call_guard<WithoutGil>;

struct SourceHandle {
  std::shared_ptr<Source> source;
  int acquisition = 0;
};

/// Lets other Python threads run while its beamformer waits for the GPU to let go of it.
struct BeamformerHandle {
  BeamformerHandle(std::unique_ptr<Beamformer> owned, std::vector<std::string> notes)
      : beamformer(std::move(owned)), warnings(std::move(notes)) {}
  BeamformerHandle(const BeamformerHandle&) = delete;
  BeamformerHandle& operator=(const BeamformerHandle&) = delete;
  ~BeamformerHandle() {
    const WithoutGil release;
    beamformer.reset();
  }
  std::unique_ptr<Beamformer> beamformer;
  std::vector<std::string> warnings;  ///< About its settings file.
};

Settings settings_from(const Keywords& keywords, Settings settings = {}) {
  for (const auto& [name, text] : keywords) set_setting(settings, name, text, Units::si);
  return settings;
}

template <class Enum>
Enum named(std::string_view name) {
  const auto names = enum_names(Enum{});
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

SourceHandle borrow_frames(Acquisition acquisition, const Bytes& frames) {
  return {std::make_shared<MemorySource>(std::move(acquisition),
                                         std::as_bytes(std::span(frames.data(), frames.size())))};
}

std::array<double, 3> xyz_of(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

// They may hold file names that are not UTF-8.
nb::list bytes_list(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(nb::bytes(text.data(), text.size()));
  return list;
}

nb::dict facts_of(const SourceHandle& self) {
  const Acquisition& acquisition = self.source->acquisition();
  const RawLayout& raw = acquisition.raw;
  nb::dict facts;
  facts["shape"] = nb::make_tuple(self.source->frame_count(), raw.events, raw.channels,
                                  raw.samples * raw.firings_per_event());
  facts["dtype"] = raw.complex ? "complex64" : name_of(raw.kind);
  facts["sampling_frequency"] = acquisition.sampling.rate;
  facts["center_frequency"] = acquisition.pulse.center_frequency;
  facts["sound_speed"] = acquisition.sound_speed;
  facts["frame_rate"] = acquisition.frame_rate;
  facts["notes"] = bytes_list(acquisition.notes);
  facts["warnings"] = bytes_list(acquisition.warnings);
  return facts;
}

SourceHandle array_source(const Bytes& frames, std::string_view kind, bool complex, std::array<int, 3> shape,
                          const std::map<std::string, Table>& tables,
                          const std::map<std::string, std::optional<double>>& numbers,
                          std::string_view contrast, bool hadamard, const std::vector<std::string>& notes) {
  const auto number = [&](const char* name) { return numbers.at(name).value(); };
  const auto rows = [&](const char* name) {
    ArrayDescription::Rows found;
    const auto entry = tables.find(name);
    for (std::size_t row = 0; entry != tables.end() && row < entry->second.shape(0); ++row) {
      const Table& table = entry->second;
      found.emplace_back(table.data() + row * table.shape(1), table.data() + (row + 1) * table.shape(1));
    }
    return found;
  };
  RawLayout raw{
      .complex = complex, .channels = shape[1], .events = shape[0], .contrast = named<Contrast>(contrast)};
  raw.samples = shape[2] / raw.firings_per_event();
  Acquisition acquisition =
      describe_arrays({.elements = rows("elements"),
                       .normals = rows("normals"),
                       .delays = rows("delays"),
                       .weights = rows("weights"),
                       .receive_elements = rows("receive_elements"),
                       .start_times = rows("start_time").front(),
                       .raw = trace_layout(raw, named<SampleKind>(kind)),
                       .sampling = {.rate = number("sampling_frequency"),
                                    .mixing_frequency = number("demodulation_frequency")},
                       .pulse = {.center_frequency = number("center_frequency"),
                                 .bandwidth = numbers.at("bandwidth"),
                                 .transmit_frequency = numbers.at("transmit_frequency")},
                       .sound_speed = number("sound_speed"),
                       .frame_rate = numbers.at("frame_rate"),
                       .hadamard = hadamard});
  acquisition.notes.insert(acquisition.notes.begin(), notes.begin(), notes.end());
  return borrow_frames(std::move(acquisition), frames);
}

void bind_sources(nb::module_& module) {
  nb::class_<SourceHandle>(module, "Source")
      .def("facts", facts_of)
      .def(
          "read",
          [](const SourceHandle& self, std::size_t frame, const WritableBytes& traces) {
            read_traces(*self.source, frame, std::as_writable_bytes(std::span(traces.data(), traces.size())));
          },
          ReleasesGil())
      .def(
          "verify",
          [](const SourceHandle& self) { return self.source->verify(std::chrono::milliseconds(100)); },
          ReleasesGil())
      .def(
          "with_frames",
          [](const SourceHandle& self, const Bytes& frames, std::string_view kind) {
            Acquisition acquisition = self.source->acquisition();
            acquisition.raw = trace_layout(acquisition.raw, named<SampleKind>(kind));
            return borrow_frames(std::move(acquisition), frames);
          },
          nb::keep_alive<0, 2>());

  module.def(
      "open_source",
      [](const std::vector<Path>& files, const std::string& demo, const Keywords& keywords) {
        const Settings settings = settings_from(keywords);
        return SourceHandle{std::make_shared<SharedSource>(SourceSpec{files, demo}, settings),
                            settings.source.acquisition.value_or(0)};
      },
      ReleasesGil());

  module.def("array_source", array_source, nb::keep_alive<0, 1>());
  module.def("arrange_traces", [](const std::vector<int>& events, const std::vector<int>& elements,
                                  const std::vector<int>& senders) {
    const TraceTable table = arrange_traces(events, elements, senders);
    return nb::make_tuple(table.traces, table.receive_elements, table.notes);
  });
}

nb::tuple run_beamformer(BeamformerHandle& self, const SourceHandle& source,
                         const std::optional<std::pair<std::size_t, std::size_t>>& frames) {
  std::optional<Images> images;
  {
    const WithoutGil release;
    images = self.beamformer->run(
        source.source, frames ? std::optional(Span{frames->first, frames->second}) : std::nullopt, [] {
          if (is_abandoned()) return true;
          const nb::gil_scoped_acquire acquire;
          return PyErr_CheckSignals() != 0;
        });
  }
  if (!images) throw nb::python_error();
  self.beamformer->set_resolved(images->resolved);
  auto* values = new std::vector<float>(std::move(images->values));
  const nb::capsule owner(values,
                          [](void* owned) noexcept { delete static_cast<std::vector<float>*>(owned); });
  return nb::make_tuple(nb::ndarray<nb::numpy, float>(values->data(), {values->size()}, owner),
                        images->notes);
}

/// The keywords of a beamformer. `load` takes the acquisition, and nothing here draws a picture.
Keywords setting_kinds(const std::vector<Path>& stages) {
  constexpr std::array kinds{"boolean", "integer", "real", "choice", "axis", "span", "list", "reals"};
  Keywords keywords;
  for (const SettingText& setting : settings_as_text(io::initial_settings(std::nullopt, stages))) {
    if ((!setting.stage && setting.group == DisplaySettings::title) || setting.info.name == "acquisition")
      continue;
    keywords.emplace(setting.info.name, kinds.at(static_cast<std::size_t>(setting.type)));
  }
  return keywords;
}

Keywords settings_of(const BeamformerHandle& self) {
  Keywords keywords;
  for (const SettingText& setting : settings_as_text(self.beamformer->resolved(), Units::si)) {
    keywords.emplace(setting.info.name, setting.value);
  }
  return keywords;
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
      .def("settings", settings_of)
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

}  // namespace
}  // namespace glbeam::python

NB_MODULE(_native, module) {
  using namespace glbeam;
  namespace nb = nanobind;
  module.attr("version") = GLBEAM_VERSION;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  module.def("setting_kinds", python::setting_kinds);
  module.def("check_settings", [](const python::Keywords& keywords) { python::settings_from(keywords); });
  nb::set_leak_warnings(false);  // A daemon thread keeps its objects to the end.
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(python::await_other_threads));
  python::bind_sources(module);
  python::bind_beamformer(module);
  module.def(
      "devices",
      [] {
        std::vector<std::string> names;
        for (const gl::DeviceInfo& device : gl::list_devices()) names.push_back(device.renderer);
        return names;
      },
      python::ReleasesGil());
}
