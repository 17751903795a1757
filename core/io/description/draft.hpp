#pragma once

#include <map>
#include <optional>

#include "core/io/description/draft_keys.hpp"
#include "core/io/description/survey.hpp"

namespace glbeam::io {

/// A description of a surveyed file, as far as a form has been filled in.
class Draft {
 public:
  struct Value {
    std::string typed;                 ///< A word, numbers, or FIRST:LAST:COUNT.
    std::optional<std::size_t> array;  ///< In place of that, one of the survey's.
    std::size_t unit = 0;              ///< Of the array.
  };

  /// Takes the largest array for the samples, and guesses its axes. The survey must be raw or have one.
  explicit Draft(Survey survey);

  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] std::size_t samples() const { return samples_; }
  void choose_samples(std::size_t array);

  /// Of the samples' axes, in the owner's order. A raw file has those that were typed.
  [[nodiscard]] std::vector<double> lengths() const;
  [[nodiscard]] const std::vector<std::string>& axes() const { return axes_; }
  /// An axis that counted this so far takes over what `axis` did.
  void set_axis(std::size_t axis, const std::string& counts);

  /// Those that apply now.
  [[nodiscard]] std::vector<DraftKey> keys() const;
  [[nodiscard]] Value value(const DraftKey& key) const;
  void set(const DraftKey& key, Value value);
  /// Whether one of the survey's arrays has a shape for the key.
  [[nodiscard]] bool suits(const DraftKey& key, std::size_t array) const;
  /// In the unit that makes it most usual.
  void take_from(const DraftKey& key, std::size_t array);

  /// The labels of the required keys that have no value yet.
  [[nodiscard]] std::vector<std::string_view> missing() const;
  /// With stand-ins for those. Throws an InputError for what is typed and no number. A file in or under the
  /// description's `folder` is named from there, so that a copy of the folder reads its own data.
  [[nodiscard]] std::string text(const std::filesystem::path& folder = {}) const;

 private:
  [[nodiscard]] std::string_view chosen(const std::string& key,
                                        const std::vector<std::string_view>& words) const;
  [[nodiscard]] std::string value_text(const DraftKey& key) const;

  Survey survey_;
  std::size_t samples_ = 0;
  std::vector<std::string> axes_;
  std::map<std::string, Value> values_;  ///< By "table.key".
};

}  // namespace glbeam::io
