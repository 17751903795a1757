#pragma once

#include <gmock/gmock.h>

#include "core/io/bp/reader.hpp"
#include "core/io/bp/writer.hpp"
#include "core/model/error.hpp"
#include "core/model/recipe.hpp"
#include "core/schemes/resolve.hpp"
#include "tests/io/bp/drafts.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {

using testing::HasSubstr;

inline std::vector<std::byte> frame_of(Source& source, std::size_t index) {
  std::vector<std::byte> frame(source.acquisition().raw.frame_bytes());
  source.read(index, frame);
  return frame;
}

class BpFiles : public testing::Test {
 protected:
  std::unique_ptr<Source> open(const Draft& draft, int acquisition = 0) {
    write_file(path, draft.bytes);
    return io::open_bp(path, {.source = {.acquisition = acquisition}});
  }

  Draft written(const RowColumn& description, Source& source) {
    io::PendingFile file(folder / "written.bp");
    io::write_bp(file, description, source, 0, source.frame_count());
    file.commit();
    return {read_file(folder / "written.bp")};
  }

  // The message of the InputError from opening the file and reading all of it.
  std::string refusal(const Draft& draft, int acquisition = 0) {
    try {
      const auto source = open(draft, acquisition);
      resolve(source->acquisition(), {});
      for (std::size_t index = 0; index < source->frame_count(); ++index) frame_of(*source, index);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  void expect_refusal(const Draft& draft, const std::string& cause, int acquisition = 0) {
    const std::string message = refusal(draft, acquisition);
    EXPECT_NE(message.find(cause), std::string::npos) << "'" << message << "' lacks '" << cause << "'";
  }

  // Its notes and warnings, a line each.
  std::string remarks(const Draft& draft) {
    const auto source = open(draft);
    std::string text;
    for (const std::string& note : source->acquisition().notes) text += "note: " + note + "\n";
    for (const std::string& warning : source->acquisition().warnings) text += "warning: " + warning + "\n";
    return text;
  }

  static int value_of(Source& source, std::size_t index) {
    return static_cast<int>(load_sample(source.acquisition().raw, frame_of(source, index), 399).real());
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "scan.bp";
};

}  // namespace glbeam::test
