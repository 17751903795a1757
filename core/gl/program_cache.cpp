#include "core/gl/program_cache.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

namespace glbeam::gl {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_cached_programs = 512;
constexpr std::size_t digest_length = 16;

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

void drop_oldest(const fs::path& folder) {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".program")
      files.emplace_back(entry->last_write_time(error), entry->path());
  }
  if (files.size() > most_cached_programs)
    fs::remove(std::min_element(files.begin(), files.end())->second, error);
}

void store(const fs::path& file, const std::string& binary) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  const fs::path partial = fmt::format("{}.{}", file.string(), std::random_device()());
  if (std::ofstream(partial, std::ios::binary) << digest(binary) << binary << std::flush)
    fs::rename(partial, file, error);
  fs::remove(partial, error);
  drop_oldest(file.parent_path());
}

}  // namespace

Program compile_through_cache(const fs::path& folder, const ShaderText& text, std::string_view label) {
  const std::string key = fmt::format("{}\n{}\n{}", reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
                                      reinterpret_cast<const char*>(glGetString(GL_VERSION)), text.text());
  const fs::path file = folder / (digest(key) + ".program");

  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string stored = contents.str();
  // Drivers trust the bytes that they are given, so the file leads with their digest.
  const std::string_view binary = std::string_view(stored).substr(std::min(digest_length, stored.size()));
  if (stored.starts_with(digest(binary))) {
    if (auto program = Program::from_binary(binary, label)) return std::move(*program);
  }

  Program program = Program::compile(text, label);
  if (const std::string fresh = program.binary(); !fresh.empty()) store(file, fresh);
  return program;
}

}  // namespace glbeam::gl
