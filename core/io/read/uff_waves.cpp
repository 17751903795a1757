#include "core/io/read/uff_waves.hpp"

#include <cmath>

#include "core/schemes/aperture.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::io {
namespace {

constexpr double uff_line_f_number = 2;
constexpr std::size_t uff_geometry_rows = 7;

enum class UffWavefront : std::size_t { plane, spherical, photoacoustic };

// The windows from boxcar to Tukey span an f-number. Before them is none, and after them scanline.
constexpr std::size_t uff_first_window = 1;
constexpr std::size_t uff_last_window = 7;

Vec3 uff_direction(const NodePtr& owner, const std::string& point) {
  return steering(owner->optional_number(point + "/azimuth").value_or(0),
                  owner->optional_number(point + "/elevation").value_or(0));
}

// Nothing if it is endlessly far.
std::optional<Vec3> uff_point(const NodePtr& owner, const std::string& point) {
  const NodePtr distance = owner->find(point + "/distance");
  if (!distance) return Vec3(0);
  if (std::isinf(distance->numbers("", 1).front())) return std::nullopt;
  return uff_direction(owner, point) * distance->number("");
}

struct UffWave {
  explicit UffWave(NodePtr wave) : node(std::move(wave)) {
    if (node->find("wavefront")) wavefront = static_cast<UffWavefront>(node->whole("wavefront"));
    if (wavefront > UffWavefront::photoacoustic) {
      throw InputError("{} is {}; expected 0, 1 or 2", node->path_to("wavefront"), node->whole("wavefront"));
    }
    // Some converters mark a plane wave only by its endless distance.
    if (wavefront == UffWavefront::spherical) source = uff_point(node, "source");
  }

  // For x and for y.
  [[nodiscard]] glm::dvec2 apodization_pair(const std::string& name, double otherwise) const {
    const NodePtr field = node->find("apodization/" + name);
    if (!field) return glm::dvec2(otherwise);
    const std::vector<double> values = field->numbers_or_one("", 2);
    return {values[0], values[1]};
  }

  [[nodiscard]] bool has_window() const {
    const std::size_t window = node->find("apodization/window") ? node->whole("apodization/window") : 0;
    return window >= uff_first_window && window <= uff_last_window;
  }

  NodePtr node;
  UffWavefront wavefront = UffWavefront::spherical;
  std::optional<Vec3> source;
};

// A wave's own probe, where that is not the one that receives.
std::optional<Probe> other_uff_probe(const NodePtr& wave, const Probe& receiving) {
  if (!wave->find("probe/geometry")) return std::nullopt;
  const Shape shape = wave->require_array("probe/geometry")->shape();
  const std::size_t elements = std::ranges::count(shape, receiving.size()) > 0
                                   ? receiving.size()
                                   : count_of(shape) / uff_geometry_rows;
  Probe own = oriented_probe(position_rows(wave, "probe/geometry", elements), elements);
  const auto same = [](const Element& one, const Element& other) {
    return glm::distance(one.position, other.position) < Aperture::length_tolerance;
  };
  return std::ranges::equal(own, receiving, same) ? std::nullopt : std::optional(std::move(own));
}

// 1 for the elements within `widths` about `middle`, and for the nearest; 0 for the others.
std::vector<double> aperture_about(const Probe& probe, const Vec3& middle, const glm::dvec2& widths) {
  std::vector<double> weights;
  const Element* const nearest = &nearest_element(probe, middle);
  for (const Element& element : probe) {
    const Vec3 offset = element.position - middle;
    const bool within = std::hypot(offset.x, offset.z) <= widths.x / 2 && std::abs(offset.y) <= widths.y / 2;
    weights.push_back(within || &element == nearest ? 1 : 0);
  }
  return weights;
}

// How the sources of a whole sequence lie, which tells where its apertures were.
class UffScan {
 public:
  UffScan(const std::vector<UffWave>& waves, const Probe& probe) {
    std::vector<double> depths;
    std::vector<double> ranges;
    bool focused = true;
    for (const UffWave& wave : waves) {
      if (!wave.source) return;
      const Element& nearest = nearest_element(probe, *wave.source);
      focused =
          focused && glm::dot(*wave.source - nearest.position, nearest.normal) > Aperture::length_tolerance;
      depths.push_back(glm::distance(*wave.source, nearest.position));
      ranges.push_back(glm::length(*wave.source));
    }
    const auto constant = [](const std::vector<double>& values, double tolerance) {
      return std::ranges::max(values) < (1 + tolerance) * std::ranges::min(values);
    };
    sector = waves.size() > 1 && constant(ranges, 1e-5) && !constant(depths, 1e-5);
    lines = focused && constant(depths, 0.01) && !constant(ranges, 0.01);
  }

