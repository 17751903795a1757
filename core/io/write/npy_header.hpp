#pragma once

#include <fmt/core.h>

#include <string>

namespace glbeam::io {

/// For an array in C order, with NumPy's code of a type and lengths such as "2, 3". It always has 128 bytes.
inline std::string npy_header(std::string_view type, std::string_view lengths) {
  constexpr char length = 118;
  return std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, length, 0} +
         fmt::format("{:<{}}\n",
                     fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, lengths),
                     length - 1);
}

}  // namespace glbeam::io
