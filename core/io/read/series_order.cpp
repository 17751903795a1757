#include "core/io/read/series_order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/read/series.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t most_listed_steps = 3;
constexpr std::string_view decimal_digits = "0123456789";

// Removes a run of digits, or of anything else, from the front.
std::string_view take_run(std::string_view& name) {
  const std::size_t end =
      std::max(name.find_first_of(decimal_digits), name.find_first_not_of(decimal_digits));
  const std::string_view run = name.substr(0, end);
  name.remove_prefix(run.size());
  return run;
}

std::string_view without_leading_zeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

enum class SeriesStep { onward, back, back_by_spelling };

// By the first thing that differs, if that is a number.
SeriesStep series_step(std::string_view from, std::string_view to) {
  while (!from.empty() && !to.empty()) {
    const std::string_view one = take_run(from);
    const std::string_view next = take_run(to);
    if (one == next) continue;
    if (one.find_first_of(decimal_digits) != 0 || next.find_first_of(decimal_digits) != 0) break;
    const auto value = [](std::string_view digits) {
      return std::pair(without_leading_zeros(digits).size(), without_leading_zeros(digits));
    };
    if (value(one) == value(next)) continue;
    if (value(one) < value(next)) break;
    // In most locales a shell lists run_10.npy even before run_1.npy.
    return one < next || one.starts_with(next) ? SeriesStep::back_by_spelling : SeriesStep::back;
  }
  return SeriesStep::onward;
}

}  // namespace

void check_series_order(const std::vector<std::filesystem::path>& files, Acquisition& acquisition) {
  std::size_t chosen = 0;
  std::size_t spelled = 0;
  std::string listed;
  for (std::size_t index = 1; index < files.size(); ++index) {
    const SeriesStep step = series_step(files[index - 1].string(), files[index].string());
    if (step == SeriesStep::back) ++chosen;
    if (step != SeriesStep::back_by_spelling || ++spelled > most_listed_steps) continue;
    listed += fmt::format("{}{} before {}", spelled == 1 ? "" : ", ", files[index - 1].string(),
                          files[index].string());
  }
  const bool reversed = chosen > 0 && chosen + spelled == files.size() - 1;
  if (spelled > 0 && !reversed) {
    acquisition.warnings.push_back(fmt::format(
        "the files are taken in the order given, which is not that of their numbers: {}{}; sort them by "
        "number, in a shell with $(ls -v PATTERN)",
        printable(listed), spelled > most_listed_steps ? " and more" : ""));
  } else if (chosen > 0) {
    acquisition.notes.emplace_back(
        "the files are taken in the order given, which is not that of their numbers");
  }
}

}  // namespace glbeam::io
