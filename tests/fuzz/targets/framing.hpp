// The live server's handling of whole messages and their descriptors. The target starts a server of its own
// in this process, and each input is one client's conversation with it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glbeam::test {

/// As `FuzzTarget::parse`.
std::string talk_to_server(std::string_view input);
std::vector<std::string> framing_seeds();

}  // namespace glbeam::test
