// PICMUS data sets: plane waves, each passing the origin at time zero.
#include <cmath>

#include "core/io/read/listed_probe.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::io {

std::optional<Recording> read_picmus(const Request& request) {
  const NodePtr top = request.root->find("US");
  if (!top) return std::nullopt;
  std::vector<NodePtr> sets;
  for (const std::string& name : numbered_names(top->names(), "US_DATASET*")) {
    // Scans, phantoms and images have the same group, and claim the same type.
    if (top->find(name + "/probe_geometry")) sets.push_back(top->find(name));
  }
  if (sets.empty()) {
    if (!top->find("US_DATASET0000")) return std::nullopt;
    throw InputError(
        "this PICMUS file is a scan, a phantom or an image; expected a data set, such as *_dataset_rf.hdf5");
  }
  const Choice choice(sets, request.settings);
  const NodePtr& set = sets[choice.index];

  // RF has an imaginary part too, of zeros.
  const double mixing = Stated::in(set, "modulation_frequency").value.value_or(0);
  const Samples samples = request.samples_or(set, mixing > 0 ? "data" : "data/real",
                                             {Role::frame, Role::event, Role::channel, Role::sample});
  const std::vector<double> angles = set->numbers("angles");
  samples.expect(Role::event, angles.size(), set->path_to("angles"));
  const std::size_t elements = samples.length(Role::channel);
  const Probe probe = probe_from_rows(position_rows(set, "probe_geometry", elements), elements);

  Recording recording(
      array_frames(samples), {set->positive("sampling_frequency"), set->number("initial_time"), mixing},
      Stated::in(set, "sound_speed"), {std::nullopt, "the pulse's frequency"}, request.settings);
  std::vector<Transmit> transmits;
  for (const double angle : angles) {
    if (!(std::abs(angle) < pi / 2)) {
      throw InputError("{} holds {}; expected radians between -pi/2 and pi/2", set->path_to("angles"), angle);
    }
    transmits.push_back(passing(plane_wave(probe, steering(angle), recording.wavelength()), Vec3(0), 0,
                                recording.acquisition.sound_speed));
  }
  recording.acquisition.groups = probe_groups(probe, std::move(transmits));
  if (const double rate = set->optional_number("PRF").value_or(0); rate > 0) {
    recording.acquisition.frame_rate = rate / static_cast<double>(angles.size());
  }
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
