#include <list>

#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/io/write/formats.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam::app {

ExitCode run_simulate(const Options& options) {
  std::list<io::PendingFile> files;
  for (const auto& output : options.outputs) {
    io::channel_format_of(output);
    files.emplace_back(output);
  }

  const auto source = open_source(options.source, options.settings);
  const FrameSelection frames = select_frames(options.settings, source->frame_count());
  const io::ChannelData data{
      *source, simulate::demo_row_column(options.source.demo_name(), options.settings.beamform.transmits),
      frames.first_frame, options.settings.source.frames ? frames.frame_count : 1};
  for (io::PendingFile& file : files) {
    io::channel_format_of(file.target()).write(file, data);
    file.close();
  }
  for (io::PendingFile& file : files) file.commit();
  if (!source->acquisition().medium.empty()) {
    say(fmt::format(
        "the file holds no medium; `glbeam info --demo {} --save-settings FILE` writes one for --medium",
        options.source.demo_name()));
  }
  return exit_success;
}

}  // namespace glbeam::app
