// Demos of ordinary probes. Like a scanner's files, they give the beamformer only each element's delay.
#include <algorithm>
#include <functional>

#include "core/schemes/filter_design.hpp"
#include "core/schemes/waves.hpp"
#include "core/simulate/scene.hpp"

namespace glbeam::simulate {
namespace {

constexpr double mm = 1e-3;
constexpr double tissue_speed = 1540;

struct ProbeDemo {
  std::string scheme;
  Probe probe;
  double frequency = 5e6;
  int events = 0;
  Grid grid;
  Phantom phantom;
  Decode code = Decode::none;
  double sound_speed = tissue_speed;
  /// The time of the deepest echo, as a depth at that speed, where it is not the grid's.
  std::optional<double> range;
};

Scene probe_scene(ProbeDemo demo, const std::function<FiringTimes(int event)>& fire) {
  std::vector<FiringTimes> times;
  std::vector<Transmit> transmits;
  double last_firing = 0;
  for (int event = 0; event < demo.events; ++event) {
    times.push_back(fire(event));
    transmits.push_back(wave_from_delays(demo.probe, times.back(), demo.sound_speed, demo.frequency));
    last_firing = std::max(last_firing, transmits.back().time_zero);
  }
  const double rate = 4 * demo.frequency;
  const double depth = demo.range.value_or(demo.grid.position(demo.grid.voxels() - 1).z);
  const int samples = samples_for(2.2 * depth + last_firing * demo.sound_speed, rate, demo.sound_speed);
  Acquisition acquisition{.scheme = demo.scheme,
                          .raw = RawLayout::by_event(SampleKind::int16, false, demo.events,
                                                     static_cast<int>(demo.probe.size()), samples),
                          .sampling = {.rate = rate},
                          .pulse = sine_pulse(demo.frequency, 2),
                          .code = demo.code,
                          .groups = probe_groups(demo.probe, std::move(transmits)),
                          .sound_speed = demo.sound_speed,
                          .frame_rate = 24,
                          .preferences = {.grid = demo.grid}};
  Rig rig = probe_rig(acquisition, demo.probe, times);
  return {std::move(acquisition), std::move(rig), std::move(demo.phantom)};
}

ProbeDemo linear_demo(std::string scheme, const SceneRequest& request, int events, double gain_exponent) {
  const double scale = request.pick(1, 2) * mm;
  return {std::move(scheme),
          linear_probe(request.pick(64, 128), 0.3 * mm),
          5e6,
          request.transmits.value_or(events),
          Grid::from_axes({-9 * scale, 9 * scale, request.pick(181, 481)}, {},
                          {5 * scale, 25 * scale, request.pick(251, 641)}),
          tissue_phantom({4.5 * scale, 25.5 * scale, 9.5 * scale, std::nullopt, gain_exponent},
                         request.pick(6000, 20000))};
}

ProbeDemo sector_demo(std::string scheme, const SceneRequest& request, int events, double gain_exponent) {
  return {std::move(scheme),
          linear_probe(64, 0.28 * mm),
          2.75e6,
          request.transmits.value_or(events),
          Grid::from_axes({-42 * mm, 42 * mm, request.pick(253, 673)}, {},
                          {2 * mm, 62 * mm, request.pick(301, 601)}),
          tissue_phantom({4 * mm, 60 * mm, 0.65, -2 * mm, gain_exponent}, request.pick(6000, 15000))};
}

// A beam along the normal of the probe, `along` (-1 to 1) of the way to its ends, from the elements round it.
FiringTimes scan_line(const Probe& probe, double along, int aperture, double depth) {
  const double place = (along + 1) / 2 * static_cast<double>(probe.size() - 1);
  const std::size_t left = std::min(static_cast<std::size_t>(place), probe.size() - 2);
  const auto focus_of = [&](std::size_t index) {
    return probe[index].position + probe[index].normal * depth;
  };
  const Vec3 focus = glm::mix(focus_of(left), focus_of(left + 1), place - static_cast<double>(left));
  return sub_aperture(focused_times(probe, focus, tissue_speed), static_cast<int>(left) + 1 - aperture / 2,
                      aperture);
}

// Evenly spread over the probe.
Scene single_element_scene(const ProbeDemo& demo) {
  const int elements = static_cast<int>(demo.probe.size());
  return probe_scene(demo, [&](int event) {
    return sub_aperture(FiringTimes(elements), (2 * event + 1) * elements / (2 * demo.events), 1);
  });
}

}  // namespace

Scene focused_scene(const SceneRequest& request) {
  const ProbeDemo demo = linear_demo("focused beams", request, request.pick(40, 96), -0.4);
  return probe_scene(demo, [&](int event) {
    return scan_line(demo.probe, 0.97 * spread(event, demo.events), request.pick(20, 36),
                     request.pick(16, 32) * mm);
  });
}

Scene synthetic_aperture_scene(const SceneRequest& request) {
  ProbeDemo demo = linear_demo("Hadamard-coded single elements", request, request.pick(32, 64), -1);
  demo.code = Decode::hadamard;
  return single_element_scene(demo);
}

Scene fat_scene(const SceneRequest& request) {
  const double scale = request.pick(1, 2) * mm;
  const Boundary fat{1450, tissue_speed, 5 * scale, 0, 1.2 * mm, 11 * mm};
  ProbeDemo demo = linear_demo("single elements through fat", request, request.pick(32, 64), -1);
  demo.grid = Grid::from_axes({-9 * scale, 9 * scale, request.pick(181, 481)}, {},
                              {2 * scale, 25 * scale, request.pick(289, 737)});
  demo.phantom =
      tissue_phantom({7 * scale, 25.5 * scale, 9.5 * scale, std::nullopt, -1}, request.pick(6000, 20000));
  Scene scene = single_element_scene(demo);
  scene.rig.boundary = fat;
  Surface bottom;
  for (int step = -30; step <= 30; ++step)
    bottom.points.emplace_back(round_to_parts(step * scale / 2, 1e6),
                               round_to_parts(fat.depth_at(step * scale / 2), 1e6));
  scene.acquisition.medium.layers = {{fat.speed_above, {}, bottom}, {fat.speed_below}};
  return scene;
}

Scene immersion_scene(const SceneRequest& request) {
  constexpr double tilt_degrees = 3;
  constexpr double wall = 36 * mm;
  const Boundary surface{1480, 5900, 12 * mm, std::tan(tilt_degrees * pi / 180)};
  const ProbeDemo demo{.scheme = "full matrix capture through water",
                       .probe = linear_probe(64, 0.4 * mm),
                       .events = request.transmits.value_or(request.pick(32, 64)),
                       .grid = Grid::from_axes({-15 * mm, 15 * mm, request.pick(151, 451)}, {},
                                               {8 * mm, 40 * mm, request.pick(257, 513)}),
                       .phantom = plate_phantom(surface.depth, wall, surface.slope),
                       .sound_speed = surface.speed_above,
                       .range = 24 * mm};
  Scene scene = single_element_scene(demo);
  scene.rig.boundary = surface;
  scene.acquisition.medium.layers = {{surface.speed_above, {}, Surface{surface.depth, tilt_degrees}},
                                     {surface.speed_below, 3230, Surface{wall, tilt_degrees}}};
  return scene;
}

Scene convex_scene(const SceneRequest& request) {
  const ProbeDemo demo{"focused beams on a convex array",
                       convex_probe(64, 0.45 * mm, 28 * mm),
                       3.5e6,
                       request.transmits.value_or(request.pick(48, 96)),
                       Grid::from_axes({-40 * mm, 40 * mm, request.pick(241, 641)}, {},
                                       {-2 * mm, 52 * mm, request.pick(301, 601)}),
                       tissue_phantom({2 * mm, 50 * mm, 0.5, -28 * mm, -0.2}, request.pick(8000, 20000))};
  return probe_scene(
      demo, [&](int event) { return scan_line(demo.probe, 0.95 * spread(event, demo.events), 20, 35 * mm); });
}

Scene phased_scene(const SceneRequest& request) {
  const ProbeDemo demo = sector_demo("focused beams on a phased array", request, request.pick(40, 80), 0.8);
  return probe_scene(demo, [&](int event) {
    return focused_times(demo.probe, steering(spread(event, demo.events) * 35 * pi / 180) * (45 * mm),
                         tissue_speed);
  });
}

Scene diverging_scene(const SceneRequest& request) {
  const ProbeDemo demo = sector_demo("diverging waves", request, request.pick(13, 25), 0.2);
  return probe_scene(demo, [&](int event) {
    return focused_times(demo.probe, {spread(event, demo.events) * 7 * mm, 0, -8 * mm}, tissue_speed);
  });
}

Scene matrix_scene(const SceneRequest& request) {
  const Axis lateral{-3.6 * mm, 3.6 * mm, request.pick(37, 97)};
  const ProbeDemo demo{"plane waves on a matrix array",
                       matrix_probe(32, 32, 0.33 * mm, 0.33 * mm),
                       5e6,
                       request.transmits.value_or(request.pick(3, 5)),
                       Grid::from_axes(lateral, lateral, {2.4 * mm, 9.6 * mm, request.pick(57, 129)}),
                       globe_phantom(2.6 * mm, 6 * mm, 3)};
  return probe_scene(demo, [&](int event) {
    const double tilt = demo.events > 1 ? 4 * pi / 180 : 0;
    const double turn = 2 * pi * event / demo.events;
    return steered_times(demo.probe, steering(tilt * std::cos(turn), tilt * std::sin(turn)), tissue_speed);
  });
}

}  // namespace glbeam::simulate
