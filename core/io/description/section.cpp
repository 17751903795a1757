#include "core/io/description/section.hpp"

#include <toml++/toml.h>

#include <cmath>
#include <map>
#include <numbers>
#include <sstream>

#include "core/io/container/container.hpp"
#include "core/io/read/series.hpp"
#include "core/io/write/pending_file.hpp"

namespace glbeam::io {

struct Section::Document {
  toml::table root;
  std::filesystem::path folder;
  std::filesystem::path default_file;
  std::map<std::filesystem::path, NodePtr> containers;
};

struct Section::Table {
  const toml::table& entries;

  [[nodiscard]] const toml::node& require(Section& section, std::string_view key) const {
    if (!entries.contains(key)) throw InputError("{} is missing", section.name(key));
    section.used_.emplace(key);
    return *entries.get(key);
  }
};

struct Section::Values {
  std::vector<double> numbers;  ///< Row by row.
  std::size_t rows = 1;
};

namespace {

std::string listed_words(Words words) {
  std::string text;
  for (const std::string_view word : words) text += fmt::format("{}{}", text.empty() ? "" : ", ", word);
  return text;
}

std::string found_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return fmt::format("is \"{}\"", text->get());
  if (const auto number = node.value<double>()) return fmt::format("is {}", *number);
  if (node.is_array()) return "is a list";
  if (node.is_table()) return "is a table";
  return node.is_boolean() ? "is true or false" : "is of another kind";
}

double number_of(const toml::node& node) {
  return node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
}

// Where a number lies when the first axis runs fastest in place of the last.
std::size_t reversed_index(std::size_t index, const Shape& shape) {
  std::size_t reversed = 0;
  for (auto length = shape.rbegin(); length != shape.rend(); index /= *length++)
    reversed = reversed * *length + index % *length;
  return reversed;
}

std::string reference_text(const std::filesystem::path& file, const std::string& array, double scale,
                           double offset) {
  toml::table reference{{"file", std::filesystem::absolute(file).string()}};
  if (!array.empty()) reference.insert("array", array);
  if (scale != 1) reference.insert("scale", scale);
  if (offset != 0) reference.insert("offset", offset);
  reference.is_inline(true);
  std::ostringstream text;
  text << reference;
  return text.str();
}

}  // namespace

Section Section::parse(std::string_view text, const std::filesystem::path& folder, Words known_keys) {
  const auto document = std::make_shared<Document>();
  document->folder = folder;
  try {
    document->root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    std::string_view hint;
    if (cause.find("utf-8") != std::string_view::npos || text.find('\0') != std::string_view::npos) {
      hint = "; save the description as UTF-8";
    } else if (cause.find("escape") != std::string_view::npos ||
               cause.find("unicode") != std::string_view::npos) {
      hint = "; put a Windows path in single quotes";
    }
    throw InputError("line {}: {}{}", error.source().begin.line, cause, hint);
  }
  return {document, std::make_shared<Table>(Table{document->root}), "", known_keys};
}

Section::Section(std::shared_ptr<Document> document, std::shared_ptr<const Table> table, std::string name,
                 Words known_keys)
    : document_(std::move(document)), table_(std::move(table)), name_(std::move(name)) {
  for (const auto& entry : table_->entries) {
    if (known_keys.size() == 0 || std::ranges::find(known_keys, entry.first.str()) != known_keys.end())
      continue;
    throw error(entry.first.str(),
                fmt::format("is an unknown key; expected one of {}", listed_words(known_keys)));
  }
}

Section Section::section(std::string_view key, Words known_keys) {
  const toml::node& node = table_->require(*this, key);
  if (!node.is_table()) throw error(key, fmt::format("{}; expected a table, [{}]", found_text(node), key));
  return {document_, std::make_shared<Table>(Table{*node.as_table()}), name(key), known_keys};
}

Section Section::optional_section(std::string_view key, Words known_keys) {
  static const toml::table empty;
  return has(key) ? section(key, known_keys)
                  : Section(document_, std::make_shared<Table>(Table{empty}), name(key), {});
}

std::vector<Section> Section::sections(std::string_view key, Words known_keys) {
  const toml::node& node = table_->require(*this, key);
  if (!node.is_array_of_tables())
    throw error(key, fmt::format("{}; expected tables, each under [[{}]]", found_text(node), name(key)));
  std::vector<Section> all;
  for (const toml::node& item : *node.as_array()) {
    all.push_back({document_, std::make_shared<Table>(Table{*item.as_table()}),
                   fmt::format("{}[{}]", name(key), all.size()), known_keys});
  }
  return all;
}

void Section::set_default_file(const std::filesystem::path& file) { document_->default_file = file; }

bool Section::has(std::string_view key) const { return table_->entries.contains(key); }

std::string Section::name(std::string_view key) const {
  return fmt::format("{}{}{}", name_, name_.empty() ? "" : ".", key);
}

