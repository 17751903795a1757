#pragma once

#include <stdexcept>
#include <string_view>

namespace glbeam::gl {

/// No usable device, no memory left, a lost context or a refused call.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The compiler's messages, each led by the real file and line.
class ShaderError : public Error {
 public:
  using Error::Error;
};

/// Throws if a GL call has failed or the context was lost. `doing` completes "while ...".
void check(std::string_view doing);

}  // namespace glbeam::gl
