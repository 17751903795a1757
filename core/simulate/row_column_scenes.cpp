// Demos that a `.bp` file can describe: square arrays at 5 MHz.
#include <algorithm>

#include "core/schemes/filter_design.hpp"
#include "core/simulate/scene.hpp"

namespace glbeam::simulate {
namespace {

constexpr double millimetre = 1e-3;
constexpr double line_pitch = 0.3 * millimetre;

struct ArrayDemo {
  RowColumnScheme scheme;
  int lines = 0;
  int events = 0;
  Grid grid;
  Phantom phantom;
  double pitch = line_pitch;
};

RowColumn describe_array(const ArrayDemo& demo) {
  RowColumn description{.scheme = demo.scheme,
                        .sampling_frequency = 20e6,
                        .demodulation_frequency = 5e6,
                        .pulse = sine_pulse(5e6, 2),
                        .frame_rate = 24,
                        .pitch = {demo.pitch, demo.pitch}};
  description.transform = centered_transform(demo.lines, demo.lines, description.pitch);
  return description;
}

// Records for long enough to hear the grid's far corner at the edge of the array.
Scene array_scene(ArrayDemo demo, RowColumn description) {
  const Vec3 corner = demo.grid.position(demo.grid.voxels() - 1);
  const double aside = std::min(corner.x + demo.lines * demo.pitch / 2, corner.z);
  const double lead = std::max(description.time_offset, 0.0) * description.sound_speed;
  const int samples = samples_for(2 * std::hypot(corner.z, aside) + 2 * lead, description.sampling_frequency,
                                  description.sound_speed);
  description.raw = RawLayout::by_channel(SampleKind::int16, false, demo.lines, demo.events, samples);
  Scene scene{row_column_acquisition(description), row_column_rig(description, {demo.lines, demo.lines}),
              std::move(demo.phantom), description};
  scene.acquisition.preferences.grid = demo.grid;
  return scene;
}

// With fewer events than lines, the sparse form of the scheme spreads them over the array.
RowColumn describe_coded_array(ArrayDemo& demo, RowColumnScheme sparse_scheme) {
  demo.lines = std::max(demo.lines, demo.events);
  RowColumn description = describe_array(demo);
  if (demo.events == demo.lines) return description;
  description.scheme = sparse_scheme;
  for (int index = 0; index < demo.events - 1; ++index) {
    description.sparse_elements.push_back((2 * index + 1) * demo.lines / (2 * (demo.events - 1)));
  }
  return description;
}

ArrayDemo volume_demo(RowColumnScheme scheme, const SceneRequest& request, int events) {
  const double scale = request.pick(1, 2) * millimetre;
  const Axis lateral{-4.5 * scale, 4.5 * scale, request.pick(57, 97)};
  return {scheme, request.pick(48, 96), request.transmits.value_or(events),
          Grid::from_axes(lateral, lateral, {3.5 * scale, 12.5 * scale, request.pick(81, 145)}),
          globe_phantom(3.4 * scale, 8 * scale, request.pick(4, 8))};
}

ArrayDemo slice_demo(RowColumnScheme scheme, const SceneRequest& request, int events) {
  const double scale = request.pick(1, 2) * millimetre;
  return {scheme, request.pick(64, 128), request.transmits.value_or(events),
          Grid::from_axes({-9 * scale, 9 * scale, request.pick(181, 481)}, {},
                          {5 * scale, 25 * scale, request.pick(251, 641)}),
          tissue_phantom({4.5 * scale, 25.5 * scale, 9.5 * scale, std::nullopt, -0.8},
                         request.pick(7000, 20000))};
}

Scene coded_volume_scene(RowColumnScheme scheme, const SceneRequest& request, int events) {
  ArrayDemo demo = volume_demo(scheme, request, events);
  if (scheme == RowColumnScheme::hero_pa) demo.lines = demo.events;
  RowColumn description = describe_coded_array(demo, RowColumnScheme::uhercules);
  if (scheme == RowColumnScheme::hero_pa) description.events[0].transmit = Lines::none;
  return array_scene(std::move(demo), description);
}

Scene coded_slice_scene(const SceneRequest& request, int events,
                        const std::optional<Chirp>& chirp = std::nullopt) {
  ArrayDemo demo = slice_demo(RowColumnScheme::forces, request, events);
  RowColumn description = describe_coded_array(demo, RowColumnScheme::uforces);
  if (chirp) {
    description.pulse = chirp_pulse(*chirp);
    description.time_offset = chirp->duration / 2;
    demo.phantom.still.resize(demo.phantom.still.size() / 2);  // a long pulse is slow to simulate
  }
  return array_scene(std::move(demo), description);
}

// Half of the events fire the rows and listen on the columns, and half do the reverse.
Scene compounding_scene(RowColumnScheme scheme, const SceneRequest& request) {
  ArrayDemo demo = volume_demo(scheme, request, request.pick(24, 48));
  const double scale = request.pick(1, 2) * millimetre;
  demo.phantom = bead_phantom(2.8 * scale, 5 * scale, 11 * scale);
  RowColumn description = describe_array(demo);
  description.code = Decode::none;
  description.events.clear();
  const double source_depth = -12 * scale;
  for (int index = 0; index < demo.events; ++index) {
    const bool rows = index % 2 == 0;
    RowColumnEvent event{rows ? Lines::rows : Lines::columns, rows ? Lines::columns : Lines::rows};
    const double aside = spread(index / 2, (demo.events + (rows ? 1 : 0)) / 2);
    if (scheme == RowColumnScheme::tpw) {
      event.angle = aside * 16 * pi / 180;
    } else {
      event.depth = source_depth;
      event.offset = aside * 7 * scale;
    }
    description.events.push_back(event);
  }
  if (scheme == RowColumnScheme::vls) description.time_offset = source_depth / description.sound_speed;
  return array_scene(std::move(demo), description);
}

}  // namespace

Scene hercules_scene(const SceneRequest& request) {
  return coded_volume_scene(RowColumnScheme::hercules, request, request.pick(48, 96));
}

// Simulating takes as long on a GPU's host, so only the grid grows there.
Scene vessels_scene(const SceneRequest& request) {
  const Axis lateral{-4 * millimetre, 4 * millimetre, request.pick(73, 129)};
  ArrayDemo demo{RowColumnScheme::hercules,
                 64,
                 request.transmits.value_or(64),
                 Grid::from_axes(lateral, lateral, {2 * millimetre, 10 * millimetre, request.pick(97, 161)}),
                 vessel_phantom(),
                 0.18 * millimetre};
  const RowColumn description = describe_coded_array(demo, RowColumnScheme::uhercules);
  Scene scene = array_scene(std::move(demo), description);
  // A wider aperture is cut off by the array's edges, and its side lobes fill the cysts.
  scene.acquisition.preferences.f_number = 0.5;
  return scene;
}

Scene uhercules_scene(const SceneRequest& request) {
  return coded_volume_scene(RowColumnScheme::hercules, request, request.pick(24, 40));
}

Scene photoacoustic_scene(const SceneRequest& request) {
  return coded_volume_scene(RowColumnScheme::hero_pa, request, request.pick(48, 96));
}

Scene forces_scene(const SceneRequest& request) { return coded_slice_scene(request, request.pick(64, 128)); }

Scene uforces_scene(const SceneRequest& request) { return coded_slice_scene(request, request.pick(16, 32)); }

Scene chirp_scene(const SceneRequest& request) {
  return coded_slice_scene(request, request.pick(24, 48), Chirp{5e-6, 3e6, 7e6});
}

Scene readi_scene(const SceneRequest& request) {
  ArrayDemo demo = slice_demo(RowColumnScheme::forces, request, 32);
  RowColumn description = describe_array(demo);
  description.readi_groups = demo.lines / demo.events;
  return array_scene(std::move(demo), description);
}

Scene tpw_scene(const SceneRequest& request) { return compounding_scene(RowColumnScheme::tpw, request); }

Scene vls_scene(const SceneRequest& request) { return compounding_scene(RowColumnScheme::vls, request); }

// In its own plane, a linear array is a row-column array that fires and listens on its columns.
Scene plane_wave_scene(const SceneRequest& request) {
  ArrayDemo demo = slice_demo(RowColumnScheme::tpw, request, request.pick(11, 31));
  demo.lines = request.pick(96, 192);
  RowColumn description = describe_array(demo);
  description.code = Decode::none;
  description.events.clear();
  const double widest = std::min(1.5 * (demo.events - 1), 16.0) * pi / 180;
  for (int index = 0; index < demo.events; ++index) {
    description.events.push_back({Lines::columns, Lines::columns, spread(index, demo.events) * widest});
  }
  Scene scene = array_scene(std::move(demo), description);
  scene.acquisition.scheme = "plane waves";
  for (Receiver& receiver : scene.acquisition.groups.front().receivers) receiver.axis = Vec3(0);
  return scene;
}

}  // namespace glbeam::simulate
