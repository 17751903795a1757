// The [data] table of a description.
#include "core/io/container/container.hpp"
#include "core/io/description/parts.hpp"
#include "core/io/read/series.hpp"

namespace glbeam::io {
namespace {

std::vector<Role> described_axes(Section& data) {
  std::vector<Role> roles;
  for (const std::size_t index :
       data.words("axes", {"acquisition", "frame", "event", "channel", "sample", "iq"})) {
    const auto role = static_cast<Role>(index);
    if (std::ranges::count(roles, role) != 0)
      throw data.error("axes", fmt::format("names {} twice", role_name(role)));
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

Frames described_frames(Section& data, const Samples& samples) {
  const bool contrast = data.has("contrast") && data.word("contrast", {"none", "a1s2"}) == 1;
  Frames frames = array_frames(samples, contrast ? TraceOrder::by_channel : TraceOrder::as_stored);
  RawLayout& layout = frames.layout;
  if (data.has("samples_per_event")) unstack_events(data, layout);
  if (contrast) {
    layout.contrast = Contrast::a1s2;
    if (layout.events % layout.firings_per_event() != 0) {
      throw data.error("contrast", fmt::format("needs firings in threes, but there are {}", layout.events));
    }
    layout.events /= layout.firings_per_event();
    layout.event_stride *= layout.firings_per_event();
  }
  if (data.has("channel_map")) {
    layout.channel_map = data.indices("channel_map", layout.channels);
    layout.channels = static_cast<int>(layout.channel_map.size());
  }
  return frames;
}

}  // namespace glbeam::io
