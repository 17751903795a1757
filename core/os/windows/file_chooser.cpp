#include "core/os/file_chooser.hpp"

#include <shobjidl.h>
#include <windows.h>
#include <wrl/client.h>

#include <atomic>
#include <system_error>

namespace glbeam::os {

namespace {

using Microsoft::WRL::ComPtr;

void require_dialog(HRESULT result) {
  if (FAILED(result)) throw std::system_error(result, std::system_category(), "cannot show a file dialog");
}

std::filesystem::path path_of(const ComPtr<IShellItem>& item) {
  wchar_t* name = nullptr;
  require_dialog(item->GetDisplayName(SIGDN_FILESYSPATH, &name));
  const std::unique_ptr<wchar_t, void (*)(void*)> owner(name, CoTaskMemFree);
  return name;
}

ComPtr<IFileDialog> dialog_for(const FileQuestion& question) {
  const bool saves = question.kind == FileQuestion::Kind::save;
  ComPtr<IFileDialog> dialog;
  require_dialog(CoCreateInstance(saves ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, nullptr,
                                  CLSCTX_INPROC_SERVER, IID_PPV_ARGS(dialog.GetAddressOf())));
  FILEOPENDIALOGOPTIONS options = 0;
  dialog->GetOptions(&options);
  if (question.kind == FileQuestion::Kind::open_several) options |= FOS_ALLOWMULTISELECT;
  dialog->SetOptions(options | FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR);
  dialog->SetTitle(std::filesystem::path(question.title).c_str());
  dialog->SetFileName(question.start_at.filename().c_str());
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::absolute(question.start_at, ignored).parent_path();
  if (ComPtr<IShellItem> item;
      SUCCEEDED(SHCreateItemFromParsingName(folder.c_str(), nullptr, IID_PPV_ARGS(item.GetAddressOf())))) {
    dialog->SetFolder(item.Get());
  }
  return dialog;
}

std::vector<std::filesystem::path> ask_for_files(const FileQuestion& question) {
  const ComPtr<IFileDialog> dialog = dialog_for(question);
  // Without an owner, so that the window goes on taking input.
  if (FAILED(dialog->Show(nullptr))) return {};
  if (question.kind != FileQuestion::Kind::open_several) {
    ComPtr<IShellItem> item;
    require_dialog(dialog->GetResult(item.GetAddressOf()));
    return {path_of(item)};
  }
  ComPtr<IFileOpenDialog> opener;
  require_dialog(dialog->QueryInterface(IID_PPV_ARGS(opener.GetAddressOf())));
  ComPtr<IShellItemArray> items;
  require_dialog(opener->GetResults(items.GetAddressOf()));
  DWORD count = 0;
  items->GetCount(&count);
  std::vector<std::filesystem::path> paths;
  for (DWORD index = 0; index < count; ++index) {
    ComPtr<IShellItem> item;
    require_dialog(items->GetItemAt(index, item.GetAddressOf()));
    paths.push_back(path_of(item));
  }
  return paths;
}

}  // namespace

struct FileChooser::State {
  FileQuestion question;
  std::atomic<DWORD> thread = 0;
  std::atomic<bool> answered = false;
};

FileChooser::FileChooser(FileQuestion question) : state_(new State{std::move(question)}) {}

FileChooser::~FileChooser() = default;

std::vector<std::filesystem::path> FileChooser::answer() {
  state_->thread = GetCurrentThreadId();
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
  const std::unique_ptr<State, void (*)(State*)> finish(state_.get(), [](State* state) {
    CoUninitialize();
    state->answered = true;
  });
  return ask_for_files(state_->question);
}

void FileChooser::cancel() {
  const auto dismiss = [](HWND window, LPARAM) -> BOOL {
    if (IsWindowVisible(window)) PostMessageW(window, WM_CLOSE, 0, 0);
    return TRUE;
  };
  // The dialog may be still to come, or have a question of its own open.
  for (; !state_->answered; Sleep(20)) {
    if (state_->thread != 0) EnumThreadWindows(state_->thread, dismiss, 0);
  }
}

}  // namespace glbeam::os
