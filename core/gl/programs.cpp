#include "core/gl/programs.hpp"

#include <algorithm>

#include "core/gl/error.hpp"
#include "core/gl/program_cache.hpp"

namespace glbeam::gl {
namespace {

constexpr std::size_t most_programs = 96;

}  // namespace

Programs::Programs(ProgramFolders folders)
    : folders_(std::move(folders)),
      good_files_(folders_.shaders ? read_shader_files(*folders_.shaders) : embedded_shader_files()),
      seen_files_(good_files_) {}

Program Programs::build(const ShaderText& text, const ShaderVariant& variant) {
  ++builds_;
  const std::string_view label = variant.appended.empty() ? variant.file : variant.appended.back().file;
  return folders_.cache ? compile_through_cache(*folders_.cache, text, label) : Program::compile(text, label);
}

Program& Programs::get(const ShaderVariant& variant) {
  auto found =
      std::find_if(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.variant == variant; });
  if (found == entries_.end()) {
    const ShaderText text(variant, good_files_);
    Entry entry{variant, text.text(), build(text, variant)};
    if (entries_.size() >= most_programs) {
      entries_.erase(std::min_element(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
        return a.last_use < b.last_use;
      }));
    }
    found = entries_.insert(entries_.end(), std::move(entry));
  }
  found->last_use = ++uses_;
  return found->program;
}

bool Programs::reload() {
  if (!folders_.shaders) return false;
  ShaderFiles files = read_shader_files(*folders_.shaders);
  if (files == seen_files_) return false;
  seen_files_ = std::move(files);

  // Only the latest variant of each shader is rebuilt now; the others are when they are next used.
  std::sort(entries_.begin(), entries_.end(),
            [](const Entry& a, const Entry& b) { return a.last_use > b.last_use; });
  std::vector<Entry> rebuilt;
  std::vector<ShaderVariant> outdated;
  try {
    for (const Entry& entry : entries_) {
      const ShaderText text(entry.variant, seen_files_);
      if (text.text() == entry.text) continue;
      outdated.push_back(entry.variant);
      const auto same_shader = [&](const Entry& other) {
        return other.variant.header == entry.variant.header;
      };
      if (std::none_of(rebuilt.begin(), rebuilt.end(), same_shader)) {
        rebuilt.push_back({entry.variant, text.text(), build(text, entry.variant), entry.last_use});
      }
    }
  } catch (const ShaderError& error) {
    reload_error_ = error.what();
    return false;
  }

  std::erase_if(entries_, [&](const Entry& entry) {
    return std::find(outdated.begin(), outdated.end(), entry.variant) != outdated.end();
  });
  std::move(rebuilt.begin(), rebuilt.end(), std::back_inserter(entries_));
  reload_error_.clear();
  return std::exchange(good_files_, seen_files_) != seen_files_;
}

}  // namespace glbeam::gl
