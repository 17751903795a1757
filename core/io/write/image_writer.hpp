#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/io/write/pending_file.hpp"
#include "core/model/image.hpp"
#include "core/settings/image_times.hpp"

namespace glbeam::io {

struct ImageSeries {
  ImageShape shape;
  std::size_t frames = 1;
  /// Gives each frame so many images, and the file an axis for them.
  std::optional<std::size_t> transmits;
  ImageTimes times;      ///< Empty if they are unknown.
  std::string settings;  ///< That made it, as a settings file in ASCII. May be empty.

  [[nodiscard]] bool has_vectors() const { return shape.quantity == Quantity::vector; }
  [[nodiscard]] bool complex() const { return shape.quantity == Quantity::echo; }
  [[nodiscard]] std::size_t bytes() const { return frames * transmits.value_or(1) * shape.bytes(); }
};

/// Streams a series into a file that outlives it, and holds no more than one frame.
class ImageWriter {
 public:
  ImageWriter() = default;
  ImageWriter(const ImageWriter&) = delete;
  ImageWriter& operator=(const ImageWriter&) = delete;
  virtual ~ImageWriter() = default;

  /// Once for each image, in order; the transmits run fastest.
  virtual void write(std::size_t index, const Image& image) = 0;
};

// Each throws an InputError at once if the series will not fit the format or the disk.
std::unique_ptr<ImageWriter> npy_image_writer(PendingFile& file, const ImageSeries& series);
std::unique_ptr<ImageWriter> mat_image_writer(PendingFile& file, const ImageSeries& series);
std::unique_ptr<ImageWriter> uff_image_writer(PendingFile& file, const ImageSeries& series);
std::unique_ptr<ImageWriter> nrrd_image_writer(PendingFile& file, const ImageSeries& series);

std::vector<double> positions_of(const Axis& axis);

/// A sector's azimuths and elevations, in radians, and its distances. Nothing for another grid.
std::optional<std::array<Axis, 3>> sector_axes(Grid grid);

/// `value(voxel)` for every voxel, in the order of MATLAB and USTB: depth runs fastest, then x, then y.
template <class Value>
std::vector<float> depth_first(const Grid& grid, const Value& value) {
  const auto [nx, ny, nz] = grid.counts;
  std::vector<float> values;
  values.reserve(grid.voxels());
  for (int y = 0; y < ny; ++y) {
    for (int x = 0; x < nx; ++x) {
      for (std::size_t z = 0; z < static_cast<std::size_t>(nz); ++z) {
        values.push_back(static_cast<float>(value((z * ny + y) * nx + x)));
      }
    }
  }
  return values;
}

/// Writes frames depth first into a file that is already laid out, with the first part of all frames at one
/// offset, and each further part at another.
std::unique_ptr<ImageWriter> depth_first_writer(PendingFile& file, std::vector<std::size_t> part_offsets);

}  // namespace glbeam::io
