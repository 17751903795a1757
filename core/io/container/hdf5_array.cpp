#include "core/io/container/hdf5_array.hpp"

#include <array>

#include "core/io/container/hdf5_direct.hpp"
#include "core/io/container/hdf5_file.hpp"
#include "core/io/container/hdf5_gaps.hpp"
#include "core/io/container/limits.hpp"
#include "core/model/error.hpp"

namespace glbeam::io::hdf5 {
namespace {

std::optional<Number> number_of(const Handle& type) {
  const std::size_t bits = 8 * H5Tget_size(type.id());
  const H5T_class_t kind = H5Tget_class(type.id());
  if (kind == H5T_FLOAT) return number_named(fmt::format("float{}", bits));
  if (kind != H5T_INTEGER) return std::nullopt;
  return number_named(fmt::format("{}int{}", H5Tget_sign(type.id()) == H5T_SGN_NONE ? "u" : "", bits));
}

// The names of a compound type's real and imaginary members; empty if it is no complex number.
std::vector<std::string> complex_members(const Handle& type) {
  if (H5Tget_class(type.id()) != H5T_COMPOUND || H5Tget_nmembers(type.id()) != 2) return {};
  constexpr std::array<std::array<const char*, 2>, 6> spellings{
      {{"r", "i"}, {"real", "imag"}, {"re", "im"}, {"Real", "Imag"}, {"i", "q"}, {"I", "Q"}}};
  for (const auto& [real, imaginary] : spellings) {
    if (H5Tget_member_index(type.id(), real) >= 0 && H5Tget_member_index(type.id(), imaginary) >= 0) {
      return {real, imaginary};
    }
  }
  return {};
}

Handle memory_type(Number as, const std::vector<std::string>& members) {
  const hid_t wide = as == Number::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return paired_type(as == Number::int16 ? H5T_NATIVE_INT16 : wide, members);
}

Shape space_shape(const Handle& space) {
  Extents extents{};
  const int rank = H5Sget_simple_extent_dims(space.id(), extents.data(), nullptr);
  if (rank < 0 || H5Sget_simple_extent_type(space.id()) == H5S_NULL) return {0};
  return {extents.begin(), extents.begin() + rank};
}

// Nothing unless there are numbers.
std::optional<ArrayFormat> array_format(const Handle& type, const Shape& shape, bool matlab) {
  const bool complex = !complex_members(type).empty();
  const auto number = complex ? number_of(Handle(H5Tget_member_type(type.id(), 0))) : number_of(type);
  if (!number || count_of(shape) == 0) return std::nullopt;
  return ArrayFormat{shape, *number, complex, matlab ? shape.size() : 0};
}

// Fewer are not worth a second thread, and HDF5 may have them in its cache.
constexpr std::size_t least_direct_numbers = 1 << 17;

class Dataset : public Array {
 public:
  Dataset(ArrayFormat format, std::shared_ptr<Handle> dataset, std::string path,
          std::vector<std::string> members)
      : Array(std::move(format)),
        dataset_(std::move(dataset)),
        path_(std::move(path)),
        members_(std::move(members)),
        creation_(checked(H5Dget_create_plist(dataset_->id()), path_)),
        chunk_(chunk_shape(creation_, shape().size())) {
    // Now, while the file's name still leads to it.
    if (count_of(shape()) >= least_direct_numbers)
      direct_ = direct_reader(dataset_, this->format(), members_);
  }

  void require_readable() const override {
    const std::size_t chunk_bytes = count_of(chunk_) * bytes_of(format().number) * (format().complex ? 2 : 1);
    if (chunk_bytes > limits::frame_bytes) {
      throw InputError("{} is stored in chunks of {} bytes; the limit is {}", path_, chunk_bytes,
                       limits::frame_bytes);
    }
  }

  void read(const Box& box, Number as, std::span<std::byte> out) override {
    silence();
    require_readable();
    if (direct_ && count_of(box.count) >= least_direct_numbers && !gaps() && direct_(box, as, out)) return;
    const Handle file_space = checked(H5Dget_space(dataset_->id()), path_);
    const Extents count = extents_of(box.count);
    // The same rank on both sides lets HDF5 copy rows, not single numbers.
    const Handle memory_space =
        checked(H5Screate_simple(static_cast<int>(shape().size()), count.data(), nullptr), path_);
    if (!shape().empty()) {
      H5Sselect_hyperslab(file_space.id(), H5S_SELECT_SET, extents_of(box.first).data(), nullptr,
                          count.data(), nullptr);
    }
    const Handle type = memory_type(as, members_);
    // Without a fill value, HDF5 leaves in `out` whatever was there before.
    if (gaps()) std::ranges::fill(out, std::byte());
    if (H5Dread(dataset_->id(), type.id(), memory_space.id(), file_space.id(), H5P_DEFAULT, out.data()) < 0)
      fail();
  }

