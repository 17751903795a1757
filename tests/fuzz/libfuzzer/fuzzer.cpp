// glbeam_fuzz --TARGET [CORPUS] [libFuzzer's options]. Given a folder, it first writes the seeds there.
#include <algorithm>
#include <cstdint>

#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/files.hpp"

namespace {

glbeam::test::FuzzTarget target;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::vector<std::string> arguments(*argv + 1, *argv + *argc);
  const auto targets = glbeam::test::fuzz_targets();
  const auto named = std::find_if(targets.begin(), targets.end(), [&](const auto& each) {
    return std::count(arguments.begin(), arguments.end(), "--" + std::string(each.name)) != 0;
  });
  if (named == targets.end()) throw std::invalid_argument("name a target, such as --npy");
  target = *named;
  for (const std::filesystem::path folder : arguments) {
    if (!std::filesystem::is_directory(folder)) continue;
    int number = 0;
    for (const std::string& seed : target.seeds())
      glbeam::test::write_file(folder / ("seed-" + std::to_string(number++)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target.parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
