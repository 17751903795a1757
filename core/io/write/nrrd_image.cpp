// NRRD in mm, the unit that 3D Slicer assumes. Viewers have no complex voxels, so an echo is stored as its
// envelope.
#include <fmt/format.h>

#include <algorithm>

#include "core/io/write/image_writer.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

std::string nrrd_vector(const Vec3& metres) {
  const Vec3 mm = metres * 1e3 + 0.0;
  return fmt::format("({:.12g},{:.12g},{:.12g})", mm.x, mm.y, mm.z);
}

/// Viewers invert these three, so an index with one point gets a step too: the finest one, at right angles.
std::array<Vec3, 3> nrrd_steps(const Grid& grid) {
  std::array<Vec3, 3> steps{};
  std::vector<Vec3> basis;
  const auto remainder = [&](Vec3 vector) {
    for (const Vec3& axis : basis) vector = across(vector, axis);
    return vector;
  };
  double finest = 1e-3;
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] == 1) continue;
    steps[index] = grid.step(index);
    finest = std::min(finest, glm::length(steps[index]));
    basis.push_back(glm::normalize(remainder(steps[index])));
  }
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] != 1) continue;
    Vec3 best{0};
    for (int turn = 0; turn < 3; ++turn) {
      Vec3 axis{0};
      axis[(index + turn) % 3] = 1;
      if (glm::length(remainder(axis)) > glm::length(best)) best = remainder(axis);
    }
    basis.push_back(glm::normalize(best));
    steps[index] = basis.back() * finest;
  }
  return steps;
}

std::string nrrd_keys(const ImageSeries& series) {
  std::string keys;
  if (series.times.count > 0)
    keys += fmt::format("source_frame:={}\n", fmt::join(series.times.frames(), " "));
  if (series.times.frame_rate) keys += fmt::format("time_s:={}\n", fmt::join(series.times.values(), " "));
  if (series.settings.empty()) return keys;
  keys += "settings:=";
  for (const char letter : series.settings)
    keys += letter == '\n' ? "\\n" : letter == '\\' ? "\\\\" : std::string(1, letter);
  return keys + "\n";
}

std::string nrrd_header(const ImageSeries& series) {
  const Grid& grid = series.shape.grid;
  const auto steps = nrrd_steps(grid);
  const bool several = series.frames > 1;
  const bool vectors = series.has_vectors();
  return fmt::format(
      "NRRD0004\n"
      "type: float\n"
      "dimension: {}\n"
      "space: left-posterior-superior\n"
      "sizes: {}{} {} {}{}\n"
      "space directions: {}{} {} {}{}\n"
      "kinds: {}domain domain domain{}\n"
      "endian: little\n"
      "encoding: raw\n"
      "space units: \"mm\" \"mm\" \"mm\"\n"
      "space origin: {}\n"
      "content: {}\n{}\n",
      3 + several + vectors, vectors ? "3 " : "", grid.counts[0], grid.counts[1], grid.counts[2],
      several ? fmt::format(" {}", series.frames) : "", vectors ? "none " : "", nrrd_vector(steps[0]),
      nrrd_vector(steps[1]), nrrd_vector(steps[2]), several ? " none" : "", vectors ? "3-vector " : "",
      several ? " list" : "", nrrd_vector(grid.origin), series.complex() ? "envelope" : series.shape.name,
      nrrd_keys(series));
}

class NrrdImageWriter : public ImageWriter {
 public:
  NrrdImageWriter(PendingFile& file, const ImageSeries& series) : file_(file) {
    file.require_space(series.bytes() / (series.complex() ? 2 : 1));
    file.append(nrrd_header(series));
  }

  void write(std::size_t /*index*/, const Image& image) override {
    const bool echo = image.shape.quantity == Quantity::echo;
    std::vector<float> envelope(echo ? image.shape.grid.voxels() : 0);
    for (std::size_t voxel = 0; voxel < envelope.size(); ++voxel)
      envelope[voxel] = std::abs(image.echo(voxel));
    file_.append(std::as_bytes(std::span(echo ? envelope : image.values)));
  }

 private:
  PendingFile& file_;
};

}  // namespace

std::unique_ptr<ImageWriter> nrrd_image_writer(PendingFile& file, const ImageSeries& series) {
  const Grid& grid = series.shape.grid;
  if (grid.kind() != GridKind::box) {
    throw InputError(
        "cannot write {}: NRRD holds only a box, not {}", file.target().string(),
        grid.apex ? "a sector; write .npy, .mat or .uff" : "a list of points; write .npy or .uff");
  }
  if (series.transmits) {
    throw InputError("cannot write {}: NRRD has no axis for per_transmit; write .npy, .mat or .uff",
                     file.target().string());
  }
  return std::make_unique<NrrdImageWriter>(file, series);
}

}  // namespace glbeam::io
