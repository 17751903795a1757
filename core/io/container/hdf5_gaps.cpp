#include "core/io/container/hdf5_gaps.hpp"

#include "core/io/container/hdf5_array.hpp"
#include "core/io/container/hdf5_file.hpp"

namespace glbeam::io::hdf5 {
namespace {

constexpr const char* never_written = "were never written";

class UnwrittenChunks {
 public:
  UnwrittenChunks(std::shared_ptr<Handle> dataset, Shape chunk)
      : dataset_(std::move(dataset)), chunk_(std::move(chunk)) {}

  std::string operator()(const Box& box) {
    Extents first{};
    Extents end{};
    for (std::size_t axis = 0; axis < chunk_.size(); ++axis) {
      first[axis] = box.first[axis] / chunk_[axis] * chunk_[axis];
      end[axis] = ((box.first[axis] + box.count[axis] - 1) / chunk_[axis] + 1) * chunk_[axis];
    }
    // Successive frames often share their chunks.
    if (first != first_ || end != end_) written_ = all_written(first, end);
    first_ = first;
    end_ = end;
    return written_ ? "" : never_written;
  }

 private:
  // Of HDF5's calls about one chunk, only this one does not search through them all.
  [[nodiscard]] bool all_written(const Extents& first, const Extents& end) const {
    for (Extents at = first;;) {
      hsize_t bytes = 0;
      if (H5Dget_chunk_storage_size(dataset_->id(), at.data(), &bytes) < 0 || bytes == 0) return false;
      std::size_t axis = chunk_.size();
      for (; axis > 0 && (at[axis - 1] += chunk_[axis - 1]) == end[axis - 1]; --axis)
        at[axis - 1] = first[axis - 1];
      if (axis == 0) return true;
    }
  }

  std::shared_ptr<Handle> dataset_;
  Shape chunk_;
  Extents first_{};
  Extents end_{};
  bool written_ = false;
};

}  // namespace

GapFinder gap_finder(const std::shared_ptr<Handle>& dataset, const std::string& path, int depth) {
  const Handle creation = checked(H5Dget_create_plist(dataset->id()), path);
  const H5D_layout_t layout = H5Pget_layout(creation.id());
  if (layout == H5D_VIRTUAL) return virtual_gap_finder(*dataset, path, depth);
  const auto nothing_written = [](const Box&) { return never_written; };
  if (layout == H5D_CONTIGUOUS && H5Pget_external_count(creation.id()) == 0 &&
      H5Dget_storage_size(dataset->id()) == 0) {
    return nothing_written;
  }
  const Shape shape = dataset_shape(*dataset, path);
  const Shape chunk = chunk_shape(creation, shape.size());
  if (chunk.empty()) return {};

  Shape chunks;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    chunks.push_back((shape[axis] + chunk[axis] - 1) / chunk[axis]);
  const Handle space = checked(H5Dget_space(dataset->id()), path);
  hsize_t written = 0;
  // A damaged index is reported by the read that meets it, so that the frames before can be used.
  if (H5Dget_num_chunks(dataset->id(), space.id(), &written) < 0 || written == count_of(chunks)) return {};
  if (written == 0) return nothing_written;
  return UnwrittenChunks(dataset, chunk);
}

}  // namespace glbeam::io::hdf5
