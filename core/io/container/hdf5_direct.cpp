#include "core/io/container/hdf5_direct.hpp"

#include <zlib.h>

#include <atomic>
#include <mutex>

#include "core/io/container/hdf5_array.hpp"
#include "core/io/container/hdf5_blosc.hpp"
#include "core/io/container/limits.hpp"
#include "core/io/container/reading_file.hpp"
#include "core/model/arithmetic.hpp"
#include "core/model/error.hpp"
#include "core/model/parallel.hpp"

namespace glbeam::io::hdf5 {
namespace {

// Whether the file has the numbers as this machine does, real parts first and without padding.
bool is_stored_plainly(const Handle& dataset, const ArrayFormat& format,
                       const std::vector<std::string>& members) {
  const std::array<hid_t, 11> natives{H5T_NATIVE_INT8,   H5T_NATIVE_UINT8,  H5T_NATIVE_INT16,
                                      H5T_NATIVE_UINT16, H5T_NATIVE_INT32,  H5T_NATIVE_UINT32,
                                      H5T_NATIVE_INT64,  H5T_NATIVE_UINT64, H5I_INVALID_HID,
                                      H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  const hid_t native = natives.at(static_cast<std::size_t>(format.number));
  return native != H5I_INVALID_HID &&
         H5Tequal(Handle(H5Dget_type(dataset.id())).id(), paired_type(native, members).id()) > 0;
}

// Null if it cannot be opened a second time.
BytesPtr file_of(const Handle& dataset) {
  std::string name(std::max<ssize_t>(H5Fget_name(dataset.id(), nullptr, 0), 0), '\0');
  H5Fget_name(dataset.id(), name.data(), name.size() + 1);
  try {
    return file_bytes(name);
  } catch (const InputError&) {
    return nullptr;
  }
}

DirectReader contiguous_reader(const Handle& dataset, const ArrayFormat& format) {
  const haddr_t offset = H5Dget_offset(dataset.id());
  const BytesPtr file = offset != HADDR_UNDEF ? file_of(dataset) : nullptr;
  if (!file) return {};
  try {
    return [array = flat_array(format, {file, offset, format.number})](const Box& box, Number as,
                                                                       std::span<std::byte> out) {
      array->read(box, as, out);
      return true;
    };
  } catch (const InputError&) {
    return {};  // It is cut short.
  }
}

// To tell where a chunk lies, HDF5 1.10 searches through them all. Its answer leaves out a user block, and
// is not to be trusted if a later axis can grow.
bool can_locate_chunks(const Handle& dataset, const Shape& shape, const Shape& chunk,
                       std::size_t chunk_bytes) {
  constexpr std::size_t bytes_read_a_search_step = 256;
  hsize_t user_block = 1;
  H5Pget_userblock(Handle(H5Fget_create_plist(Handle(H5Iget_file_id(dataset.id())).id())).id(), &user_block);
  Extents most{};
  H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset.id())).id(), nullptr, most.data());
  return user_block == 0 && std::equal(shape.begin() + 1, shape.end(), most.begin() + 1) &&
         count_of(shape) / count_of(chunk) < chunk_bytes / bytes_read_a_search_step;
}

void unshuffle(std::span<const std::byte> from, std::size_t size, std::span<std::byte> to) {
  const std::size_t count = from.size() / size;
  for (std::size_t byte = 0; byte < size; ++byte) {
    for (std::size_t item = 0; item < count; ++item) to[item * size + byte] = from[byte * count + item];
  }
}

class ChunkReader {
 public:
  ChunkReader(std::shared_ptr<Handle> dataset, const ArrayFormat& format, Shape chunk,
              std::vector<H5Z_filter_t> filters)
      : dataset_(std::move(dataset)),
        chunk_(std::move(chunk)),
        filters_(std::move(filters)),
        number_(format.number),
        parts_(format.complex ? 2 : 1),
        chunk_bytes_(count_of(chunk_) * parts_ * bytes_of(number_)),
        file_(can_locate_chunks(*dataset_, format.shape, chunk_, chunk_bytes_) ? file_of(*dataset_)
                                                                               : nullptr) {}

  bool operator()(const Box& box, Number as, std::span<std::byte> out) {
    Box chunks;
    for (std::size_t axis = 0; axis < chunk_.size(); ++axis) {
      chunks.first.push_back(box.first[axis] / chunk_[axis]);
      chunks.count.push_back(divide_up(box.first[axis] + box.count[axis], chunk_[axis]) - chunks.first[axis]);
    }
    const std::size_t count = count_of(chunks.count);
    // Each has two buffers of a chunk.
    const std::size_t workers =
        std::clamp<std::size_t>(limits::batch_bytes / chunk_bytes_, 1, std::min(count, core_count()));
    const auto threads_each = static_cast<int>(core_count() / workers);
    buffers_.resize(std::max(buffers_.size(), workers));
    const char* file = ReadingFile::hdf5_name();
    std::mutex library;
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> good = true;
    parallel_for(workers, [&](std::size_t worker) {
      const ReadingFile reading(file != nullptr ? file : "");
      auto& [bytes, spare] = buffers_[worker];
      for (std::size_t index = next++; index < count && good; index = next++) {
        Shape corner(chunk_.size());
        for (std::size_t axis = corner.size(), rest = index; axis-- > 0; rest /= chunks.count[axis])
          corner[axis] = (chunks.first[axis] + rest % chunks.count[axis]) * chunk_[axis];
        const std::optional<std::uint32_t> skipped = fetch(corner, bytes, library);
        if (skipped && expand(*skipped, threads_each, bytes, spare)) {
          copy_part(corner, bytes, box, as, out);
        } else {
          good = false;
        }
      }
    });
    buffers_.resize(std::min(buffers_.size(), limits::batch_bytes / 2 / chunk_bytes_));
    return good;
  }

