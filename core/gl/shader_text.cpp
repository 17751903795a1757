#include "core/gl/shader_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sstream>

#include "core/gl/error.hpp"

namespace glbeam {

std::map<std::string, std::string_view> embedded_shaders();

namespace gl {

ShaderFiles embedded_shader_files() {
  ShaderFiles files;
  for (const auto& [name, contents] : embedded_shaders()) files[name] = contents;
  return files;
}

ShaderFiles read_shader_files(const std::filesystem::path& folder) {
  ShaderFiles files = embedded_shader_files();
  // An editor may be renaming files at this moment; the next look sees the outcome.
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    if (path.extension() != ".glsl" && path.extension() != ".comp") continue;
    std::ostringstream contents;
    if (contents << std::ifstream(path, std::ios::binary).rdbuf()) {
      files[path.lexically_relative(folder).generic_string()] = contents.str();
    }
  }
  return files;
}

std::vector<std::string> unused_shader_hints(const std::filesystem::path& folder) {
  const ShaderFiles known = embedded_shader_files();
  const ShaderFiles files = read_shader_files(folder);
  std::vector<std::string> hints;
  for (const auto& file : files) {
    const std::string& name = file.first;
    const auto includes_it = [&](const auto& other) {
      return other.second.find("#include \"" + name + '"') != std::string::npos;
    };
    if (known.contains(name) || std::ranges::any_of(files, includes_it)) continue;
    const auto namesake = std::ranges::find_if(known, [&](const auto& other) {
      return std::filesystem::path(other.first).filename() == std::filesystem::path(name).filename();
    });
    hints.push_back(fmt::format(
        "{} is none of glbeam's shaders, and is not used; {}", (folder / name).string(),
        namesake != known.end() ? "to replace that one, it must lie at " + namesake->first
                                : "to add a stage of your own, write a .meta file and give it with --stage"));
  }
  return hints;
}

ShaderText::ShaderText(const ShaderVariant& variant, const ShaderFiles& files) {
  std::string preamble = "#version 450 core\n";
  for (const ShaderVariant::Baked& baked : variant.baked)
    preamble += fmt::format("#define {} {}\n", baked.name, baked.value);
  preamble += fmt::format("#include \"generated/{}\"\n#include \"{}\"\n", variant.header, variant.file);
  append("baked values", preamble, files);
  for (const ShaderVariant::Code& code : variant.appended) {
    std::istringstream lines(code.text);
    int number = code.line;
    for (std::string line; std::getline(lines, line);) {
      text_ += line + '\n';
      origins_.push_back({code.file, number++});
    }
  }
}

void ShaderText::append(const std::string& file, std::string_view contents, const ShaderFiles& files) {
  std::istringstream lines{std::string(contents)};
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const std::size_t start = std::min(line.find_first_not_of(" \t"), line.size());
    if (!std::string_view(line).substr(start).starts_with("#include")) {
      text_ += line + '\n';
      origins_.push_back({file, number});
      continue;
    }
    const std::size_t open = line.find('"') + 1;
    const std::string name = line.substr(open, line.find('"', open) - open);
    if (!files.contains(name))
      throw ShaderError(fmt::format("{}:{}: cannot include '{}'", file, number, name));
    if (std::find(included_.begin(), included_.end(), name) != included_.end()) continue;
    included_.push_back(name);
    append(name, files.at(name), files);
  }
}

std::string ShaderText::locate(const std::string& log) const {
  std::istringstream lines(log);
  std::string located;
  for (std::string line; std::getline(lines, line);) {
    // Mesa's warnings come first, and would push the error out of sight.
    if (line.empty() || line.find(": warning") != std::string::npos) continue;
    // NVIDIA gives no line for an error at the end of the text.
    if (line.starts_with("(0) ")) line = fmt::format("0({}{}", origins_.size(), line.substr(2));
    // Mesa; NVIDIA; AMD and Intel on Windows.
    for (const char* form : {"0:%zu(%*d)%n", "0(%zu) %n", "%*[A-Z]: 0:%zu%n"}) {
      std::size_t number = 0;
      int length = 0;
      // NOLINTNEXTLINE(cert-err34-c): the number is checked against the map.
      if (std::sscanf(line.c_str(), form, &number, &length) != 1 || length == 0 || number == 0) continue;
      const Origin& origin = origins_[std::min(number, origins_.size()) - 1];
      line = fmt::format("{}:{}{}", origin.file, origin.line, line.substr(length));
      break;
    }
    located += (located.empty() ? "" : "\n") + line;
  }
  return located;
}

}  // namespace gl
}  // namespace glbeam
