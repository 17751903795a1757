#include "core/io/container/parameter_checks.hpp"

#include <fmt/format.h>

#include <utility>

namespace glbeam::io {
namespace {

constexpr std::size_t most_parameter_warnings = 8;

thread_local ParameterChecks* current_parameter_checks = nullptr;

}  // namespace

ParameterChecks::ParameterChecks() : outer_(std::exchange(current_parameter_checks, this)) {}

ParameterChecks::~ParameterChecks() { current_parameter_checks = outer_; }

void ParameterChecks::add(Array& array, const std::string& path) {
  ParameterChecks* checks = current_parameter_checks;
  if (checks == nullptr) return;
  for (const BytesPtr& bytes : array.unverified()) checks->unverified.add(bytes);
  const std::string cause = array.gap({Shape(array.shape().size()), array.shape()});
  if (cause.empty() || checks->warnings.size() == most_parameter_warnings) return;
  std::string warning = fmt::format("{} lacks values: they {}", path, cause);
  if (std::ranges::count(checks->warnings, warning) == 0) checks->warnings.push_back(std::move(warning));
}

}  // namespace glbeam::io