 private:
  using Buffers = std::array<std::vector<std::byte>, 2>;

  // Gives a bit for each filter that this chunk did not go through.
  std::optional<std::uint32_t> fetch(const Shape& corner, std::vector<std::byte>& bytes,
                                     std::mutex& library) const {
    std::unique_lock lock(library);
    silence();
    const Extents at = extents_of(corner);
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset_->id(), at.data(), &size) < 0 || size == 0 ||
        size > 2 * chunk_bytes_ + 1024) {
      return std::nullopt;
    }
    bytes.resize(size);
    std::uint32_t skipped = 0;
    haddr_t address = HADDR_UNDEF;
    if (file_ && H5Dget_chunk_info_by_coord(dataset_->id(), at.data(), &skipped, &address, &size) >= 0 &&
        size == bytes.size() && address < file_->size() && size <= file_->size() - address) {
      lock.unlock();
      file_->read(address, bytes);
      return skipped;
    }
    if (H5Dread_chunk(dataset_->id(), H5P_DEFAULT, at.data(), &skipped, bytes.data()) < 0)
      return std::nullopt;
    return skipped;
  }

  bool expand(std::uint32_t skipped, int threads, std::vector<std::byte>& bytes,
              std::vector<std::byte>& spare) const {
    for (std::size_t index = filters_.size(); index-- > 0;) {
      if ((skipped >> index & 1U) != 0) continue;
      spare.resize(chunk_bytes_);
      if (filters_[index] == H5Z_FILTER_SHUFFLE) {
        if (bytes.size() != chunk_bytes_) return false;
        unshuffle(bytes, parts_ * bytes_of(number_), spare);
      } else if (filters_[index] == H5Z_FILTER_DEFLATE) {
        auto size = static_cast<uLongf>(spare.size());
        if (uncompress(reinterpret_cast<Bytef*>(spare.data()), &size,
                       reinterpret_cast<const Bytef*>(bytes.data()),
                       static_cast<uLong>(bytes.size())) != Z_OK ||
            size != spare.size()) {
          return false;
        }
      } else if (blosc_size(bytes) != spare.size() || !expand_blosc(bytes, spare, threads)) {
        return false;
      }
      bytes.swap(spare);
    }
    return bytes.size() == chunk_bytes_;
  }

  // What the chunk at `corner` has of the box.
  void copy_part(const Shape& corner, std::span<const std::byte> bytes, const Box& box, Number as,
                 std::span<std::byte> out) const {
    Box both;
    for (std::size_t axis = 0; axis < corner.size(); ++axis) {
      both.first.push_back(std::max(corner[axis], box.first[axis]));
      both.count.push_back(std::min(corner[axis] + chunk_[axis], box.first[axis] + box.count[axis]) -
                           both.first[axis]);
    }
    // A run takes in the axes that chunk and box both cover whole, and one more.
    std::size_t outer_axes = corner.size();
    std::size_t run = parts_;
    while (outer_axes > 0) {
      run *= both.count[--outer_axes];
      if (both.count[outer_axes] != chunk_[outer_axes] || both.count[outer_axes] != box.count[outer_axes])
        break;
    }
    Shape index = both.first;
    do {
      std::size_t from = 0;
      std::size_t to = 0;
      for (std::size_t axis = 0; axis < index.size(); ++axis) {
        from = from * chunk_[axis] + index[axis] - corner[axis];
        to = to * box.count[axis] + index[axis] - box.first[axis];
      }
      convert_numbers(number_, bytes.subspan(from * parts_ * bytes_of(number_), run * bytes_of(number_)), as,
                      &out[to * parts_ * bytes_of(as)]);
    } while (both.advance(index, outer_axes));
  }

  std::shared_ptr<Handle> dataset_;
  Shape chunk_;
  std::vector<H5Z_filter_t> filters_;
  Number number_;
  std::size_t parts_;
  std::size_t chunk_bytes_;
  BytesPtr file_;                 ///< If chunks are read from it, and not through HDF5.
  std::vector<Buffers> buffers_;  ///< Kept, since mapping new ones holds up all threads.
};

}  // namespace

DirectReader direct_reader(const std::shared_ptr<Handle>& dataset, const ArrayFormat& format,
                           const std::vector<std::string>& members) {
  if (!is_stored_plainly(*dataset, format, members)) return {};
  const Handle creation(H5Dget_create_plist(dataset->id()));
  if (H5Pget_layout(creation.id()) == H5D_CONTIGUOUS) return contiguous_reader(*dataset, format);
  Shape chunk = chunk_shape(creation, format.shape.size());
  unsigned options = 0;  // The only one leaves the chunks at the edges unfiltered.
  if (chunk.empty() || H5Pget_chunk_opts(creation.id(), &options) < 0 || options != 0) return {};
  std::vector<H5Z_filter_t> filters;
  for (int index = 0; index < H5Pget_nfilters(creation.id()); ++index) {
    unsigned parameter = 0;
    std::size_t parameters = 1;
    const H5Z_filter_t filter = filters.emplace_back(
        H5Pget_filter2(creation.id(), index, nullptr, &parameters, &parameter, 0, nullptr, nullptr));
    const bool shuffles =
        filter == H5Z_FILTER_SHUFFLE && parameter == bytes_of(format.number) * (format.complex ? 2 : 1);
    if (!shuffles && filter != H5Z_FILTER_DEFLATE && filter != blosc_filter) return {};
  }
  return ChunkReader(dataset, format, std::move(chunk), std::move(filters));
}

}  // namespace glbeam::io::hdf5
