// The tables of a TOML description, read with messages that name the line, the key and what was expected.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/container/node.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {

using Words = std::initializer_list<std::string_view>;

/// Any number, list or table may also be given as { array = "path", file = "name", scale = 1, offset = 0 }.
class Section {
 public:
  /// The top level of a description whose paths start from `folder`. Without `known_keys`, any will do.
  static Section parse(std::string_view text, const std::filesystem::path& folder, Words known_keys);

  /// A table within this one. Throws an InputError for a key that is not among `known_keys`.
  Section section(std::string_view key, Words known_keys);
  /// The same, but an absent one is empty.
  Section optional_section(std::string_view key, Words known_keys);
  /// The same for a list of tables.
  std::vector<Section> sections(std::string_view key, Words known_keys);
  /// The file that values are taken from when they name none.
  void set_default_file(const std::filesystem::path& file);

  [[nodiscard]] bool has(std::string_view key) const;
  /// As "probe.pitch_mm".
  [[nodiscard]] std::string name(std::string_view key) const;
  /// For `throw`: "line 7: probe.pitch_mm " and then `complaint`.
  [[nodiscard]] InputError error(std::string_view key, std::string_view complaint) const;
  /// Throws an InputError for a key that nothing has read, so that none is ignored.
  void check_all_used() const;

  /// Lets those of them that it has count as read.
  void pass_over(Words keys) {
    for (const std::string_view key : keys) used_.emplace(key);
  }

  std::string text(std::string_view key);
  std::vector<std::string> texts(std::string_view key);
  std::filesystem::path path(std::string_view key);
  bool flag(std::string_view key);  ///< False if absent.
  /// The index of the word among `words`.
  std::size_t word(std::string_view key, Words words);
  /// The same for a list of words, or a single one.
  std::vector<std::size_t> words(std::string_view key, Words words);

  double number(std::string_view key);
  double number_or(std::string_view key, double otherwise);
  double positive(std::string_view key);
  int whole(std::string_view key);
  /// Finite numbers; a single number is a list of one.
  std::vector<double> list(std::string_view key);
  /// A list of `count` numbers, or a number for all; `otherwise`, if given, stands in for an absent key.
  std::vector<double> list_of(std::string_view key, std::size_t count,
                              std::optional<double> otherwise = std::nullopt);
  /// The same for steering angles, from degrees to radians.
  std::vector<double> angles(std::string_view key, std::size_t count,
                             std::optional<double> otherwise = std::nullopt);
  /// Whole numbers below `end`.
  std::vector<int> indices(std::string_view key, std::size_t end);
  /// `rows` rows of `columns` numbers, NaN allowed. The transpose, or one row for all, will do as well.
  std::vector<std::vector<double>> table(std::string_view key, std::size_t rows, std::size_t columns);

  struct Numbers {
    std::vector<double> numbers;  ///< The last axis runs fastest.
    Shape shape;                  ///< Without axes of length 1.
    std::string reference;        ///< If they are a file's, TOML that names it from any folder.
  };
  /// Of any shape.
  Numbers array(std::string_view key);

 private:
  struct Document;
  struct Table;
  struct Values;

  Section(std::shared_ptr<Document> document, std::shared_ptr<const Table> table, std::string name,
          Words known_keys);
  Values values(std::string_view key);
  Numbers referenced_numbers(std::string_view key, std::size_t most_axes);

  std::shared_ptr<Document> document_;
  std::shared_ptr<const Table> table_;
  std::string name_;
  std::set<std::string, std::less<>> used_;
};

/// The root of a MAT, HDF5 or .npy file. Throws an InputError for any other.
NodePtr require_container(const std::filesystem::path& file);

/// A path without a slash is read as MATLAB spells it: "a.b{2}" is "a/b/2".
std::string array_path(const std::string& path);

}  // namespace glbeam::io
