// MAT files of versions 5 to 7: nested tagged elements, with each variable a zlib stream of its own in
// version 7. They are parsed here, as far as they are asked for, because matio inflates a variable from its
// start for every partial read, and cannot read part of an array that lies in a cell.
#include <array>
#include <cstring>
#include <map>

#include "core/io/container/container.hpp"
#include "core/io/container/limits.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

constexpr std::uint64_t mat_header_bytes = 128;
constexpr std::uint32_t mat_matrix_tag = 14;
constexpr std::uint32_t mat_compressed_tag = 15;
constexpr std::uint32_t mat_complex_flag = 0x800;
constexpr std::size_t mat_longest_name = 4096;

enum class MatClass : std::uint32_t { cell = 1, structure = 2, character = 4, opaque = 17 };

std::optional<Number> mat_class_number(MatClass kind) {
  constexpr std::array from_double{Number::float64, Number::float32, Number::int8,  Number::uint8,
                                   Number::int16,   Number::uint16,  Number::int32, Number::uint32,
                                   Number::int64,   Number::uint64};
  if (kind == MatClass::character) return Number::uint32;
  const std::size_t index = static_cast<std::size_t>(kind) - 6;
  return index < from_double.size() ? std::optional(from_double.at(index)) : std::nullopt;
}

