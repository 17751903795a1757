#include "core/io/read/gaps.hpp"

#include <fmt/format.h>

#include "core/io/read/frames.hpp"
#include "core/io/read/series.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t most_gap_frames = 20000;
constexpr std::size_t most_gap_causes = 5;
constexpr std::size_t most_listed_gaps = 12;

// Such as "frames 2, 5 to 9".
std::string gap_frames_text(const std::vector<FrameGaps::Run>& runs) {
  std::string text = runs.size() == 1 && runs.front().end - runs.front().first == 1 ? "frame" : "frames";
  for (std::size_t index = 0; index < std::min(runs.size(), most_listed_gaps); ++index) {
    const FrameGaps::Run& run = runs[index];
    text += fmt::format("{} {}", index == 0 ? "" : ",", run.first);
    if (run.end - run.first > 1) text += fmt::format(" to {}", run.end - 1);
  }
  if (runs.size() > most_listed_gaps) text += fmt::format(" and more, up to {}", runs.back().end - 1);
  return text;
}

}  // namespace

std::vector<std::string> FrameGaps::warnings() const {
  std::vector<std::string> lines;
  for (std::vector<Run> rest = runs; !rest.empty();) {
    const bool summary = lines.size() == most_gap_causes;
    const std::string cause = rest.front().cause;
    const auto same = [&](const Run& run) { return summary || run.cause == cause; };
    std::vector<Run> alike;
    std::ranges::copy_if(rest, std::back_inserter(alike), same);
    std::erase_if(rest, same);
    lines.push_back(printable(fmt::format("{} lacks samples of {}{}", array_name, gap_frames_text(alike),
                                          summary ? " too" : ": they " + cause)));
  }
  if (more) lines.back() += "; later frames were not checked";
  return lines;
}

FrameGaps find_gaps(const Samples& samples) {
  FrameGaps gaps{samples.name()};
  Array& array = *samples.array();
  if (array.gap(samples.box()).empty()) return gaps;
  const auto axis = samples.axis(Role::frame);
  Box box = samples.box();
  std::size_t found = 0;
  for (std::size_t frame = 0; frame < samples.length(Role::frame); ++frame) {
    if (found == most_gap_frames) {
      gaps.more = true;
      break;
    }
    if (axis) {
      box.first[*axis] = samples.box().first[*axis] + frame;
      box.count[*axis] = 1;
    }
    std::string cause = array.gap(box);
    if (cause.empty()) continue;
    ++found;
    if (gaps.runs.empty() || gaps.runs.back().end != frame || gaps.runs.back().cause != cause)
      gaps.runs.push_back({frame, frame, std::move(cause)});
    ++gaps.runs.back().end;
  }
  return gaps;
}

}  // namespace glbeam::io
