#include <nanobind/stl/tuple.h>

#include <algorithm>

#include "bindings/python/arrays.hpp"
#include "bindings/python/bind.hpp"
#include "bindings/python/element_tables.hpp"
#include "bindings/python/recording.hpp"
#include "core/io/description/description.hpp"
#include "core/io/description/recorded.hpp"
#include "core/model/memory_source.hpp"
#include "core/model/traces.hpp"
#include "core/pipeline/source_spec.hpp"
#include "core/schemes/trace_list.hpp"

namespace glbeam::python {
namespace {

/// The shape of an array, its real type, and whether it is complex.
using Format = std::tuple<std::vector<std::size_t>, std::string, bool>;

template <class Enum>
Enum named(std::string_view name) {
  const auto names = enum_names(Enum{});
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

SourceHandle borrow_frames(Acquisition acquisition, const Bytes& frames) {
  return {std::make_shared<MemorySource>(std::move(acquisition),
                                         std::as_bytes(std::span(frames.data(), frames.size())))};
}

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
  facts["start_time"] = acquisition.sampling.start_time;
  facts["mixing_frequency"] = acquisition.sampling.mixing_frequency;
  facts["pair_gap"] = acquisition.sampling.pair_gap;
  facts["bandwidth"] = acquisition.pulse.bandwidth;
  facts["transmit_frequency"] = acquisition.pulse.transmit_frequency;
  if (const auto& chirp = acquisition.pulse.chirp)
    facts["chirp"] = nb::make_tuple(chirp->duration, chirp->start_frequency, chirp->end_frequency);
  facts["code"] = name_of(acquisition.code);
  facts["sound_speed"] = acquisition.sound_speed;
  facts["frame_rate"] = acquisition.frame_rate;
  facts["notes"] = bytes_list(acquisition.notes);
  facts["warnings"] = bytes_list(acquisition.warnings);
  return facts;
}

nb::dict tables_of(const SourceHandle& self) {
  ElementTables found = element_tables(self.source->acquisition());
  nb::dict tables;
  tables["elements"] = to_numpy(std::move(found.positions));
  tables["normals"] = to_numpy(std::move(found.normals));
  tables["delays"] = to_numpy(std::move(found.delays));
  tables["receive_elements"] = to_numpy(std::move(found.receive_elements));
  return tables;
}

io::Samples samples_of(const Bytes& bytes, const Format& format) {
  const auto& [shape, kind, complex] = format;
  return borrowed_samples({shape, io::number_named(kind).value(), complex},
                          std::as_bytes(std::span(bytes.data(), bytes.size())));
}

SourceHandle shared_source(const Keywords& keywords,
                           const std::function<std::shared_ptr<Source>(const Settings&)>& open) {
  const Settings settings = settings_from(keywords);
  return {std::make_shared<SharedSource>([&] { return open(settings); }),
          settings.source.acquisition.value_or(0)};
}

SourceHandle open_files(const std::vector<Path>& files, const std::string& demo, const Keywords& keywords) {
  return shared_source(keywords, [&](const Settings& settings) {
    return open_source({files, demo}, settings);
  });
}

SourceHandle open_with_samples(const Bytes& frames, const Format& format, const Path& file,
                               const Keywords& keywords) {
  return shared_source(keywords, [&](const Settings& settings) {
    return io::open_with_parameters(file, samples_of(frames, format), settings);
  });
}

/// The reader sees only the first frame, in a description's order. All are then borrowed as they lie.
SourceHandle array_source(const Bytes& frames, const Bytes& first_frame, const Format& format,
                          std::string_view description, const std::vector<double>& frequencies,
                          const std::vector<std::string>& notes) {
  Acquisition acquisition = describe_arrays(description, samples_of(first_frame, format), frequencies);
  acquisition.raw = trace_layout(acquisition.raw, named<SampleKind>(std::get<1>(format)));
  acquisition.notes.insert(acquisition.notes.begin(), notes.begin(), notes.end());
  return borrow_frames(std::move(acquisition), frames);
}

}  // namespace

void bind_sources(nb::module_& module) {
  nb::class_<SourceHandle>(module, "Source")
      .def("facts", facts_of)
      .def("tables", tables_of)
      .def("description",
           [](const SourceHandle& self) {
             const std::string text = io::recorded_description(self.source->acquisition());
             return nb::bytes(text.data(), text.size());
           })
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

  module.def("open_source", open_files, ReleasesGil());
  module.def("open_with_samples", open_with_samples, nb::keep_alive<0, 1>(), ReleasesGil());
  module.def("array_source", array_source, nb::keep_alive<0, 1>());
  module.def("arrange_traces", [](const std::vector<int>& events, const std::vector<int>& elements,
                                  const std::vector<int>& senders) {
    const TraceTable table = arrange_traces(events, elements, senders);
    return nb::make_tuple(table.traces, table.receive_elements, table.notes);
  });
}

}  // namespace glbeam::python
