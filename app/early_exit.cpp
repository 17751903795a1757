#include "app/early_exit.hpp"

#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/io/container/reading_file.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/os/driver_cache.hpp"
#include "core/os/signals.hpp"
#include "core/os/terminal.hpp"

namespace glbeam::app {
namespace {

const char* driver_cache;

std::optional<int> explain(const os::Crash& crash) {
  io::abandon_pending_files();
  const char* start = os::standard_error_is_terminal() ? "\r\x1b[Kglbeam: " : "glbeam: ";
  if (const char* file = io::ReadingFile::hdf5_name()) {
    os::write_unbuffered(
        {start, file, ": the HDF5 library crashed on this file, which is probably damaged\n"});
    return exit_bad_input;
  }
  if (crash.in_mapped_file && os::disk_is_full(driver_cache)) {
    os::write_unbuffered(
        {start, driver_cache,
         ": the graphics driver crashed, as the disk of its cache is full; make room, or run again\n"});
    return exit_failure;
  }
  os::write_unbuffered({start, "crashed: ", crash.description, "\n"});
  return std::nullopt;
}

}  // namespace

void explain_crashes() {
  static const auto* const folder = new std::string(one_line(os::driver_cache_folder()));  // Outlasts main.
  driver_cache = folder->c_str();
  os::on_crash(explain);
}

void remove_outputs_on_interrupt() {
  os::on_interrupt([] {
    io::abandon_pending_files();
    say("interrupted");
  });
}

}  // namespace glbeam::app
