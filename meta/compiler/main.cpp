// glbeam_meta FOLDER FILE.meta...: makes FOLDER hold exactly what the files generate.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "meta/compiler/emit.hpp"

namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void generate(const fs::path& folder, const std::vector<std::string>& files) {
  glbeam::meta::Files sources;
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) throw std::runtime_error(file + ": no such file");
    sources[file] = contents_of(file);
  }
  const glbeam::meta::Files output = glbeam::meta::compile(sources);

  fs::create_directories(folder);
  for (const fs::path& old : fs::recursive_directory_iterator(folder)) {
    const bool was_generated = fs::is_regular_file(old) && contents_of(old).find("Generated from meta/") < 8;
    if (was_generated && !output.contains(old.lexically_relative(folder).generic_string())) fs::remove(old);
  }
  for (const auto& [name, text] : output) {
    if (contents_of(folder / name) == text) continue;  // Spares a rebuild.
    fs::create_directories((folder / name).parent_path());
    if (!(std::ofstream(folder / name, std::ios::binary) << text << std::flush)) {
      throw std::runtime_error("cannot write " + (folder / name).string());
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: glbeam_meta FOLDER FILE.meta...");
  generate(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
