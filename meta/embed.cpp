// Writes files into a C++ source. See glbeam_embed in CMakeLists.txt.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace fs = std::filesystem;

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::map<std::string, fs::path> files;
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    const std::string name = arguments[i].substr(0, arguments[i].find('='));
    const fs::path path = arguments[i].substr(name.size() + 1);
    if (!fs::is_directory(path)) {
      files[name] = path;
      continue;
    }
    for (const fs::path& file : fs::recursive_directory_iterator(path)) {
      if (file.extension() == ".glsl" || file.extension() == ".comp") {
        files[name + file.lexically_relative(path).generic_string()] = file;
      }
    }
  }

  std::ofstream out(arguments.at(0));
  out << "#include <map>\n#include <string>\n#include <string_view>\nnamespace glbeam {\n"
      << "std::map<std::string, std::string_view> " << arguments.at(1) << "() {\nreturn {\n";
  for (const auto& [name, path] : files) {
    std::ifstream in(path, std::ios::binary);
    if (!in) {
      std::fprintf(stderr, "cannot read %s\n", path.string().c_str());
      return 1;
    }
    out << "{\"" << name << "\", {\"" << std::oct;
    for (char byte = 0; in.get(byte);) out << '\\' << int{static_cast<unsigned char>(byte)};
    out << "\", " << std::dec << fs::file_size(path) << "}},\n";
  }
  out << "};\n}\n}\n";
  return out.flush() ? 0 : 1;
}
