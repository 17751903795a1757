#include "core/io/write/image_writer.hpp"

#include <array>
#include <cmath>

namespace glbeam::io {
namespace {

class DepthFirstWriter : public ImageWriter {
 public:
  DepthFirstWriter(PendingFile& file, std::vector<std::size_t> part_offsets)
      : file_(file), part_offsets_(std::move(part_offsets)) {}

  void write(std::size_t index, const Image& image) override {
    const std::size_t parts = part_offsets_.size();
    for (std::size_t part = 0; part < parts; ++part) {
      const std::vector<float> values = depth_first(
          image.shape.grid, [&](std::size_t voxel) { return image.values[voxel * parts + part]; });
      const auto bytes = std::as_bytes(std::span(values));
      file_.write_at(part_offsets_[part] + index * bytes.size(), bytes);
    }
  }

 private:
  PendingFile& file_;
  std::vector<std::size_t> part_offsets_;
};

}  // namespace

std::vector<double> positions_of(const Axis& axis) {
  std::vector<double> positions(axis.count, axis.first);
  for (int index = 1; index < axis.count; ++index) {
    positions[index] = std::lerp(axis.first, axis.last, index / (axis.count - 1.0));
  }
  return positions;
}

std::optional<std::array<Axis, 3>> sector_axes(Grid grid) {
  if (!grid.apex) return std::nullopt;
  grid.apex.reset();
  return grid.axes();
}

std::unique_ptr<ImageWriter> depth_first_writer(PendingFile& file, std::vector<std::size_t> part_offsets) {
  return std::make_unique<DepthFirstWriter>(file, std::move(part_offsets));
}

}  // namespace glbeam::io