InputError Section::error(std::string_view key, std::string_view complaint) const {
  const toml::node* node = table_->entries.get(key);
  if (node == nullptr) return InputError("{} {}", name(key), complaint);
  return InputError("line {}: {} {}", node->source().begin.line, name(key), complaint);
}

void Section::check_all_used() const {
  for (const auto& entry : table_->entries) {
    if (!used_.contains(entry.first.str())) throw error(entry.first.str(), "does not apply here; remove it");
  }
}

std::string Section::text(std::string_view key) {
  const toml::node& node = table_->require(*this, key);
  if (!node.is_string()) throw error(key, found_text(node) + "; expected text in quotes");
  return node.as_string()->get();
}

std::vector<std::string> Section::texts(std::string_view key) {
  const toml::node& node = table_->require(*this, key);
  if (!node.is_array() || !node.is_homogeneous<std::string>())
    throw error(key, found_text(node) + "; expected a list of texts in quotes");
  std::vector<std::string> all;
  for (const toml::node& item : *node.as_array()) all.push_back(printable(item.as_string()->get()));
  return all;
}

std::filesystem::path Section::path(std::string_view key) {
  std::string written = text(key);
  if (printable(written) != written)
    throw error(key, "holds a control character; put a Windows path in single quotes");
  std::ranges::replace(written, '\\', '/');
  return document_->folder / std::u8string(written.begin(), written.end());
}

bool Section::flag(std::string_view key) {
  if (!has(key)) return false;
  const toml::node& node = table_->require(*this, key);
  if (!node.is_boolean()) throw error(key, found_text(node) + "; expected true or false");
  return node.as_boolean()->get();
}

std::size_t Section::word(std::string_view key, Words words) {
  const std::vector<std::size_t> found = this->words(key, words);
  if (found.size() != 1) throw error(key, fmt::format("is a list; expected one of {}", listed_words(words)));
  return found.front();
}

std::vector<std::size_t> Section::words(std::string_view key, Words words) {
  if (!has(key)) throw error(key, fmt::format("is missing; expected one of {}", listed_words(words)));
  std::vector<std::size_t> indices;
  const auto add = [&](const toml::node& node) {
    const auto* found = std::ranges::find(words, node.value_or(std::string_view()));
    if (found == words.end())
      throw error(key, fmt::format("{}; expected one of {}", found_text(node), listed_words(words)));
    indices.push_back(found - words.begin());
  };
  const toml::node& node = table_->require(*this, key);
  if (!node.is_array()) {
    add(node);
  } else {
    for (const toml::node& item : *node.as_array()) add(item);
  }
  return indices;
}

Section::Numbers Section::referenced_numbers(std::string_view key, std::size_t most_axes) {
  Section reference = section(key, {"file", "array", "scale", "offset"});
  // Refused, since references within references could nest without end.
  for (const auto& [inner_key, node] : reference.table_->entries) {
    if (node.is_table()) throw reference.error(inner_key.str(), "is a table; expected a plain value");
  }
  const std::filesystem::path file = reference.has("file") ? reference.path("file") : document_->default_file;
  const std::string written = reference.has("array") ? reference.text("array") : "";
  const double scale = reference.number_or("scale", 1);
  const double offset = reference.number_or("offset", 0);
  try {
    return naming(file, [&] {
      NodePtr& root = document_->containers[file];
      if (!root) root = require_container(file);
      const std::string path = array_path(written);
      const ArrayFormat format = root->require_array(path)->format();
      const std::vector<double> stored = root->numbers(path);
      Shape seen = format.reordered(format.shape);
      std::erase(seen, 1);
      if (seen.size() > most_axes)
        throw InputError("{} is {}; expected at most {} axes", path, format.text(),
                         most_axes == 2 ? "two" : "three");
      Numbers found{stored, seen, reference_text(file, written, scale, offset)};
      for (std::size_t index = 0; index < stored.size(); ++index)
        found.numbers[index] =
            stored[format.reversed_axes == 0 ? index : reversed_index(index, seen)] * scale + offset;
      return found;
    });
  } catch (const InputError& cause) {
    throw error(key, fmt::format("cannot be taken from {}", cause.what()));
  }
}

Section::Values Section::values(std::string_view key) {
  const toml::node& node = table_->require(*this, key);
  if (node.is_table()) {
    Numbers referenced = referenced_numbers(key, 2);
    return {std::move(referenced.numbers), referenced.shape.size() == 2 ? referenced.shape.front() : 1};
  }
  Values found;
  const auto add = [&](const toml::node& item) {
    if (!item.is_number()) throw error(key, found_text(item) + "; expected a number");
    found.numbers.push_back(number_of(item));
  };
  const toml::array* items = node.as_array();
  if (items == nullptr) {
    add(node);
  } else if (items->empty() || !items->front().is_array()) {
    for (const toml::node& item : *items) add(item);
  } else {
    found.rows = items->size();
    for (const toml::node& row : *items) {
      if (!row.is_array() || row.as_array()->size() != items->front().as_array()->size()) {
        throw error(key, "has rows of different lengths");
      }
      for (const toml::node& item : *row.as_array()) add(item);
    }
  }
  if (found.numbers.empty()) throw error(key, "is empty; expected numbers");
  return found;
}

