// glbeam-relay FOLDER HELD: calls glbeam.h for a glbeam.Viewer that has no MEX file; see Relay.m.
//
// Request N is the file N.words, with a command and its texts, each ended by a NUL; a push has N.frames too.
// N.ready says that they are whole. N.reply then gets the status as one byte, and any cause.
// HELD is a path that cannot be removed while MATLAB runs, and is gone or free afterwards.
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "bindings/link/glbeam.h"

namespace {

namespace fs = std::filesystem;

constexpr int start_ms = 30000;
constexpr int call_ms = 1000;

class Relay {
 public:
  explicit Relay(fs::path folder) : folder_(std::move(folder)) {}

  void serve(const fs::path& held) {
    for (int number = 1; await(number, held); ++number) {
      const glbeam_status status = call(number);
      std::ofstream(file(number, ".partial"), std::ios::binary)
          << static_cast<char>(status) << glbeam_error(link_.get());
      fs::rename(file(number, ".partial"), file(number, ".reply"));
      std::error_code ignored;
      for (const char* kind : {".words", ".frames", ".ready"}) fs::remove(file(number, kind), ignored);
      fs::remove(file(number - 1, ".reply"), ignored);
    }
  }

 private:
  [[nodiscard]] fs::path file(int number, const char* kind) const {
    return folder_ / (std::to_string(number) + kind);
  }

  /// False once the viewer or MATLAB is gone.
  [[nodiscard]] bool await(int number, const fs::path& held) const {
    std::error_code ignored;
    while (!fs::exists(file(number, ".ready"), ignored)) {
      if (!fs::exists(folder_, ignored)) return false;
      // MATLAB takes hold of it only after starting this program, which would inherit the hold.
      if (number > 1 && (fs::remove(held, ignored) || !fs::exists(held, ignored))) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
  }

  glbeam_status call(int number) {
    std::vector<std::string> words;
    std::ifstream listed(file(number, ".words"), std::ios::binary);
    for (std::string word; std::getline(listed, word, '\0');) words.push_back(word);
    const auto text = [&](std::size_t index) { return words.at(index).c_str(); };
    if (words.at(0) == "start") {
      std::vector<const char*> options;
      for (std::size_t index = 2; index < words.size(); ++index) options.push_back(text(index));
      options.push_back(nullptr);
      glbeam_link* started = nullptr;
      const glbeam_status status = glbeam_start(text(1), options.data(), start_ms, &started);
      link_.reset(started);
      glbeam_set_timeout(started, call_ms);
      return status;
    }
    if (words[0] == "set") return glbeam_set(link_.get(), text(1), text(2));
    if (words[0] == "describe") return glbeam_describe(link_.get(), text(1), text(2), text(3));
    if (words[0] != "push") throw std::runtime_error("there is no command " + words[0]);
    frames_.resize(fs::file_size(file(number, ".frames")));
    std::ifstream frames(file(number, ".frames"), std::ios::binary);
    if (!frames.read(frames_.data(), std::ssize(frames_))) throw std::runtime_error("cannot read the frames");
    return glbeam_push(link_.get(), frames_.data(), frames_.size());
  }

  fs::path folder_;
  std::unique_ptr<glbeam_link, void (*)(glbeam_link*)> link_{nullptr, glbeam_close};
  std::vector<char> frames_;
};

fs::path utf8_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("glbeam.Viewer starts this program from MATLAB or Octave");
  Relay(utf8_path(argv[1])).serve(utf8_path(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "glbeam-relay: %s\n", error.what());
  return 1;
}