std::optional<Number> mat_tag_number(std::uint32_t tag) {
  static const std::map<std::uint32_t, Number> numbers{
      {1, Number::int8},   {2, Number::uint8},   {3, Number::int16},   {4, Number::uint16},
      {5, Number::int32},  {6, Number::uint32},  {7, Number::float32}, {9, Number::float64},
      {12, Number::int64}, {13, Number::uint64}, {16, Number::uint8},  {17, Number::uint16},
      {18, Number::uint32}};
  const auto found = numbers.find(tag);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

struct MatElement {
  std::uint32_t tag = 0;
  std::uint64_t start = 0;  ///< Of its contents.
  std::uint64_t size = 0;
  std::uint64_t next = 0;  ///< Where the following element is.
};

struct MatStream {
  BytesPtr bytes;
  bool big_endian = false;

  [[nodiscard]] std::uint32_t word(std::uint64_t offset) const {
    std::array<std::byte, 4> raw{};
    bytes->read(offset, raw);
    if (big_endian) std::ranges::reverse(raw);
    std::uint32_t value = 0;
    std::memcpy(&value, raw.data(), sizeof value);
    return value;
  }

  [[nodiscard]] MatElement element(std::uint64_t offset) const {
    const std::uint32_t tag = word(offset);
    if (tag >> 16U != 0) return {tag & 0xffffU, offset + 4, std::min(tag >> 16U, 4U), offset + 8};
    const std::uint64_t size = word(offset + 4);
    bytes->require(offset + 8, size);
    return {tag, offset + 8, size, offset + 8 + (tag == mat_compressed_tag ? size : (size + 7) / 8 * 8)};
  }

  [[nodiscard]] std::string name(std::uint64_t offset, std::size_t size) const {
    const std::string text = bytes->peek(offset, std::min(size, mat_longest_name));
    return text.substr(0, text.find('\0'));
  }
};

// A matrix element, parsed up to its contents.
struct MatMatrix {
  MatMatrix(MatStream from, const MatElement& element) : stream(std::move(from)) {
    if (element.tag != mat_matrix_tag)
      throw InputError("damaged: found MAT type {}, expected a matrix", element.tag);
    if (element.size == 0) return;
    MatElement part = stream.element(element.start);
    const std::uint32_t flags = stream.word(part.start);
    kind = static_cast<MatClass>(flags & 0xffU);
    complex = (flags & mat_complex_flag) != 0;
    shape.clear();
    if (kind != MatClass::opaque) {
      part = stream.element(part.next);
      if (part.size / 4 > limits::rank)
        throw InputError("damaged: a matrix has {} dimensions", part.size / 4);
      for (std::uint64_t axis = part.size / 4; axis-- > 0;)
        shape.push_back(stream.word(part.start + 4 * axis));
    }
    part = stream.element(part.next);
    name = stream.name(part.start, part.size);
    members.push_back(part.next);
    if (kind == MatClass::structure) read_field_names();
  }

  void read_field_names() {
    const MatElement width_element = stream.element(members.front());
    const std::uint32_t width = stream.word(width_element.start);
    const MatElement table = stream.element(width_element.next);
    const std::size_t count = width == 0 ? 0 : table.size / width;
    if (count > limits::children) throw InputError("damaged: a struct has {} fields", count);
    for (std::size_t index = 0; index < count; ++index)
      fields.push_back(stream.name(table.start + index * width, width));
    members.front() = table.next;
  }

  // The parts of an array, the items of a cell, or each field of each item of a struct.
  MatElement member(std::size_t index) {
    while (members.size() <= index) members.push_back(stream.element(members.back()).next);
    return stream.element(members[index]);
  }

  MatStream stream;
  MatClass kind = MatClass::opaque;
  bool complex = false;
  Shape shape{0};
  std::string name;
  std::vector<std::string> fields;
  std::vector<std::uint64_t> members;  ///< Where each is, as far as is known.
};

class MatNode : public Node {
 public:
  /// `item` picks one struct of a struct array.
  MatNode(std::string path, std::shared_ptr<MatMatrix> matrix, std::optional<std::size_t> item = std::nullopt)
      : Node(std::move(path)), matrix_(std::move(matrix)), item_(item) {}

  static NodePtr unless_empty(std::string path, std::shared_ptr<MatMatrix> matrix) {
    if (count_of(matrix->shape) == 0) return nullptr;
    return std::make_shared<MatNode>(std::move(path), std::move(matrix));
  }

  ArrayPtr array() override {
    const auto number = mat_class_number(matrix_->kind);
    if (!number) return nullptr;
    return matrix_->complex ? complex_array(part(0, *number), part(1, *number)) : part(0, *number);
  }

  std::string attribute(const std::string& name) override {
    return name == "MATLAB_class" && matrix_->kind == MatClass::character ? "char" : "";
  }

 protected:
  std::vector<std::string> field_names() override { return matrix_->fields; }

  NodePtr field(const std::string& name) override {
    const std::vector<std::string>& fields = matrix_->fields;
    const auto found = std::ranges::find(fields, name);
    if (found == fields.end()) return nullptr;
    return member(name, item_.value_or(0) * fields.size() + (found - fields.begin()));
  }

  std::optional<std::size_t> list_size() override {
    const std::size_t count = count_of(matrix_->shape);
    const bool struct_array = matrix_->kind == MatClass::structure && count != 1 && !item_;
    if (matrix_->kind != MatClass::cell && !struct_array) return std::nullopt;
    if (count > limits::children)
      throw InputError("{} has {} items; the limit is {}", path(), count, limits::children);
    return count;
  }

  NodePtr list_item(std::size_t index) override {
    const std::string name = std::to_string(index + 1);
    if (matrix_->kind == MatClass::cell) return member(name, index);
    return std::make_shared<MatNode>(path_to(name), matrix_, index);
  }

 private:
  NodePtr member(const std::string& name, std::size_t index) {
    return unless_empty(path_to(name), std::make_shared<MatMatrix>(matrix_->stream, matrix_->member(index)));
  }

  ArrayPtr part(std::size_t index, Number number) {
    const MatElement element = matrix_->member(index);
    const ArrayFormat format{matrix_->shape, number, false, matrix_->shape.size()};
    const auto stored = mat_tag_number(element.tag);
    if (!stored || element.size < count_of(format.shape) * bytes_of(*stored) ||
        (*stored >= Number::float16 && number < Number::float16)) {
      throw InputError("{} is damaged: found {} bytes of MAT type {}, expected {}", path(), element.size,
                       element.tag, format.text());
    }
    return flat_array(format, {matrix_->stream.bytes, element.start, *stored, matrix_->stream.big_endian});
  }

  std::shared_ptr<MatMatrix> matrix_;
  std::optional<std::size_t> item_;
};

class MatRoot : public Node {
 public:
  explicit MatRoot(MatStream file) : Node(""), file_(std::move(file)) {
    for (std::uint64_t offset = mat_header_bytes; offset < file_.bytes->size();) {
      const MatElement element = file_.element(offset);
      // MATLAB keeps its objects in a variable without a name.
      if (std::string name = open_variable(element)->name; !name.empty())
        variables_[std::move(name)] = element;
      offset = element.next;
    }
  }

 protected:
  std::vector<std::string> field_names() override {
    std::vector<std::string> names;
    for (const auto& variable : variables_) names.push_back(variable.first);
    return names;
  }

  NodePtr field(const std::string& name) override {
    const auto found = variables_.find(name);
    if (found == variables_.end()) return nullptr;
    if (!last_ || last_->name != name) {
      // A stream that is still in use is not inflated, nor verified, a second time.
      const BytesPtr stream = streams_[name].lock();
      last_ = open_variable(found->second, stream);
      streams_[name] = last_->stream.bytes;
    }
    return MatNode::unless_empty(name, last_);
  }

 private:
  [[nodiscard]] std::shared_ptr<MatMatrix> open_variable(const MatElement& element,
                                                         BytesPtr stream = nullptr) const {
    if (element.tag != mat_compressed_tag) return std::make_shared<MatMatrix>(file_, element);
    if (!stream) stream = inflated_bytes(file_.bytes, element.start, element.size);
    const MatStream inflated{stream, file_.big_endian};
    return std::make_shared<MatMatrix>(inflated, inflated.element(0));
  }

  MatStream file_;
  std::map<std::string, MatElement> variables_;
  std::map<std::string, std::weak_ptr<Bytes>> streams_;
  std::shared_ptr<MatMatrix>
      last_;  ///< Kept with what is known of its stream, for paths that lead through it again.
};

}  // namespace

NodePtr open_mat(const BytesPtr& bytes) {
  using namespace std::string_view_literals;
  const std::string version = bytes->peek(mat_header_bytes - 4, 4);
  if (version != "\0\1IM"sv && version != "\1\0MI"sv) return nullptr;
  return std::make_shared<MatRoot>(MatStream{bytes, version.ends_with("MI")});
}

}  // namespace glbeam::io
