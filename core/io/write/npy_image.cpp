// NumPy's format, version 1.0: shape (frame, z, y, x) or (frame, transmit, z, y, x), and then a vector's
// parts, in C order, which is how images lie in memory.
#include <fmt/core.h>

#include <bit>

#include "core/io/write/image_writer.hpp"
#include "core/io/write/npy_header.hpp"

namespace glbeam::io {
namespace {

static_assert(std::endian::native == std::endian::little, "the writers store values as they lie in memory");

class NpyImageWriter : public ImageWriter {
 public:
  NpyImageWriter(PendingFile& file, const ImageSeries& series) : file_(file) {
    file.require_space(series.bytes());
    const auto [nx, ny, nz] = series.shape.grid.counts;
    file.append(npy_header(series.complex() ? "<c8" : "<f4",
                           fmt::format("{}, {}{}, {}, {}{}", series.frames,
                                       series.transmits ? fmt::format("{}, ", *series.transmits) : "", nz, ny,
                                       nx, series.has_vectors() ? ", 3" : "")));
  }

  void write(std::size_t /*index*/, const Image& image) override {
    file_.append(std::as_bytes(std::span(image.values)));
  }

 private:
  PendingFile& file_;
};

}  // namespace

std::unique_ptr<ImageWriter> npy_image_writer(PendingFile& file, const ImageSeries& series) {
  return std::make_unique<NpyImageWriter>(file, series);
}

}  // namespace glbeam::io
