// A level 5 MAT-file, which MATLAB, Octave and SciPy all load. matio would need the whole series in memory.
#include <fmt/core.h>

#include <cstdint>
#include <limits>

#include "core/io/write/image_writer.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

enum class MatStorage : std::uint32_t {
  int8 = 1,
  uint16 = 4,
  int32 = 5,
  uint32 = 6,
  single = 7,
  real = 9,
  matrix = 14
};
constexpr std::uint32_t mat_char_class = 4;
constexpr std::uint32_t mat_double_class = 6;
constexpr std::uint32_t mat_single_class = 7;
constexpr std::uint32_t mat_complex_bit = 0x800;

std::size_t mat_padded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }

template <class Value>
std::string mat_bytes(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

std::string mat_tag(MatStorage storage, std::size_t bytes) {
  return mat_bytes(std::vector{static_cast<std::uint32_t>(storage), static_cast<std::uint32_t>(bytes)});
}

std::string mat_element(MatStorage storage, const std::string& contents) {
  return mat_tag(storage, contents.size()) + contents +
         std::string(mat_padded(contents.size()) - contents.size(), 0);
}

/// All of a variable that comes before the elements of its values, which take `value_bytes`.
std::string mat_variable_head(const std::string& name, std::uint32_t flags,
                              const std::vector<std::int32_t>& size, std::size_t value_bytes) {
  const std::string head = mat_element(MatStorage::uint32, mat_bytes(std::vector{flags, 0U})) +
                           mat_element(MatStorage::int32, mat_bytes(size)) +
                           mat_element(MatStorage::int8, name);
  return mat_tag(MatStorage::matrix, head.size() + value_bytes) + head;
}

std::string mat_row(const std::string& name, const std::vector<double>& values) {
  const std::string element = mat_element(MatStorage::real, mat_bytes(values));
  return mat_variable_head(name, mat_double_class, {1, static_cast<int>(values.size())}, element.size()) +
         element;
}

std::string mat_text(const std::string& name, std::string_view text) {
  const std::string element =
      mat_element(MatStorage::uint16, mat_bytes(std::vector<std::uint16_t>(text.begin(), text.end())));
  return mat_variable_head(name, mat_char_class, {1, static_cast<int>(text.size())}, element.size()) +
         element;
}

std::string mat_description(const ImageSeries& series) {
  const ImageShape& shape = series.shape;
  std::string bytes =
      fmt::format("{:<124}", "MATLAB 5.0 MAT-file, written by glbeam") + std::string{0, 1, 'I', 'M'};
  bytes += mat_row("format_version", {1}) + mat_text("quantity", shape.name);
  if (series.times.count > 0) bytes += mat_row("source_frame", series.times.frames());
  if (series.times.frame_rate) bytes += mat_row("time", series.times.values());
  if (!series.settings.empty()) bytes += mat_text("settings", series.settings);
  const auto row = [](const Vec3& vector) { return std::vector{vector.x, vector.y, vector.z}; };
  if (const auto axes = sector_axes(shape.grid)) {
    return bytes + mat_row("apex", row(shape.grid.apex.value_or(Vec3(0)))) +
           mat_row("azimuth", positions_of((*axes)[0])) + mat_row("elevation", positions_of((*axes)[1])) +
           mat_row("distance", positions_of((*axes)[2]));
  }
  bytes += mat_row("origin", row(shape.grid.origin));
  const auto axes = shape.grid.axes();
  for (int index = 0; index < 3; ++index) {
    const std::string name(1, "xyz"[index]);
    bytes += mat_row(name + "_step", row(shape.grid.step(index)));
    if (axes) bytes += mat_row(name, positions_of((*axes)[index]));
  }
  return bytes;
}

}  // namespace

std::unique_ptr<ImageWriter> mat_image_writer(PendingFile& file, const ImageSeries& series) {
  if (series.shape.grid.kind() != GridKind::box && !sector_axes(series.shape.grid)) {
    throw InputError("cannot write {}: a list of points has no axes; write .npy or .uff",
                     file.target().string());
  }
  if (series.bytes() > std::numeric_limits<std::int32_t>::max() - 1024) {
    throw InputError(
        "cannot write {}: {} MB is past a MAT-file's limit of 2 GiB; write .npy or .uff, or fewer frames",
        file.target().string(), series.bytes() / 1'000'000);
  }
  file.require_space(series.bytes());
  const int parts = series.complex() ? 2 : 1;
  const std::size_t part_bytes = series.bytes() / parts;
  const std::string tag = mat_tag(MatStorage::single, part_bytes);
  const std::size_t element_bytes = tag.size() + mat_padded(part_bytes);
  const auto [nx, ny, nz] = series.shape.grid.counts;
  std::vector size{nz, nx, ny, static_cast<int>(series.frames)};
  if (series.transmits) size.insert(size.end() - 1, static_cast<int>(*series.transmits));
  if (series.has_vectors()) size.push_back(3);
  const std::string head =
      mat_description(series) + mat_variable_head("data",
                                                  mat_single_class | (series.complex() ? mat_complex_bit : 0),
                                                  size, parts * element_bytes);
  file.append(head);
  std::vector<std::size_t> part_offsets;
  for (int part = 0; part < parts; ++part) {
    file.append(tag);
    part_offsets.push_back(head.size() + part * element_bytes + tag.size());
    file.write_at(part_offsets.back() + part_bytes,
                  std::vector<std::byte>(mat_padded(part_bytes) - part_bytes));
  }
  for (std::size_t axis = 1; series.has_vectors() && axis < 3; ++axis)
    part_offsets.push_back(part_offsets[0] + axis * part_bytes / 3);
  return depth_first_writer(file, part_offsets);
}

}  // namespace glbeam::io