  bool sector = false;  ///< The sources turn about the origin.
  bool lines = false;   ///< The foci move along the probe at one depth.
};

// The aperture of a window: as wide as its focus is far, over the f-number.
std::vector<double> windowed_aperture(const UffWave& wave, const Probe& probe, bool sector,
                                      Recording& recording) {
  const NodePtr apodization = wave.node->require("apodization");
  std::optional<Vec3> focus = wave.source;
  for (const char* name : {"scan", "focus"}) {
    const NodePtr scan = apodization->find(name);
    if (!scan || !scan->find("x") || !scan->find("y") || !scan->find("z") ||
        count_of(scan->require_array("z")->shape()) != 1)
      continue;
    const Vec3 point(scan->numbers("x", 1)[0], scan->numbers("y", 1)[0], scan->numbers("z", 1)[0]);
    if (point != Vec3(0) && std::isfinite(glm::length(point))) focus = point;
    sector = scan->attribute("class") == "uff.sector_scan";
  }
  if (!focus) return {};
  const bool flat = probe.front().normal == probe.back().normal;
  Vec3 middle = sector && flat ? Vec3(0) : nearest_element(probe, *focus).position;
  if (const Vec3 origin = uff_point(wave.node, "origin").value_or(Vec3(0)); origin != Vec3(0))
    middle = origin;
  for (const char* name : {"apex", "origo", "origin"}) {
    if (apodization->find(name)) middle = uff_point(apodization, name).value_or(middle);
  }
  if (wave.apodization_pair("tilt", 0) != glm::dvec2(0))
    recording.note("the waves' apodization/tilt is not used, so their apertures may lie a little aside");
  const glm::dvec2 widths = glm::distance(*focus, middle) / wave.apodization_pair("f_number", 1);
  return aperture_about(probe, middle,
                        glm::min(glm::max(widths, wave.apodization_pair("minimum_aperture", 0)),
                                 wave.apodization_pair("maximum_aperture", HUGE_VAL)));
}

// Of each element; empty for all alike.
std::vector<double> uff_weights(const UffWave& wave, const Probe& probe, const UffScan& scan,
                                Recording& recording) {
  if (const NodePtr listed = wave.node->find("apodization/apodization_vector"))
    return listed->numbers_or_one("", probe.size());
  if (wave.has_window()) return windowed_aperture(wave, probe, scan.sector, recording);
  if (!scan.lines || !wave.source) return {};
  // Such a scan moves its aperture too. With the whole probe in its place, each beam would add echoes from
  // where it never went. An f-number of 1 without a window is only USTB's default.
  const double stated = wave.apodization_pair("f_number", 1).x;
  const double f_number = stated > 0 && stated != 1 ? stated : uff_line_f_number;
  recording.note(
      "the waves have no apodization_vector or window, so each scan line is taken to be fired at f-number "
      "{:g}",
      f_number);
  const Vec3 middle = nearest_element(probe, *wave.source).position;
  return aperture_about(probe, middle, glm::dvec2(glm::distance(*wave.source, middle) / f_number));
}

Transmit uff_transmit(const UffWave& wave, const Probe& active, Recording& recording) {
  const double speed = recording.acquisition.sound_speed;
  const double time = -wave.node->optional_number("delay").value_or(0);
  if (wave.wavefront == UffWavefront::photoacoustic) return light_pulse(time);
  if (!wave.source) {
    return passing(plane_wave(active, uff_direction(wave.node, "source"), recording.wavelength()), Vec3(0),
                   time, speed);
  }
  const Vec3& source = *wave.source;
  // A source on the face has a z of either sign after rounding, and counts as lying ahead.
  const double sign = source.z < -Aperture::length_tolerance ? -1 : 1;
  if (sign < 0 && source.z >= -1e-3) {
    recording.note(
        "some sources lie less than 1 mm behind the origin, which USTB's versions time differently; "
        "they are taken as diverging, as recent ones do");
  }
  return passing(point_wave(active, source, recording.wavelength()), source,
                 time + sign * glm::length(source) / speed, speed);
}

}  // namespace

std::vector<ListedEvent> uff_events(const std::vector<NodePtr>& waves, const ListedProbe& probe,
                                    Recording& recording) {
  const std::vector<UffWave> sequence(waves.begin(), waves.end());
  const UffScan scan(sequence, probe.elements());
  std::vector<ListedEvent> events;
  for (const UffWave& wave : sequence) {
    if (wave.source && probe.row_column()) {
      throw InputError("{} is spherical, but the probe is row-column; expected plane waves",
                       wave.node->path());
    }
    ListedEvent& event = events.emplace_back();
    if (wave.wavefront == UffWavefront::photoacoustic) {
      event.wave = uff_transmit(wave, {}, recording);
      continue;
    }
    const std::optional<Probe> other = other_uff_probe(wave.node, probe.elements());
    const Probe& sender = other ? *other : probe.elements();
    const std::vector<double> weights = uff_weights(wave, sender, scan, recording);
    event.wave = uff_transmit(wave, active_elements(sender, weights), recording);
    if (!other) {
      event.weights = weights;
    } else if (!weights.empty() && std::ranges::min(weights) < 0) {
      throw InputError("{} has negative weights on a probe of its own; a code needs the probe that receives",
                       wave.node->path());
    }
  }
  return events;
}

}  // namespace glbeam::io
