// One view of the contents of MAT, HDF5 and NumPy files: a tree whose leaves are arrays.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/container/array.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {

/// A file lacks something that its reader needs.
class MissingField : public InputError {
 public:
  using InputError::InputError;
};

class Node;
using NodePtr = std::shared_ptr<Node>;

/// A group, struct, cell or array. The items of a cell or struct array are its children "1", "2" and so on,
/// as are the objects that an HDF5 dataset of references refers to; those keep their own paths. An attribute
/// that holds numbers is the child "@name", which `names` leaves out.
class Node : public std::enable_shared_from_this<Node> {
 public:
  explicit Node(std::string path) : path_(std::move(path)) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  /// From the root, as "param/fs"; empty for the root.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string path_to(std::string_view name) const;

  /// Null unless this is a non-empty array of numbers or character codes.
  virtual ArrayPtr array() { return nullptr; }
  /// An attribute that is text; empty if there is none.
  virtual std::string attribute(const std::string& /*name*/) { return {}; }
  /// Of all attributes, without the "@".
  virtual std::vector<std::string> attribute_names() { return {}; }
  /// Whether `Array::gap` can find any in this kind of file.
  [[nodiscard]] virtual bool may_have_gaps() const { return false; }

  std::vector<std::string> names();
  /// Null if `path`, with its parts between slashes, is absent or an empty MATLAB array.
  NodePtr find(std::string_view path);
  /// The items of a cell or struct array; anything else is its own only item.
  std::size_t item_count() { return list_size().value_or(1); }
  /// Counted from 0. Null if it is empty.
  NodePtr item(std::size_t index);

  // Each of these throws an InputError that names the path if it holds something else, or is required and
  // absent.
  NodePtr require(std::string_view path);
  ArrayPtr require_array(std::string_view path);
  /// In stored order; `count`, if given, is how many there must be.
  std::vector<double> numbers(std::string_view path, std::optional<std::size_t> count = std::nullopt);
  /// `count` numbers, of which the file may give one for all.
  std::vector<double> numbers_or_one(std::string_view path, std::size_t count);
  /// A finite number.
  double number(std::string_view path);
  std::optional<double> optional_number(std::string_view path);
  double positive(std::string_view path);
  /// A whole number from 0, of any number type.
  std::size_t whole(std::string_view path);
  /// Character codes as ASCII; empty if absent.
  std::string text(std::string_view path);

 protected:
  virtual std::vector<std::string> field_names() { return {}; }
  virtual NodePtr field(const std::string& /*name*/) { return nullptr; }
  virtual ArrayPtr attribute_array(const std::string& /*name*/) { return nullptr; }
  virtual std::optional<std::size_t> list_size() { return std::nullopt; }
  virtual NodePtr list_item(std::size_t /*index*/) { return nullptr; }

 private:
  NodePtr child(const std::string& name);

  std::string path_;
};

/// An array with nothing below it.
NodePtr array_node(std::string path, ArrayPtr array);

/// `value` as a whole number from 0, or an InputError about `what`.
std::size_t whole_number(double value, std::string_view what);

/// The names that match `pattern`, in which one `*` stands for a number, in the order of those numbers.
std::vector<std::string> numbered_names(const std::vector<std::string>& names, std::string_view pattern);

}  // namespace glbeam::io
