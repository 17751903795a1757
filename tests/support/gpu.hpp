#pragma once

#include "core/gl/context.hpp"
#include "core/gl/programs.hpp"

namespace glbeam::test {

/// The context that a test program's GL tests share. An error or warning from the driver fails the test.
struct Gpu {
  Gpu();
  [[nodiscard]] const DeviceLimits& limits() const { return context.device().limits; }

  gl::HeadlessContext context;
  gl::Programs programs;
};

Gpu& gpu();

}  // namespace glbeam::test
