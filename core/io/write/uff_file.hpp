// The container of USTB's file format: HDF5, with the attributes that its MATLAB reader needs on every node.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/io/container/hdf5_handle.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/geometry.hpp"

namespace glbeam::io {

/// HDF5 only lays the file out. Large arrays are then written straight into it, since HDF5 cannot close a
/// file cleanly once a disk has filled. Nodes are named by their path, and a parent is added before its
/// children. Shapes are in C order.
class UffOutput {
 public:
  /// Throws unless the disk has room for so many waves and bytes of arrays.
  UffOutput(PendingFile& file, std::size_t waves, std::size_t array_bytes);

  /// With a `count` above 1, an array of objects, whose members are added at `member(path, index)`.
  void add_object(const std::string& path, const std::string& type, std::size_t count = 1);
  static std::string member(const std::string& path, std::size_t index);

  void add_number(const std::string& path, double value, const std::string& type = "double");
  void add_numbers(const std::string& path, const std::vector<hsize_t>& shape, std::span<const double> values,
                   const std::string& type = "double");

  /// Reserves a float array. Returns where in the file, after `close`, its real and any imaginary part go.
  std::vector<std::size_t> reserve(const std::string& path, const std::vector<hsize_t>& shape,
                                   bool complex = false);

  /// Attributes of the file, of any length. Those that are empty are left out.
  void add_attribute(const char* name, const std::vector<double>& values);
  void add_attribute(const char* name, const std::string& text);

  void close();

 private:
  hdf5::Handle add_group(const std::string& path);
  hdf5::Handle add_dataset(const std::string& path, const std::vector<hsize_t>& shape, hid_t stored);
  hdf5::Handle creation_properties(hid_t kind);
  void set_attribute(const hdf5::Handle& node, const char* name, hid_t type, const hdf5::Handle& space,
                     const void* value);
  void set_text(const hdf5::Handle& node, const char* name, const std::string& text);
  void set_numbers(const hdf5::Handle& node, const char* name, const std::vector<double>& values);
  void describe_numbers(const hdf5::Handle& node, const std::string& path, const std::string& type,
                        bool complex, bool imaginary);
  void check(bool succeeded) const;

  PendingFile& output_;
  hdf5::Handle file_;
};

/// A uff.point, which is stored as a distance and two angles.
void add_uff_point(UffOutput& uff, const std::string& path, const Vec3& towards, double distance);

}  // namespace glbeam::io
