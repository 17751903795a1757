// The [data] table of a description.
#include <cmath>

#include "core/io/container/container.hpp"
#include "core/io/description/parts.hpp"
#include "core/io/read/series.hpp"
#include "core/io/read/trace_list.hpp"

namespace glbeam::io {
namespace {

// After the roles, in their order, comes "trace".
constexpr std::size_t trace_axis = 6;

std::vector<std::size_t> axis_words(Section& data) {
  return data.words("axes", {"acquisition", "frame", "event", "channel", "sample", "iq", "trace"});
}

// A description of samples from elsewhere needs no axes.
bool lists_traces(Section& data) {
  return data.has("axes") ? std::ranges::count(axis_words(data), trace_axis) != 0 : data.has("trace_events");
}

// Until they are arranged, the traces of a list are the channels of one event.
std::vector<Role> described_axes(Section& data) {
  std::vector<Role> roles;
  const bool listed = lists_traces(data);
  for (const std::size_t index : axis_words(data)) {
    const Role role = index == trace_axis ? Role::channel : static_cast<Role>(index);
    if (listed && index != trace_axis && (role == Role::event || role == Role::channel))
      throw data.error("axes", "has a \"trace\" axis, which stands for both events and channels");
    if (std::ranges::count(roles, role) != 0)
      throw data.error("axes",
                       fmt::format("names {} twice", index == trace_axis ? "trace" : role_name(role)));
    roles.push_back(role);
  }
  if (std::ranges::count(roles, Role::sample) == 0) throw data.error("axes", "has no \"sample\" axis");
  return roles;
}

// One length may be -1, for as many as the file holds.
Shape raw_file_shape(Section& data, std::size_t axes, std::size_t number_bytes, std::uint64_t bytes) {
  const std::vector<double> lengths = data.list("shape");
  if (lengths.size() != axes)
    throw data.error("shape",
                     fmt::format("has {} lengths; expected {}, as in data.axes", lengths.size(), axes));
  const auto open = std::ranges::find(lengths, -1.0);
  Shape shape;
  for (const double& length : lengths) {
    const bool is_open = &length == std::to_address(open);
    if (!is_open && length < 1)
      throw data.error("shape",
                       fmt::format("holds {}; expected lengths from 1, and -1 at most once", length));
    shape.push_back(is_open ? 1 : whole_number(length, "a length in data.shape"));
  }
  const std::size_t step = count_of(shape) * number_bytes;
  if (open == lengths.end() ? bytes != step : bytes == 0 || bytes % step != 0) {
    throw data.error("shape", fmt::format("needs {}{} bytes, but the file has {} after its header",
                                          open == lengths.end() ? "" : "a multiple of ", step, bytes));
  }
  if (open != lengths.end()) shape[open - lengths.begin()] = bytes / step;
  return shape;
}

ArrayPtr raw_file_array(Section& data, const std::filesystem::path& file, std::size_t axes) {
  if (!data.has("type")) {
    throw data.error(
        "type", fmt::format("is missing; {} is no MAT, HDF5 or .npy file, so it needs a type and a shape",
                            file.string()));
  }
  const auto number =
      static_cast<Number>(data.word("type", {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64",
                                             "uint64", "float16", "float32", "float64"}));
  const bool big_endian = data.has("byte_order") && data.word("byte_order", {"little", "big"}) == 1;
  const std::uint64_t header = data.has("header_bytes") ? data.whole("header_bytes") : 0;
  const BytesPtr bytes = file_bytes(file);
  const Shape shape =
      raw_file_shape(data, axes, bytes_of(number), bytes->size() - std::min(header, bytes->size()));
  return flat_array({shape, number}, {bytes, header, number, big_endian});
}

// Rows that hold one event after another, and then perhaps padding.
void unstack_events(Section& data, RawLayout& layout) {
  const int samples = data.whole("samples_per_event");
  if (layout.events != 1) throw data.error("samples_per_event", "does not go with an event axis");
  if (samples < 1 || samples > layout.samples) {
    throw data.error("samples_per_event", fmt::format("is {}; expected 1 to {}", samples, layout.samples));
  }
  if (!data.has("events") && layout.samples % samples != 0) {
    throw data.error("events",
                     fmt::format("is missing, and {} samples are no whole number of events", layout.samples));
  }
  layout.events = data.has("events") ? data.whole("events") : layout.samples / samples;
  if (layout.events < 1 || layout.events > layout.samples / samples) {
    throw data.error("events",
                     fmt::format("is {}; expected 1 to {}", layout.events, layout.samples / samples));
  }
  layout.samples = samples;
  layout.event_stride = samples;
}

Frames described_frames(Section& data, const Samples& samples) {
  const auto contrast = data.has("contrast")
                            ? static_cast<Contrast>(data.word("contrast", {"none", "a1s2", "a2"}))
                            : Contrast::none;
  Frames frames =
      array_frames(samples, contrast == Contrast::none ? TraceOrder::as_stored : TraceOrder::by_channel);
  RawLayout& layout = frames.layout;
  if (data.has("samples_per_event")) unstack_events(data, layout);
  layout.contrast = contrast;
  if (layout.events % layout.firings_per_event() != 0) {
    throw data.error("contrast", fmt::format("needs firings in {}, but there are {}",
                                             contrast == Contrast::a2 ? "pairs" : "threes", layout.events));
  }
  layout.events /= layout.firings_per_event();
  layout.event_stride *= layout.firings_per_event();
  if (data.has("channel_map")) {
    layout.channel_map = data.indices("channel_map", layout.channels);
    layout.channels = static_cast<int>(layout.channel_map.size());
  }
  return frames;
}

DescribedData described_trace_list(Section& data, const Samples& samples, const ReciprocalSenders& senders) {
  samples.expect(Role::event, 1, "a list of traces");
  const auto for_each_trace = [&](std::string_view key) {
    std::vector<int> values = data.indices(key, max_traces);
    if (values.size() == samples.length(Role::channel)) return values;
    throw data.error(key, fmt::format("has {} values, but the data has {} traces", values.size(),
                                      samples.length(Role::channel)));
  };
  const std::vector<int> events = for_each_trace("trace_events");
  TraceTable table =
      arrange_traces(events, for_each_trace("trace_elements"), senders(distinct_events(events)));
  Frames frames = arranged_frames(array_frames(samples), table);
  return {std::move(frames), std::move(table.receive_elements), std::move(table.events),
          std::move(table.notes)};
}

}  // namespace

Samples described_samples(Section& data, const std::filesystem::path& file) {
  std::vector<Role> roles = described_axes(data);
  const NodePtr root = naming(file, [&] { return open_container(file); });
  if (!root) return {raw_file_array(data, file, roles.size()), file.filename().string(), roles};

  const bool single = root->array() != nullptr;
  if (!single && !data.has("array"))
    throw data.error("array", fmt::format("is missing; glbeam info {} lists the arrays", file.string()));
  const std::string path = single ? "" : array_path(data.text("array"));
  const ArrayPtr array = naming(file, [&] { return find_array(root, path); });
  const std::string name = single ? file.filename().string() : path;
  const ArrayFormat& format = array->format();
  // MATLAB drops last axes of length 1.
  if (format.reversed_axes > 0 && !single && roles.size() > format.shape.size())
    roles.resize(format.shape.size());
  if (roles.size() != format.shape.size()) {
    throw data.error("axes", fmt::format("names {} axes, but {} is {}", roles.size(), name, format.text()));
  }
  Samples samples(array, name, format.reordered(roles));
  if (std::ranges::count(described_axes(data), Role::iq) != 0)
    samples.expect(Role::iq, 2, "an axis of I and Q");
  return samples;
}

DescribedData described_data(Section& data, const Samples& samples, const ReciprocalSenders& senders) {
  if (lists_traces(data)) return described_trace_list(data, samples, senders);
  DescribedData described{described_frames(data, samples)};
  if (!data.has("receive_elements")) return described;
  const RawLayout& layout = described.frames.layout;
  validate(layout);
  for (const std::vector<double>& row : data.table("receive_elements", layout.events, layout.channels)) {
    for (const double element : row) {
      if (element >= -1 && element < max_channels && element == std::floor(element)) continue;
      throw data.error("receive_elements",
                       fmt::format("holds {}; expected elements from 0, or -1 for none", element));
    }
    described.receive_elements.emplace_back(row.begin(), row.end());
  }
  return described;
}

}  // namespace glbeam::io
