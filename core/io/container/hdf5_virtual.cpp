// The gaps of a virtual dataset: where nothing is mapped, and where a source is absent, short or has gaps.
#include <cstdlib>
#include <sstream>

#include "core/io/container/hdf5_array.hpp"
#include "core/io/container/hdf5_file.hpp"
#include "core/io/container/hdf5_gaps.hpp"
#include "core/io/container/limits.hpp"
#include "core/model/error.hpp"

namespace glbeam::io::hdf5 {
namespace {

constexpr int deepest_virtual_dataset = 8;

template <class Get, class... Arguments>
std::string name_from(Get get, Arguments... arguments) {
  std::string name(std::max<ssize_t>(get(arguments..., nullptr, 0), 0), '\0');
  get(arguments..., name.data(), name.size() + 1);
  return name;
}

// In the names of a source, %b stands for the number of a block and %% for a percent sign.
std::string with_block_number(std::string name, std::size_t block) {
  for (std::size_t at = 0; (at = name.find('%', at)) < name.size() - 1; ++at)
    name.replace(at, 2, name[at + 1] == 'b' ? std::to_string(block) : "%");
  return name;
}

// Looks where HDF5 does, and with its properties: a file cannot be open in two ways at once.
Handle open_source_file(const Handle& dataset, std::filesystem::path name) {
  namespace fs = std::filesystem;
  Handle own_file(H5Iget_file_id(dataset.id()));
  if (name == ".") return own_file;
  const Handle file_access(H5Fget_access_plist(own_file.id()));
  const fs::path own = name_from(H5Fget_name, dataset.id());
  std::vector<fs::path> places;
  if (name.is_absolute()) places.push_back(std::exchange(name, name.filename()));
  const char* prefixes = std::getenv("HDF5_VDS_PREFIX");
  std::istringstream list(prefixes != nullptr ? prefixes : "");
  for (std::string prefix; std::getline(list, prefix, ':');) places.push_back(prefix / name);
  const Handle access(H5Dget_access_plist(dataset.id()));
  std::error_code ignored;
  for (const fs::path& folder : {fs::path(name_from(H5Pget_virtual_prefix, access.id())), own.parent_path(),
                                 fs::path(), fs::canonical(own, ignored).parent_path()}) {
    places.push_back(folder / name);
  }
  for (const fs::path& place : places) {
    if (Handle file{H5Fopen(place.string().c_str(), H5F_ACC_RDONLY, file_access.id())}) return file;
  }
  return {};
}

// A regular selection, which may go on without end along one axis.
struct Hyperslab {
  explicit Hyperslab(const Handle& space) {
    if (H5Sget_select_type(space.id()) != H5S_SEL_HYPERSLABS || H5Sis_regular_hyperslab(space.id()) <= 0)
      return;
    H5Sget_regular_hyperslab(space.id(), start.data(), stride.data(), count.data(), block.data());
    for (std::size_t axis = 0; axis < count.size(); ++axis) {
      if (count[axis] == H5S_UNLIMITED || block[axis] == H5S_UNLIMITED) endless = axis;
    }
  }

  /// How many steps along the endless axis it selects before `end`.
  [[nodiscard]] hsize_t steps_before(hsize_t end) const {
    const std::size_t axis = endless.value_or(0);
    const hsize_t length = end - std::min(end, start[axis]);
    if (block[axis] == H5S_UNLIMITED) return length;
    const hsize_t period = std::max<hsize_t>(stride[axis], 1);
    return length / period * block[axis] + std::min(length % period, block[axis]);
  }

  /// Selects `steps` of those in `space`, from the block `first`.
  void select(const Handle& space, hsize_t first, hsize_t steps) const {
    const std::size_t axis = endless.value_or(0);
    Hyperslab part = *this;
    H5Sselect_none(space.id());
    part.start[axis] += first * stride[axis];
    part.count[axis] = steps / std::max<hsize_t>(block[axis], 1);
    if (part.count[axis] > 0) part.add_to(space);
    part.start[axis] += part.count[axis] * stride[axis];
    part.block[axis] = steps - part.count[axis] * block[axis];
    part.count[axis] = 1;
    if (part.block[axis] > 0) part.add_to(space);
  }

  void add_to(const Handle& space) const {
    H5Sselect_hyperslab(space.id(), H5S_SELECT_OR, start.data(), stride.data(), count.data(), block.data());
  }

  Extents start{}, stride{}, count{}, block{};
  std::optional<std::size_t> endless;
};

std::optional<Box> bounds_of(const Handle& space) {
  Extents first{};
  Extents last{};
  if (H5Sget_select_npoints(space.id()) <= 0 ||
      H5Sget_select_bounds(space.id(), first.data(), last.data()) < 0)
    return std::nullopt;
  Box box;
  for (int axis = 0; axis < H5Sget_simple_extent_ndims(space.id()); ++axis) {
    box.first.push_back(first[axis]);
    box.count.push_back(last[axis] - first[axis] + 1);
  }
  return box;
}

bool touches(const Handle& space, const Box& box) {
  if (box.first.empty()) return true;
  Extents last{};
  for (std::size_t axis = 0; axis < box.first.size(); ++axis)
    last[axis] = box.first[axis] + box.count[axis] - 1;
  return H5Sselect_intersect_block(space.id(), extents_of(box.first).data(), last.data()) > 0;
}

struct Mapping {
  Handle target;
  Handle source;
  std::string source_name;
  std::optional<Shape> source_shape;  ///< Nothing if the source is absent.
  GapFinder source_gaps;

