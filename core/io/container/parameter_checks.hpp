#pragma once

#include <string>
#include <vector>

#include "core/io/container/array.hpp"
#include "core/io/container/unverified.hpp"

namespace glbeam::io {

/// While it lives, gathers what is in warning about the parameters that its thread reads, from whichever
/// file. That way no reader has to.
class ParameterChecks {
 public:
  ParameterChecks();
  ParameterChecks(const ParameterChecks&) = delete;
  ParameterChecks& operator=(const ParameterChecks&) = delete;
  ~ParameterChecks();

  /// Called for each array that has been read whole.
  static void add(Array& array, const std::string& path);

  std::vector<std::string> warnings;
  Unverified<Bytes> unverified;

 private:
  ParameterChecks* outer_;
};

}  // namespace glbeam::io
