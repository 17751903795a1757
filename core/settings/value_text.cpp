#include "core/settings/value_text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "generated/model.hpp"

namespace glbeam {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::vector<std::string_view> split_value_text(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    std::string_view part = text.substr(begin, end - begin);
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
    begin = end + 1;
  }
  return parts;
}

}  // namespace

std::string format_real(double value, int exponent) {
  if (value == 0) return "0";
  if (!std::isfinite(value)) return fmt::format("{}", value);
  std::array<char, 32> buffer{};
  std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(value), std::chars_format::scientific);
  std::string digits = buffer.data();
  const std::size_t mark = digits.find('e');
  const int point = std::stoi(digits.substr(mark + 1)) - exponent + 1;
  digits.resize(mark);
  std::erase(digits, '.');

  const std::string sign = value < 0 ? "-" : "";
  const int length = static_cast<int>(digits.size());
  if (std::abs(point) > 15) return fmt::format("{}0.{}e{}", sign, digits, point);
  if (point <= 0) return sign + "0." + std::string(-point, '0') + digits;
  if (point >= length) return sign + digits + std::string(point - length, '0');
  return sign + digits.insert(point, 1, '.');
}

std::string format_axis(const Axis& axis, int exponent) {
  return fmt::format("{}:{}:{}", format_real(axis.first, exponent), format_real(axis.last, exponent),
                     axis.count);
}

std::string format_span(const Span& span) {
  return fmt::format("{}:{}", span.begin, span.end ? std::to_string(*span.end) : "");
}

std::string format_list(const std::vector<int>& list) {
  if (list.empty()) return "none";
  std::string text;
  for (std::size_t first = 0, last = 0; first < list.size(); first = ++last) {
    while (last + 1 < list.size() && list[last + 1] == list[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", list[first]);
    if (last > first) text += fmt::format("-{}", list[last]);
  }
  return text;
}

std::string format_reals(const std::vector<double>& numbers, int exponent) {
  std::string text;
  for (const double number : numbers) text += (text.empty() ? "" : ",") + format_real(number, exponent);
  return text.empty() ? "none" : text;
}

std::optional<std::vector<double>> parse_reals(std::string_view text, int exponent) {
  std::vector<double> numbers;
  if (text == "none" || text.empty()) return numbers;
  for (const std::string_view item : split_value_text(text, ',')) {
    const std::optional<double> number = parse_real(item, exponent);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<int> parse_integer(std::string_view text) { return parse_whole_text<int>(text); }

std::optional<double> parse_real(std::string_view text, int exponent) {
  const std::size_t mark = text.find_first_of("eE");
  const auto own_exponent = mark == std::string_view::npos ? 0 : parse_integer(text.substr(mark + 1));
  if (!own_exponent) return std::nullopt;
  const auto value = parse_whole_text<double>(
      fmt::format("{}e{}", text.substr(0, mark), std::int64_t{*own_exponent} + exponent));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<Axis> parse_axis(std::string_view text, int exponent) {
  const auto parts = split_value_text(text, ':');
  const auto first = parse_real(parts[0], exponent);
  if (first && parts.size() == 1) return Axis{*first, *first, 1};
  if (!first || parts.size() != 3) return std::nullopt;
  const auto last = parse_real(parts[1], exponent);
  const auto count = parse_integer(parts[2]);
  if (!last || !count || *count < 1 || (*count == 1) != (*first == *last)) return std::nullopt;
  return Axis{*first, *last, *count};
}

std::optional<Span> parse_span(std::string_view text) {
  const auto parts = split_value_text(text, ':');
  if (parts.size() != 2) return std::nullopt;
  const auto begin = parts[0].empty() ? 0 : parse_whole_text<std::size_t>(parts[0]);
  if (!begin) return std::nullopt;
  if (parts[1].empty()) return Span{*begin, std::nullopt};
  const auto end = parse_whole_text<std::size_t>(parts[1]);
  if (!end || *end <= *begin) return std::nullopt;
  return Span{*begin, end};
}

std::optional<std::vector<int>> parse_list(std::string_view text) {
  std::vector<int> list;
  if (text.empty() || text == "none") return list;
  for (const std::string_view item : split_value_text(text, ',')) {
    const auto ends = split_value_text(item, '-');
    const auto first = parse_integer(ends.front());
    const auto last = parse_integer(ends.back());
    if (ends.size() > 2 || !first || !last || *last < *first || *last >= max_channels) return std::nullopt;
    for (int value = *first; value <= *last; ++value) list.push_back(value);
    if (list.size() > max_channels) return std::nullopt;
  }
  return list;
}

}  // namespace glbeam
