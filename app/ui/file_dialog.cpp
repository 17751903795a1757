#include "app/ui/file_dialog.hpp"

#include <utility>

#include "app/ui/desktop.hpp"

namespace glbeam::ui {

FileDialog::~FileDialog() {
  if (chooser_) chooser_->cancel();
}

void FileDialog::open(const std::string& title, const std::filesystem::path& start_at, bool several,
                      Chosen chosen) {
  using Kind = os::FileQuestion::Kind;
  start({several ? Kind::open_several : Kind::open, title, start_at}, std::move(chosen));
}

void FileDialog::save(const std::string& title, const std::filesystem::path& suggestion, Chosen chosen) {
  start({os::FileQuestion::Kind::save, title, suggestion}, std::move(chosen));
}

void FileDialog::start(os::FileQuestion question, Chosen chosen) {
  if (chooser_) return;
  chooser_.emplace(std::move(question));
  chosen_ = std::move(chosen);
  std::packaged_task<Paths()> ask([&chooser = *chooser_] { return chooser.answer(); });
  answer_ = ask.get_future();
  reader_ = std::async(std::launch::async, [ask = std::move(ask)]() mutable {
    ask();
    Desktop::wake();
  });
}

void FileDialog::poll() {
  if (!chooser_ || answer_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  chooser_.reset();
  if (const Paths paths = answer_.get(); !paths.empty()) chosen_(paths);
}

}  // namespace glbeam::ui
