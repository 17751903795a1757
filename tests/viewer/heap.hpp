#pragma once

#include <cstddef>

namespace glbeam::test {

/// The bytes that malloc has handed out.
std::size_t heap_in_use();

}  // namespace glbeam::test