  [[nodiscard]] std::string gap(const Box& box) const {
    if (!touches(target, box)) return {};
    if (!source_shape) return fmt::format("are in {}, which is missing or cannot be opened", source_name);
    const Handle wanted(H5Scopy(target.id()));
    H5Sselect_hyperslab(wanted.id(), H5S_SELECT_SET, extents_of(box.first).data(), nullptr,
                        extents_of(box.count).data(), nullptr);
    const Handle projected(H5Sselect_project_intersection(target.id(), source.id(), wanted.id()));
    const std::optional<Box> part = bounds_of(projected ? projected : source);
    if (!part || !within_source(*part)) return fmt::format("lie beyond the end of {}", source_name);
    const std::string cause = source_gaps ? source_gaps(*part) : "";
    return cause.empty() ? "" : fmt::format("{} (in {})", cause, source_name);
  }

  [[nodiscard]] bool within_source(const Box& box) const {
    if (!source_shape || box.first.size() != source_shape->size()) return false;
    for (std::size_t axis = 0; axis < box.first.size(); ++axis) {
      if (box.first[axis] + box.count[axis] > (*source_shape)[axis]) return false;
    }
    return true;
  }
};

class VirtualGaps {
 public:
  VirtualGaps(const Handle& dataset, const std::string& path, int depth)
      : dataset_(dataset),
        depth_(depth),
        shape_(dataset_shape(dataset, path)),
        unmapped_(checked(H5Dget_space(dataset.id()), path)) {
    if (depth == deepest_virtual_dataset)
      throw InputError("the virtual dataset {} leads back to itself", path);
    H5Sselect_hyperslab(unmapped_.id(), H5S_SELECT_SET, Extents().data(), nullptr, extents_of(shape_).data(),
                        nullptr);
    const Handle creation = checked(H5Dget_create_plist(dataset.id()), path);
    std::size_t count = 0;
    H5Pget_virtual_count(creation.id(), &count);
    for (std::size_t index = 0; index < count; ++index) add_mapping(creation, index);
  }

  [[nodiscard]] bool complete() const { return faulty_.empty() && !has_unmapped(); }

  [[nodiscard]] std::string gap(const Box& box) const {
    for (const Mapping& mapping : faulty_) {
      if (std::string cause = mapping.gap(box); !cause.empty()) return cause;
    }
    return has_unmapped() && touches(unmapped_, box) ? "have no source in this virtual dataset" : "";
  }

 private:
  [[nodiscard]] bool has_unmapped() const { return H5Sget_select_npoints(unmapped_.id()) > 0; }

  void add_mapping(const Handle& creation, std::size_t index) {
    const Handle target(H5Pget_virtual_vspace(creation.id(), index));
    const Handle source(H5Pget_virtual_srcspace(creation.id(), index));
    const std::string file = name_from(H5Pget_virtual_filename, creation.id(), index);
    const std::string name = name_from(H5Pget_virtual_dsetname, creation.id(), index);
    const auto add = [&](std::size_t block) {
      add_source({Handle(H5Scopy(target.id())), Handle(H5Scopy(source.id()))}, with_block_number(file, block),
                 with_block_number(name, block));
    };
    const Hyperslab targets(target);
    if (!targets.endless) return add(0);
    const hsize_t steps = targets.steps_before(shape_.at(*targets.endless));
    if (const Hyperslab sources(source); sources.endless) {
      targets.select(target, 0, steps);
      sources.select(source, 0, steps);
      return add(0);
    }
    const hsize_t length = std::max<hsize_t>(targets.block[*targets.endless], 1);
    for (std::size_t block = 0; block < std::min<hsize_t>(steps / length, limits::children); ++block) {
      targets.select(target, block, length);
      add(block);
    }
  }

  void add_source(Mapping mapping, const std::string& file_name, const std::string& name) {
    if (H5Sget_select_npoints(mapping.target.id()) <= 0) return;
    if (H5Sget_select_type(mapping.target.id()) == H5S_SEL_ALL) H5Sselect_none(unmapped_.id());
    if (has_unmapped()) H5Smodify_select(unmapped_.id(), H5S_SELECT_NOTB, mapping.target.id());

    const Handle file = open_source_file(dataset_, file_name);
    mapping.source_name = !file              ? file_name
                          : file_name == "." ? name
                                             : fmt::format("{} of {}", name, file_name);
    const auto source = std::make_shared<Handle>(H5Dopen2(file.id(), name.c_str(), H5P_DEFAULT));
    if (*source) {
      mapping.source_shape = dataset_shape(*source, name);
      mapping.source_gaps = gap_finder(source, name, depth_ + 1);
      if (H5Sget_select_type(mapping.source.id()) == H5S_SEL_ALL)
        mapping.source = Handle(H5Dget_space(source->id()));
      const std::optional<Box> used = bounds_of(mapping.source);
      if (!mapping.source_gaps && used && mapping.within_source(*used)) return;
    }
    faulty_.push_back(std::move(mapping));
  }

  const Handle& dataset_;  ///< Only for the constructor.
  int depth_;
  Shape shape_;
  Handle unmapped_;
  std::vector<Mapping> faulty_;
};

}  // namespace

GapFinder virtual_gap_finder(const Handle& dataset, const std::string& path, int depth) {
  const auto gaps = std::make_shared<VirtualGaps>(dataset, path, depth);
  if (gaps->complete()) return {};
  return [gaps](const Box& box) { return gaps->gap(box); };
}

}  // namespace glbeam::io::hdf5
