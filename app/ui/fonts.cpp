#include "app/ui/fonts.hpp"

#include <algorithm>
#include <deque>
#include <fstream>
#include <set>
#include <sstream>
#include <utility>

#include "core/model/characters.hpp"
#include "core/os/user_folders.hpp"
#include "core/render/font.hpp"

namespace glbeam::ui {
namespace {

struct FontSource {
  std::string file;             ///< Empty for the built-in font.
  std::vector<ImWchar> ranges;  ///< Pairs of first and last, and then 0.

  [[nodiscard]] std::string_view bytes() const { return file.empty() ? render::font_bytes() : file; }
};

struct Glyphs {
  /// Moves the wanted characters that it has into its ranges, and keeps it if there are any.
  void take_from(FontSource font) {
    for (const char32_t character : std::set(wanted)) {
      if (!render::font_has(font.bytes(), character)) continue;
      font.ranges.insert(font.ranges.end(), 2, static_cast<ImWchar>(character));
      wanted.erase(character);
    }
    if (font.ranges.empty()) return;
    font.ranges.push_back(0);
    fonts.push_back(std::move(font));
  }

  // The atlas points into these. Latin, Greek, Cyrillic, punctuation, arrows, mathematics and shapes are
  // there from the start.
  std::deque<FontSource> fonts{
      {"", {0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2030, 0x2190, 0x21BB, 0x2212, 0x2265, 0x25A0, 0x25CF, 0}}};
  std::set<char32_t> seen;
  std::set<char32_t> wanted;
};

Glyphs& glyphs() {
  static Glyphs all;
  return all;
}

std::vector<std::filesystem::path> installed_fonts() {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& folder : os::font_folders()) {
    std::error_code ended;
    for (std::filesystem::recursive_directory_iterator entry(
             folder, std::filesystem::directory_options::skip_permission_denied, ended);
         !ended && entry != end(entry); entry.increment(ended)) {
      const std::filesystem::path kind = entry->path().extension();
      if (kind == ".ttf" || kind == ".ttc" || kind == ".otf") files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void want_glyphs(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
  for (const char32_t character : characters_of(text).value_or(U"")) {
    if (character < 0x80 || character > IM_UNICODE_CODEPOINT_MAX || !glyphs().seen.insert(character).second)
      continue;
    // An odd number of bounds lies under a character that is within a range.
    const std::vector<ImWchar>& bounds = glyphs().fonts.front().ranges;
    const auto under =
        std::count_if(bounds.begin(), bounds.end() - 1, [&](ImWchar at) { return at < character; });
    if (under % 2 == 0) glyphs().wanted.insert(character);
  }
}

bool find_wanted_glyphs() {
  Glyphs& all = glyphs();
  if (all.wanted.empty()) return false;
  const std::size_t before = all.fonts.size();
  all.take_from({});
  for (const std::filesystem::path& file :
       all.wanted.empty() ? std::vector<std::filesystem::path>() : installed_fonts()) {
    if (all.wanted.empty()) break;
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    all.take_from({std::move(bytes).str()});
  }
  all.wanted.clear();
  return all.fonts.size() > before;
}

std::vector<ImFontConfig> font_sources() {
  std::vector<ImFontConfig> configs;
  for (const FontSource& font : glyphs().fonts) {
    ImFontConfig& config = configs.emplace_back();
    config.FontData = const_cast<char*>(font.bytes().data());  // Only read, since it is not the atlas's own.
    config.FontDataSize = static_cast<int>(font.bytes().size());
    config.FontDataOwnedByAtlas = false;
    config.GlyphRanges = font.ranges.data();
    config.OversampleH = 2;
    config.MergeMode = configs.size() > 1;
  }
  return configs;
}

}  // namespace glbeam::ui
