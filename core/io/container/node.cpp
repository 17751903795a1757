#include "core/io/container/node.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "core/io/container/limits.hpp"
#include "core/io/container/parameter_checks.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

std::optional<std::size_t> digits_value(std::string_view digits) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

class ArrayNode : public Node {
 public:
  ArrayNode(std::string path, ArrayPtr array) : Node(std::move(path)), array_(std::move(array)) {}
  ArrayPtr array() override { return array_; }

 private:
  ArrayPtr array_;
};

}  // namespace

NodePtr array_node(std::string path, ArrayPtr array) {
  return std::make_shared<ArrayNode>(std::move(path), std::move(array));
}

std::string Node::path_to(std::string_view name) const {
  return fmt::format("{}{}{}", path_, path_.empty() || name.empty() ? "" : "/", name);
}

std::vector<std::string> Node::names() {
  const auto size = list_size();
  if (!size) return field_names();
  std::vector<std::string> names;
  for (std::size_t index = 1; index <= *size; ++index) names.push_back(std::to_string(index));
  return names;
}

NodePtr Node::child(const std::string& name) {
  const auto size = list_size();
  if (NodePtr member = size ? nullptr : field(name)) return member;
  if (name.starts_with('@')) {
    ArrayPtr values = attribute_array(name.substr(1));
    return values ? array_node(path_to(name), std::move(values)) : nullptr;
  }
  const std::size_t position = digits_value(name).value_or(0);
  return position >= 1 && position <= size.value_or(0) ? list_item(position - 1) : nullptr;
}

NodePtr Node::find(std::string_view path) {
  NodePtr node = shared_from_this();
  while (node && !path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    if (!name.empty()) node = node->child(std::string(name));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
  }
  return node;
}

NodePtr Node::item(std::size_t index) {
  if (index >= item_count()) {
    throw InputError("{} has {} items, but item {} is referred to", path_, item_count(), index + 1);
  }
  return list_size() ? list_item(index) : shared_from_this();
}

NodePtr Node::require(std::string_view path) {
  NodePtr node = find(path);
  if (!node) throw MissingField("{} is missing or empty", path_to(path));
  return node;
}

ArrayPtr Node::require_array(std::string_view path) {
  ArrayPtr found = require(path)->array();
  if (!found) throw InputError("{} holds no numbers; expected an array", path_to(path));
  return found;
}

std::vector<double> Node::numbers(std::string_view path, std::optional<std::size_t> count) {
  const ArrayPtr found = require_array(path);
  const std::size_t size = count_of(found->shape());
  if (found->format().complex || size != count.value_or(size) || size > limits::parameter_values) {
    throw InputError("{} is {}; expected {}{} real number{}", path_to(path), found->format().text(),
                     count ? "" : "at most ", count.value_or(limits::parameter_values),
                     count == 1 ? "" : "s");
  }
  std::vector<double> values(size);
  found->read({Shape(found->shape().size()), found->shape()}, Number::float64,
              std::as_writable_bytes(std::span(values)));
  ParameterChecks::add(*found, path_to(path));
  return values;
}

std::vector<double> Node::numbers_or_one(std::string_view path, std::size_t count) {
  if (count_of(require_array(path)->shape()) != 1) return numbers(path, count);
  std::vector<double> values(count, number(path));
  return values;
}

double Node::number(std::string_view path) {
  const double value = numbers(path, 1).front();
  if (!std::isfinite(value)) throw InputError("{} is {}; expected a finite number", path_to(path), value);
  return value;
}

std::optional<double> Node::optional_number(std::string_view path) {
  const NodePtr node = find(path);
  if (!node) return std::nullopt;
  return node->number("");
}

double Node::positive(std::string_view path) {
  const double value = number(path);
  if (value <= 0) throw InputError("{} is {}; expected a number above 0", path_to(path), value);
  return value;
}

std::size_t Node::whole(std::string_view path) { return whole_number(number(path), path_to(path)); }

std::string Node::text(std::string_view path) {
  std::string text;
  const NodePtr node = find(path);
  if (!node) return text;
  for (const double code : node->numbers(""))
    text += code >= ' ' && code <= '~' ? static_cast<char>(code) : '?';
  return text;
}

std::size_t whole_number(double value, std::string_view what) {
  if (!(value >= 0 && value <= 0x1p31 - 1) || value != std::floor(value)) {
    throw InputError("{} is {}; expected a whole number from 0 to 2147483647", what, value);
  }
  return static_cast<std::size_t>(value);
}

std::vector<std::string> numbered_names(const std::vector<std::string>& names, std::string_view pattern) {
  const std::string_view before = pattern.substr(0, pattern.find('*'));
  const std::string_view after = pattern.substr(before.size() + 1);
  std::multimap<std::size_t, std::string> by_number;
  for (const std::string_view name : names) {
    if (name.size() < pattern.size() || !name.starts_with(before) || !name.ends_with(after)) continue;
    const auto number = digits_value(name.substr(before.size(), name.size() - before.size() - after.size()));
    if (number) by_number.emplace(*number, name);
  }
  std::vector<std::string> sorted;
  for (auto& entry : by_number) sorted.push_back(std::move(entry.second));
  return sorted;
}

}  // namespace glbeam::io
