// The parsers that this project wrote, each with valid inputs for a fuzzer to start from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glbeam::test {

struct FuzzTarget {
  std::string_view name;
  /// Returns the message of a refusal, or nothing for valid input. Any other exception is a fault.
  std::string (*parse)(std::string_view input);
  std::vector<std::string> (*seeds)();
};

std::vector<FuzzTarget> fuzz_targets();

}  // namespace glbeam::test
