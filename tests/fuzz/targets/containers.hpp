// Targets that go through all of a container, and read its arrays. They throw an InputError to refuse.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glbeam::test {

/// If the first byte is 'z', the variables are compressed first: a changed stream would only fail its
/// checksum.
void read_mat(std::string_view input);
std::vector<std::string> mat_seeds();

void read_npz(std::string_view input);
std::vector<std::string> npz_seeds();

}  // namespace glbeam::test
