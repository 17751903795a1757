#include "core/io/write/movie.hpp"

#include <cerrno>
#include <string>
#include <system_error>
#include <vector>

#include "core/io/write/formats.hpp"
#include "core/model/error.hpp"
#include "core/os/helper_process.hpp"

namespace glbeam::io {
namespace {

bool is_gif(const PendingFile& file) { return lower_extension(file.target()) == ".gif"; }

std::vector<std::string> encoder_options(const PendingFile& file) {
  // A palette for each picture, since one for all would keep them all in memory.
  if (is_gif(file)) {
    return {"-vf",
            "split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];[b][p]paletteuse=new=1:"
            "dither=none",
            "-f", "gif"};
  }
  // What slides and browsers play: 4:2:0, whose sides must be even.
  const std::string pad = "pad=ceil(iw/2)*2:ceil(ih/2)*2";
  return {"-vf",
          pad + ",scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p",
          "-c:v",
          "libx264",
          "-crf",
          "16",
          "-colorspace",
          "bt709",
          "-color_primaries",
          "bt709",
          "-color_trc",
          "iec61966-2-1",
          "-movflags",
          "+faststart",
          "-f",
          "mp4"};
}

/// False if `goes_on` said no.
bool run_ffmpeg(const PendingFile& file, const std::vector<std::string>& arguments,
                const std::function<bool()>& goes_on) {
  std::vector<const char*> words{"ffmpeg", "-nostdin", "-loglevel", "error"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  HelperProcess ffmpeg;
  if (!ffmpeg.start(words.data())) {
    throw InputError(
        "cannot write {}: a movie needs ffmpeg, which cannot be started ({}); install it in PATH, or write "
        "numbered pictures with frames and a .png name",
        file.target().string(), std::generic_category().message(errno));
  }
  for (; ffmpeg.runs(); sleep_ms(10)) {
    if (!goes_on()) return false;
  }
  if (ffmpeg.has_failed()) {
    const std::string_view said = ffmpeg.said();
    throw InputError("cannot write {}: ffmpeg failed: {}", file.target().string(),
                     said.empty() ? "it gave no reason" : said.substr(0, said.find_last_not_of("\r\n") + 1));
  }
  return true;
}

}  // namespace

MovieWriter::MovieWriter(PendingFile& file, double rate)
    : file_(file), rate_(rate), pictures_(std::filesystem::path(file.temporary()) += ".pictures") {
  // Its times are in hundredths of a second, and viewers slow down what asks for less than two.
  if (is_gif(file) && rate > 50)
    throw InputError("cannot write {}: a GIF's movie_rate is at most 50; write .mp4", file.target().string());
  run_ffmpeg(file, {"-version"}, [] { return true; });
}

bool MovieWriter::finish(const std::function<bool()>& goes_on) {
  pictures_.close();
  file_.close();
  // With the prefix, no name is taken for a protocol or an option.
  std::vector<std::string> arguments{"-xerror",
                                     "-f",
                                     "png_pipe",
                                     "-framerate",
                                     fmt::format("{:.6f}", rate_),
                                     "-i",
                                     "file:" + pictures_.temporary().string()};
  for (std::string& option : encoder_options(file_)) arguments.push_back(std::move(option));
  arguments.insert(arguments.end(), {"-y", "file:" + file_.temporary().string()});
  return run_ffmpeg(file_, arguments, goes_on);
}

}  // namespace glbeam::io
