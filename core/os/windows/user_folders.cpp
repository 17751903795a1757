#include "core/os/user_folders.hpp"

#include <cstdlib>

namespace glbeam::os {

namespace {

std::optional<std::filesystem::path> app_data_folder(const wchar_t* variable) {
  const wchar_t* folder = _wgetenv(variable);
  if (folder == nullptr || *folder == L'\0') return std::nullopt;
  return std::filesystem::path(folder) / "glbeam";
}

}  // namespace

std::optional<std::filesystem::path> cache_folder() { return app_data_folder(L"LOCALAPPDATA"); }
std::optional<std::filesystem::path> config_folder() { return app_data_folder(L"APPDATA"); }

std::vector<std::filesystem::path> font_folders() {
  std::vector<std::filesystem::path> folders;
  if (const auto own = cache_folder()) folders.push_back(own->parent_path() / "Microsoft/Windows/Fonts");
  if (const wchar_t* windows = _wgetenv(L"WINDIR"))
    folders.push_back(std::filesystem::path(windows) / "Fonts");
  return folders;
}

}  // namespace glbeam::os
