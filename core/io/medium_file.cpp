#include "core/io/medium_file.hpp"

#include "core/io/description/parts.hpp"
#include "core/io/read/series.hpp"
#include "core/io/write/pending_file.hpp"

namespace glbeam::io {
namespace {

Medium inline_medium(std::string_view text, const std::filesystem::path& folder) try {
  Section top = Section::parse(fmt::format("medium = {}", text), folder, {"medium"});
  return described_medium(top);
} catch (const InputError& error) {
  constexpr std::string_view line = "line 1: ";  // Of no file.
  const std::string_view message = error.what();
  throw InputError("{}", message.substr(message.starts_with(line) ? line.size() : 0));
}

}  // namespace

Medium read_medium(const std::filesystem::path& file, bool has_others) {
  return naming(file, [&] {
    const BytesPtr bytes = file_bytes(file);
    protect_input(file);
    Section top = Section::parse(bytes->peek(0, bytes->size()), file.parent_path(), {});
    if (!top.has("medium")) throw InputError("there is no [[medium.layer]] or [medium.map] table");
    Medium medium = described_medium(top);
    if (!has_others && !top.has("version")) top.check_all_used();
    return medium;
  });
}

void set_any_setting(Settings& settings, std::string_view name, std::string_view text, Units units,
                     const std::filesystem::path& folder) {
  if ((name != "medium" && name != "--medium") || text == automatic_text || text == "none")
    return set_setting(settings, name, text, units);
  if (text.starts_with('{')) {
    settings.beamform.medium = inline_medium(text, folder);
  } else {
    settings.beamform.medium = read_medium(folder / std::u8string(text.begin(), text.end()));
  }
}

}  // namespace glbeam::io