  [[nodiscard]] std::size_t grain(std::size_t axis) const override {
    if (!chunk_.empty()) return chunk_[axis];
    return slowest_axis(axis) ? 1 : shape()[axis];
  }
  [[nodiscard]] bool is_packed() const override { return !chunk_.empty(); }

  std::string gap(const Box& box) override {
    silence();
    return gaps() ? gaps()(box) : "";
  }

 private:
  const GapFinder& gaps() {
    if (!gaps_) gaps_ = gap_finder(dataset_, path_);
    return *gaps_;
  }

  [[noreturn]] void fail() const {
    const std::string cause = last_error();
    for (int index = 0; index < H5Pget_nfilters(creation_.id()); ++index) {
      std::array<char, 32> name{};
      const H5Z_filter_t filter = H5Pget_filter2(creation_.id(), index, nullptr, nullptr, nullptr,
                                                 name.size() - 1, name.data(), nullptr);
      if (H5Zfilter_avail(filter) <= 0) {
        throw InputError("{} is compressed with HDF5 filter {} ({}), whose plugin is not installed", path_,
                         filter, name.data());
      }
    }
    throw unreadable(path_, cause);
  }

  std::shared_ptr<Handle> dataset_;
  std::string path_;
  std::vector<std::string> members_;
  Handle creation_;
  Shape chunk_;
  std::optional<GapFinder> gaps_;
  DirectReader direct_;
};

}  // namespace

Handle paired_type(hid_t number, const std::vector<std::string>& members) {
  if (members.empty()) return Handle(H5Tcopy(number));
  Handle pair(H5Tcreate(H5T_COMPOUND, 2 * H5Tget_size(number)));
  H5Tinsert(pair.id(), members[0].c_str(), 0, number);
  H5Tinsert(pair.id(), members[1].c_str(), H5Tget_size(number), number);
  return pair;
}

Extents extents_of(const Shape& shape) {
  Extents extents{};
  std::ranges::copy(shape, extents.begin());
  return extents;
}

Shape dataset_shape(const Handle& dataset, const std::string& path) {
  return space_shape(checked(H5Dget_space(dataset.id()), path));
}

Shape chunk_shape(const Handle& creation, std::size_t rank) {
  Extents chunk{};
  if (H5Pget_layout(creation.id()) != H5D_CHUNKED ||
      H5Pget_chunk(creation.id(), chunk.size(), chunk.data()) <= 0)
    return {};
  Shape shape(chunk.begin(), chunk.begin() + static_cast<std::ptrdiff_t>(rank));
  return std::ranges::count(shape, 0) == 0 ? shape : Shape();
}

ArrayPtr dataset_array(const std::shared_ptr<Handle>& dataset, const std::string& path, bool matlab) {
  const Handle type = checked(H5Dget_type(dataset->id()), path);
  const auto format = array_format(type, dataset_shape(*dataset, path), matlab);
  return format ? std::make_shared<Dataset>(*format, dataset, path, complex_members(type)) : nullptr;
}

ArrayPtr attribute_array(const Handle& attribute, const std::string& path, bool matlab) {
  const Handle type = checked(H5Aget_type(attribute.id()), path);
  const auto format = array_format(type, space_shape(checked(H5Aget_space(attribute.id()), path)), matlab);
  if (!format) return nullptr;
  const std::size_t count = count_of(format->shape);
  if (count > limits::parameter_values)
    throw InputError("{} is {}; the limit is {} numbers", path, format->text(), limits::parameter_values);
  std::string values(count * (format->complex ? 2 : 1) * sizeof(double), '\0');
  const Handle wanted = memory_type(Number::float64, complex_members(type));
  if (H5Aread(attribute.id(), wanted.id(), values.data()) < 0) checked(H5I_INVALID_HID, path);
  return flat_array(*format, {memory_bytes(std::move(values)), 0, Number::float64});
}

}  // namespace glbeam::io::hdf5
