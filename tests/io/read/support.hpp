#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "core/io/open.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {

template <class Number>
std::string as_bytes(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// `dictionary` is the header, such as "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }".
inline std::string npy_file(const std::string& dictionary, const std::string& numbers) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size() + 1) + '\0' + dictionary +
         '\n' + numbers;
}

inline std::vector<std::byte> frame_of(Source& source, std::size_t index) {
  std::vector<std::byte> frame(source.acquisition().raw.frame_bytes());
  source.read(index, frame);
  return frame;
}

/// The message of the InputError that `action` throws, which must be one line.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("\n")));
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace glbeam::test
