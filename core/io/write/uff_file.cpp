#include "core/io/write/uff_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace glbeam::io {
namespace {

std::string uff_node_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

hdf5::Handle uff_space(const std::vector<hsize_t>& shape) {
  return hdf5::Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

}  // namespace

UffOutput::UffOutput(PendingFile& file, std::size_t waves, std::size_t array_bytes) : output_(file) {
  // A trial write meets any quota, or limit on a file's size, before HDF5 does.
  const std::size_t layout_bytes = 50'000 + 20'000 * waves;
  file.require_space(layout_bytes + array_bytes);
  file.write_at(array_bytes, std::vector<std::byte>(layout_bytes));
  file.write_at(0, {});

  hdf5::silence();
  // Nobody else knows this file yet, and some network file systems refuse locks.
  const hdf5::Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access.id(), false, true);
  file_ = hdf5::Handle(H5Fcreate(file.temporary().string().c_str(), H5F_ACC_TRUNC,
                                 creation_properties(H5P_FILE_CREATE).id(), access.id()));
  check(static_cast<bool>(file_));

  // USTB indexes the version as a cell, which is what MATLAB makes of a string of variable length.
  add_attribute("version", "v1.2.0");
}

void UffOutput::add_attribute(const char* name, const std::string& text) {
  if (text.empty()) return;
  const hdf5::Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type.id(), H5T_VARIABLE);
  const char* letters = text.c_str();
  set_attribute(file_, name, type.id(), uff_space({1}), static_cast<const void*>(&letters));
}

// One of a fixed length could not pass 64 kB.
void UffOutput::add_attribute(const char* name, const std::vector<double>& values) {
  if (values.empty()) return;
  const hdf5::Handle type(H5Tvlen_create(H5T_NATIVE_DOUBLE));
  const hvl_t list{values.size(), const_cast<double*>(values.data())};
  set_attribute(file_, name, type.id(), uff_space({1}), &list);
}

void UffOutput::add_object(const std::string& path, const std::string& type, std::size_t count) {
  const hdf5::Handle group = add_group(path);
  set_text(group, "class", type);
  set_text(group, "name", uff_node_name(path));
  set_numbers(group, "array", {count > 1 ? 1.0 : 0.0});
  set_numbers(group, "size", {1, static_cast<double>(count)});
}

std::string UffOutput::member(const std::string& path, std::size_t index) {
  return fmt::format("{}/{}_{:04}", path, uff_node_name(path), index + 1);
}

void UffOutput::add_number(const std::string& path, double value, const std::string& type) {
  add_numbers(path, {1, 1}, {&value, 1}, type);
}

void UffOutput::add_numbers(const std::string& path, const std::vector<hsize_t>& shape,
                            std::span<const double> values, const std::string& type) {
  const hdf5::Handle dataset = add_dataset(path, shape, H5T_NATIVE_DOUBLE);
  describe_numbers(dataset, path, type, false, false);
  check(H5Dwrite(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0);
}

std::vector<std::size_t> UffOutput::reserve(const std::string& path, const std::vector<hsize_t>& shape,
                                            bool complex) {
  if (complex) describe_numbers(add_group(path), path, "single", true, false);
  std::vector<std::size_t> offsets;
  for (const std::string& part : complex ? std::vector{path + "/real", path + "/imag"} : std::vector{path}) {
    const hdf5::Handle dataset = add_dataset(part, shape, H5T_NATIVE_FLOAT);
    describe_numbers(dataset, path, "single", false, !offsets.empty());
    offsets.push_back(H5Dget_offset(dataset.id()));
    check(offsets.back() != HADDR_UNDEF);
  }
  return offsets;
}

void UffOutput::close() {
  check(H5Fflush(file_.id(), H5F_SCOPE_LOCAL) >= 0);
  file_ = {};
}

hdf5::Handle UffOutput::creation_properties(hid_t kind) {
  hdf5::Handle properties(H5Pcreate(kind));
  // Without time stamps, the same images give the same bytes.
  check(H5Pset_obj_track_times(properties.id(), false) >= 0);
  return properties;
}

hdf5::Handle UffOutput::add_group(const std::string& path) {
  hdf5::Handle group(H5Gcreate2(file_.id(), path.c_str(), H5P_DEFAULT,
                                creation_properties(H5P_GROUP_CREATE).id(), H5P_DEFAULT));
  check(static_cast<bool>(group));
  return group;
}

hdf5::Handle UffOutput::add_dataset(const std::string& path, const std::vector<hsize_t>& shape,
                                    hid_t stored) {
  const hdf5::Handle properties = creation_properties(H5P_DATASET_CREATE);
  H5Pset_alloc_time(properties.id(), H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(properties.id(), H5D_FILL_TIME_NEVER);
  hdf5::Handle dataset(H5Dcreate2(file_.id(), path.c_str(), stored, uff_space(shape).id(), H5P_DEFAULT,
                                  properties.id(), H5P_DEFAULT));
  check(static_cast<bool>(dataset));
  return dataset;
}

void UffOutput::set_attribute(const hdf5::Handle& node, const char* name, hid_t type,
                              const hdf5::Handle& space, const void* value) {
  const hdf5::Handle attribute(H5Acreate2(node.id(), name, type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  check(attribute && H5Awrite(attribute.id(), type, value) >= 0);
}

void UffOutput::set_text(const hdf5::Handle& node, const char* name, const std::string& text) {
  const hdf5::Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type.id(), text.size());
  set_attribute(node, name, type.id(), uff_space({}), text.data());
}

void UffOutput::set_numbers(const hdf5::Handle& node, const char* name, const std::vector<double>& values) {
  set_attribute(node, name, H5T_NATIVE_DOUBLE, uff_space({values.size()}), values.data());
}

void UffOutput::describe_numbers(const hdf5::Handle& node, const std::string& path, const std::string& type,
                                 bool complex, bool imaginary) {
  set_text(node, "class", type);
  set_text(node, "name", uff_node_name(path));
  set_numbers(node, "complex", {complex ? 1.0 : 0.0});
  set_numbers(node, "imaginary", {imaginary ? 1.0 : 0.0});
}

void UffOutput::check(bool succeeded) const {
  if (succeeded) return;
  throw std::runtime_error(fmt::format("cannot write {}: {}", output_.target().string(), hdf5::last_error()));
}

void add_uff_point(UffOutput& uff, const std::string& path, const Vec3& towards, double distance) {
  uff.add_object(path, "uff.point");
  uff.add_number(path + "/distance", distance);
  uff.add_number(path + "/azimuth", std::atan2(towards.x, towards.z));
  uff.add_number(path + "/elevation", std::atan2(towards.y, std::hypot(towards.x, towards.z)));
}

}  // namespace glbeam::io
