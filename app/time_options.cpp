#include "app/time_options.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "core/settings/value_text.hpp"

namespace glbeam::app {
namespace {

std::vector<double> lengths_in(const std::optional<std::string>& text, std::string_view name,
                               std::initializer_list<std::size_t> counts, std::string_view syntax,
                               std::string_view user) {
  if (!text) throw InputError("{} needs {} {}", user, name, syntax);
  const std::optional<std::vector<double>> numbers = parse_reals(*text, -3);
  if (!numbers || std::ranges::count(counts, numbers->size()) == 0)
    throw InputError("{} must be {} in mm, not '{}'", name, syntax, *text);
  return *numbers;
}

Region region_in(const std::optional<std::string>& text, std::string_view user) {
  const Region region = Region::of(lengths_in(text, "--region", {4, 6}, "X,Y,Z,R or X,Y,Z,DX,DY,DZ", user));
  if (!(region.has_size() && region.radius < 10))
    throw InputError("the {} of --region must be above 0 and under 10 m",
                     region.half_widths ? "half-widths" : "radius");
  return region;
}

}  // namespace

std::vector<std::pair<TimeRequest, TimeOptions::Files>> TimeOptions::requests() const {
  if (region && spectrum.empty() && time_course.empty())
    throw InputError("--region goes with --spectrum or --time-course");
  if (line && m_mode.empty()) throw InputError("--line goes with --m-mode");
  if ((angle || frames) && spectrum.empty())
    throw InputError("--spectrum-{} goes with --spectrum", angle ? "angle" : "frames");

  std::vector<std::pair<TimeRequest, Files>> all;
  if (!time_course.empty())
    all.emplace_back(TimeCourseRequest{region_in(region, "--time-course")}, time_course);
  if (!m_mode.empty()) {
    const std::vector<double> ends = lengths_in(line, "--line", {6}, "X,Y,Z,X,Y,Z", "--m-mode");
    all.emplace_back(MModeRequest{{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}}, m_mode);
  }
  if (!spectrum.empty()) {
    const std::optional<double> degrees = parse_real(angle.value_or("0"), 0);
    const std::optional<int> length = frames ? parse_integer(*frames) : SpectrumRequest().frames;
    if (!degrees)
      throw InputError("--spectrum-angle must be a number of degrees, not '{}'", angle.value_or(""));
    if (!length) throw InputError("--spectrum-frames must be a whole number, not '{}'", frames.value_or(""));
    all.emplace_back(SpectrumRequest{region_in(region, "--spectrum"), glm::radians(*degrees), *length},
                     spectrum);
  }
  return all;
}

}  // namespace glbeam::app