Section::Numbers Section::array(std::string_view key) {
  const toml::node& node = table_->require(*this, key);
  if (node.is_table()) return referenced_numbers(key, 3);
  Numbers found;
  std::vector items{&node};
  while (!items.empty() && items.front()->is_array()) {
    const std::size_t length = items.front()->as_array()->size();
    if (length != 1) found.shape.push_back(length);
    for (const toml::node* row : std::exchange(items, {})) {
      if (!row->is_array() || row->as_array()->size() != length)
        throw error(key, "has rows of different lengths");
      for (const toml::node& item : *row->as_array()) items.push_back(&item);
    }
  }
  if (items.empty()) throw error(key, "is empty; expected numbers");
  for (const toml::node* item : items) {
    if (!item->is_number()) throw error(key, found_text(*item) + "; expected a number");
    found.numbers.push_back(number_of(*item));
  }
  return found;
}

std::vector<double> Section::list(std::string_view key) {
  Values found = values(key);
  if (found.rows != 1 && found.rows != found.numbers.size()) throw error(key, "is a table; expected a list");
  for (const double value : found.numbers) {
    if (!std::isfinite(value)) throw error(key, fmt::format("holds {}; expected a finite number", value));
  }
  return std::move(found.numbers);
}

std::vector<double> Section::list_of(std::string_view key, std::size_t count,
                                     std::optional<double> otherwise) {
  std::vector<double> found = otherwise && !has(key) ? std::vector{*otherwise} : list(key);
  // A list of one is more likely a mistaken axis than a value for all.
  const bool listed = has(key) && table_->entries.get(key)->is_array();
  if (found.size() != count && (listed || found.size() != 1)) {
    throw error(key, fmt::format("has {} values; expected {}", found.size(), count));
  }
  found.resize(count, double{found.front()});
  return found;
}

std::vector<double> Section::angles(std::string_view key, std::size_t count,
                                    std::optional<double> otherwise) {
  std::vector<double> found = list_of(key, count, otherwise);
  for (double& angle : found) {
    if (std::abs(angle) >= 90)
      throw error(key, fmt::format("holds {}; expected degrees between -90 and 90", angle));
    angle *= std::numbers::pi / 180;
  }
  return found;
}

double Section::number(std::string_view key) { return list_of(key, 1).front(); }

double Section::number_or(std::string_view key, double otherwise) {
  return list_of(key, 1, otherwise).front();
}

double Section::positive(std::string_view key) {
  const double value = number(key);
  if (value <= 0) throw error(key, fmt::format("is {}; expected a number above 0", value));
  return value;
}

int Section::whole(std::string_view key) { return static_cast<int>(whole_number(number(key), name(key))); }

std::vector<int> Section::indices(std::string_view key, std::size_t end) {
  std::vector<int> indices;
  for (const double value : list(key)) {
    if (value < 0 || value >= static_cast<double>(end) || value != std::floor(value)) {
      throw error(key, fmt::format("holds {}; expected whole numbers from 0 to {}", value, end - 1));
    }
    indices.push_back(static_cast<int>(value));
  }
  return indices;
}

std::vector<std::vector<double>> Section::table(std::string_view key, std::size_t rows, std::size_t columns) {
  const Values found = values(key);
  const std::size_t size = found.numbers.size();
  const bool shared = size == columns && (found.rows == 1 || found.rows == size);
  const bool upright = size == rows * columns && found.rows == rows;
  if (!shared && !upright && !(size == rows * columns && found.rows == columns)) {
    throw error(key, fmt::format("has {} x {} values; expected {} events x {} elements", found.rows,
                                 size / found.rows, rows, columns));
  }
  std::vector<std::vector<double>> table(rows, std::vector<double>(columns));
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t index = upright ? row * columns + column : column * rows + row;
      table[row][column] = found.numbers[shared ? column : index];
    }
  }
  return table;
}

NodePtr require_container(const std::filesystem::path& file) {
  protect_input(file);
  NodePtr root = open_container(file);
  if (!root) throw InputError("not a MAT, HDF5 or .npy file");
  return root;
}

std::string array_path(const std::string& path) {
  if (path.find('/') != std::string::npos) return path;
  std::string matlab;
  for (const char letter : path) {
    if (letter != '}' && letter != ')')
      matlab += letter == '.' || letter == '{' || letter == '(' ? '/' : letter;
  }
  return matlab;
}

}  // namespace glbeam::io
