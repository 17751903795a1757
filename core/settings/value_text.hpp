// The values of settings, to and from text. `exponent` is the power of ten of the text's unit: -3 for mm.
// Moving the decimal point, where multiplying would round, makes every value come back exactly.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meta/schema.hpp"

namespace glbeam {

std::string format_real(double value, int exponent);
std::string format_axis(const Axis& axis, int exponent);
std::string format_span(const Span& span);
std::string format_list(const std::vector<int>& list);
std::string format_reals(const std::vector<double>& numbers, int exponent = 0);

// Each gives nothing unless the whole text is such a value.
std::optional<int> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text, int exponent);
std::optional<Axis> parse_axis(std::string_view text, int exponent);
std::optional<Span> parse_span(std::string_view text);
std::optional<std::vector<int>> parse_list(std::string_view text);
std::optional<std::vector<double>> parse_reals(std::string_view text, int exponent = 0);

}  // namespace glbeam
