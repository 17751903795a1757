#include "core/io/description/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>
#include <utility>

#include "core/model/error.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam::io {
namespace {

std::string full_name(const DraftKey& key) { return fmt::format("{}.{}", key.table, key.name); }

/// Parted by spaces or commas, and perhaps in the brackets that they were pasted with.
std::optional<std::vector<double>> typed_numbers(std::string typed) {
  std::ranges::replace_if(
      typed, [](char letter) { return letter == ',' || letter == '[' || letter == ']'; }, ' ');
  std::istringstream words(typed);
  std::vector<double> numbers;
  for (std::string word; words >> word;) {
    const std::optional<Axis> range = parse_axis(word, 0);
    if (!range || range->count < 1 || range->count > 1 << 16) return std::nullopt;
    for (int point = 0; point < range->count; ++point)
      numbers.push_back(std::lerp(range->first, range->last, point / std::max(range->count - 1.0, 1.0)));
  }
  return numbers;
}

}  // namespace

Draft::Draft(Survey survey) : survey_(std::move(survey)) {
  if (!survey_.is_raw) choose_samples(survey_.largest());
  values_["data.byte_order"].typed = "little";
}

void Draft::choose_samples(std::size_t array) {
  samples_ = array;
  axes_ = guessed_axes(survey_.arrays.at(array).format);
}

std::vector<double> Draft::lengths() const {
  if (survey_.is_raw) return typed_numbers(value({"data", "shape"}).typed).value_or(std::vector<double>());
  const ArrayFormat& format = survey_.arrays.at(samples_).format;
  return format.reordered(std::vector<double>(format.shape.begin(), format.shape.end()));
}

void Draft::set_axis(std::size_t axis, const std::string& counts) {
  std::ranges::replace(axes_, counts, std::string(axes_.at(axis)));
  axes_.at(axis) = counts;
}

std::string_view Draft::chosen(const std::string& key, const std::vector<std::string_view>& words) const {
  const auto word = values_.contains(key) ? std::ranges::find(words, values_.at(key).typed) : words.end();
  return word == words.end() ? words.front() : *word;
}

std::vector<DraftKey> Draft::keys() const {
  const auto has_axis = [&](const char* counts) { return std::ranges::count(axes_, counts) > 0; };
  const std::string_view probe = chosen("probe.type", draft_probe_types());
  return draft_keys(
      {.is_raw = survey_.is_raw,
       .is_complex = has_axis("iq") || (!survey_.is_raw && survey_.arrays.at(samples_).format.complex),
       .has_events = has_axis("event"),
       .has_frames = has_axis("frame"),
       .probe = probe,
       .transmit = chosen("transmit.type", draft_transmit_types(probe))});
}

Draft::Value Draft::value(const DraftKey& key) const {
  const std::string name = full_name(key);
  // These decide which rows the form has, so they always have a value.
  if (name == "probe.type" || name == "transmit.type") return {std::string(chosen(name, key.words))};
  return values_.contains(name) ? values_.at(name) : Value();
}

void Draft::set(const DraftKey& key, Value value) {
  values_[full_name(key)] = std::move(value);
  const std::size_t count = lengths().size();
  if (axes_.size() == count || count == 0) return;
  axes_ = {"sample", "channel", "event", "frame"};
  axes_.resize(count, "?");
  std::ranges::reverse(axes_);
}

bool Draft::suits(const DraftKey& key, std::size_t array) const {
  const ListedArray& listed = survey_.arrays.at(array);
  const auto axes = std::ranges::count_if(listed.format.shape, [](std::size_t length) { return length > 1; });
  const int most_axes = key.kind == DraftKey::Kind::table ? 2 : key.kind == DraftKey::Kind::list ? 1 : 0;
  return !key.units.empty() && array != samples_ && !listed.numbers.empty() && axes <= most_axes;
}

void Draft::take_from(const DraftKey& key, std::size_t array) {
  double largest = 0;
  for (const double number : survey_.arrays.at(array).numbers) largest = std::max(largest, std::abs(number));
  // Times, angles and positions are all some units or tens in size.
  const double stand_in = std::abs(parse_real(key.stand_in, 0).value_or(0));
  const auto unit = std::ranges::min_element(key.units, {}, [&](const DraftUnit& each) {
    return std::abs(std::log(largest * each.scale / (stand_in > 0 ? stand_in : 10)));
  });
  set(key, {"", array, static_cast<std::size_t>(unit - key.units.begin())});
}

std::vector<std::string_view> Draft::missing() const {
  std::vector<std::string_view> labels;
  for (const DraftKey& key : keys()) {
    if (key.required && !value(key).array && value(key).typed.empty()) labels.push_back(key.label);
  }
  return labels;
}

std::string Draft::value_text(const DraftKey& key) const {
  const Value given = value(key);
  if (given.array) {
    const DraftUnit& unit = key.units.at(given.unit);
    return fmt::format("{{ array = {}{}{} }}", toml_quoted(survey_.arrays.at(*given.array).name),
                       unit.scale == 1 ? "" : fmt::format(", scale = {}", unit.scale),
                       unit.offset == 0 ? "" : fmt::format(", offset = {}", unit.offset));
  }
  const std::string typed = given.typed.empty() && key.required ? std::string(key.stand_in) : given.typed;
  if (typed.empty() && key.required) throw InputError("{} is needed for a preview. {}", key.label, key.help);
  if (typed.empty()) return "";
  if (key.kind == DraftKey::Kind::word) return toml_quoted(typed);
  const std::vector<double> numbers = typed_numbers(typed).value_or(std::vector<double>());
  if (numbers.empty() || (key.kind == DraftKey::Kind::number && numbers.size() > 1)) {
    throw InputError("{} must be {}, not '{}'", key.label,
                     key.kind == DraftKey::Kind::number ? "one number, such as 0.3"
                                                        : "numbers, such as -10 0 10, or FIRST:LAST:COUNT",
                     typed);
  }
  const std::string list = fmt::format("{:.12g}", fmt::join(numbers, ", "));
  return numbers.size() == 1 ? list : "[" + list + "]";
}

std::string Draft::text(const std::filesystem::path& folder) const {
  const std::filesystem::path within = survey_.file.lexically_relative(folder);
  const bool is_within = !within.empty() && std::ranges::count(within, "..") == 0;
  std::string text = fmt::format("version = 1\n\n[data]\nfile = {}\n",
                                 toml_quoted((is_within ? within : survey_.file).generic_string()));
  if (!survey_.is_raw && !survey_.arrays.at(samples_).name.empty())
    text += fmt::format("array = {}\n", toml_quoted(survey_.arrays.at(samples_).name));
  text += fmt::format("axes = [\"{}\"]\n", fmt::join(axes_, "\", \""));
  std::string_view table = "data";
  for (const DraftKey& key : keys()) {
    if (std::exchange(table, key.table) != key.table) text += fmt::format("\n[{}]\n", table);
    if (const std::string value = value_text(key); !value.empty())
      text += fmt::format("{} = {}\n", key.name, value);
  }
  return text;
}

}  // namespace glbeam::io
