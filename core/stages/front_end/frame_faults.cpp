#include "core/stages/front_end/frame_faults.hpp"

#include <fmt/core.h>

namespace glbeam {
namespace {

constexpr unsigned image_faults = fault_bit(Fault::blank) | fault_bit(Fault::faint);

struct FaultText {
  unsigned all_of = 0;
  unsigned none_of = 0;  ///< Those that explain it better.
  std::string_view text;
};

constexpr auto fault_texts = std::to_array<FaultText>({
    {fault_bit(Fault::non_finite), 0, "some samples are NaN or infinite, and were taken as 0"},
    {fault_bit(Fault::swamped), 0,
     "a few samples stand 60 dB or more above all others, as a time stamp or a header does, and swamp the "
     "image "
     "near them"},
    {fault_bit(Fault::swamped) | fault_bit(Fault::faint), 0,
     "at fast precision the rest of the image is lost too; use full precision"},
    {fault_bit(Fault::blank), fault_bit(Fault::swamped),
     "the image is zero everywhere: the samples hold no echo, or the region lies outside what was recorded "
     "or what "
     "the elements face"},
    {fault_bit(Fault::faint), fault_bit(Fault::swamped) | fault_bit(Fault::blank),
     "the largest sample is so far above this image that fast precision blurs it; use full precision"},
});

// Such as "frames 2, 5-9 and 40 more".
std::string frames_text(const std::vector<std::size_t>& frames) {
  constexpr int most_runs = 10;
  std::string text = frames.size() == 1 ? "frame " : "frames ";
  std::size_t first = 0;
  for (int run = 0; run < most_runs && first < frames.size(); ++run) {
    std::size_t last = first;
    while (last + 1 < frames.size() && frames[last + 1] == frames[last] + 1) ++last;
    text += fmt::format("{}{}", run == 0 ? "" : ", ", frames[first]);
    if (last > first) text += fmt::format("-{}", frames[last]);
    first = last + 1;
  }
  return first < frames.size() ? fmt::format("{} and {} more", text, frames.size() - first) : text;
}

}  // namespace

void FrameFaults::add(const FrameCheck& check) {
  unsigned& faults = faults_.try_emplace(check.frame, check.faults).first->second;
  faults = (faults & check.faults & image_faults) | ((faults | check.faults) & ~image_faults);
}

std::vector<std::string> FrameFaults::warnings() const {
  std::vector<std::string> lines;
  for (const FaultText& kind : fault_texts) {
    std::vector<std::size_t> frames;
    for (const auto& [frame, faults] : faults_) {
      if ((faults & (kind.all_of | kind.none_of)) == kind.all_of) frames.push_back(frame);
    }
    if (!frames.empty()) lines.push_back(fmt::format("{}: {}", frames_text(frames), kind.text));
  }
  return lines;
}

}  // namespace glbeam
