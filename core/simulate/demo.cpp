#include "core/simulate/demo.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/model/parallel.hpp"
#include "core/simulate/bubbles_demo.hpp"
#include "core/simulate/flow_demo.hpp"
#include "core/simulate/scanner.hpp"
#include "core/simulate/scene.hpp"

namespace glbeam::simulate {
namespace {

class DemoSource : public FrameSource {
 public:
  explicit DemoSource(Scene scene) : scene_(std::move(scene)) { scene_.rig.directional = true; }

  [[nodiscard]] const Acquisition& acquisition() const override { return scene_.acquisition; }
  [[nodiscard]] std::size_t frame_count() const override { return loop_frames; }

  void read_frame(std::size_t frame, std::span<std::byte> destination) override {
    require_frame(frame);
    if (!scanner_) {
      scanner_.emplace(scene_.rig, scene_.phantom.still);
      scanner_->level_to(8000, scene_.phantom.moving(0));
    }
    // The phantom swings like a sine, so it takes each pose twice in a loop.
    constexpr int quarter = loop_frames / 4;
    const int pose = quarter - std::abs((static_cast<int>(frame) + quarter) % loop_frames - 2 * quarter);
    const std::vector<Scatterer> moving = scene_.phantom.moving(std::sin(pi / 2 * pose / quarter));
    if (!poses_.contains(pose) && (poses_.size() + 1) * destination.size() <= most_kept_bytes) {
      poses_[pose] = scanner_->record(moving);
    }
    if (poses_.contains(pose)) {
      parallel_copy(poses_[pose], destination);
    } else {
      scanner_->record(moving, destination);
    }
  }

 private:
  static constexpr int loop_frames = 48;
  static constexpr std::size_t most_kept_bytes = 256 << 20;

  Scene scene_;
  std::optional<Scanner>
      scanner_;  ///< Made for the first frame, since describing a demo should cost nothing.
  std::map<int, std::vector<std::byte>> poses_;
};

struct DemoEntry {
  DemoInfo info;
  Scene (*scene)(const SceneRequest&) = nullptr;
  std::unique_ptr<Source> (*open)(const SceneRequest&) = nullptr;  ///< For one that does not just sway.
};

std::vector<int> every_count(int first, int last) {
  std::vector<int> counts(last - first + 1);
  std::iota(counts.begin(), counts.end(), first);
  return counts;
}

std::vector<int> hadamard_counts(int first, int last) {
  std::vector<int> counts = every_count(first, last);
  std::erase_if(counts, [](int count) { return !is_hadamard_order(count); });
  return counts;
}

const std::vector<DemoEntry>& demo_entries() {
  static const std::vector<DemoEntry> entries{
      {{"hercules", "a globe of beads in 3-D, by HERCULES on a row-column array", hadamard_counts(2, 128)},
       hercules_scene},
      {{"forces", "wires, a cyst and speckle, by FORCES", hadamard_counts(2, 128)}, forces_scene},
      {{"plane-wave", "compounded plane waves on a linear array", every_count(1, 75)}, plane_wave_scene},
      {{"uhercules", "HERCULES with a few of the rows", hadamard_counts(2, 40)}, uhercules_scene},
      {{"uforces", "FORCES with a few of the columns", hadamard_counts(2, 48)}, uforces_scene},
      {{"readi", "one READI group of a FORCES sequence", {2, 4, 8, 16, 32}}, readi_scene},
      {{"chirp", "FORCES with a chirp and its matched filter", hadamard_counts(2, 64)}, chirp_scene},
      {{"photoacoustic", "HERCULES with a laser in place of the transmit", hadamard_counts(8, 128)},
       photoacoustic_scene},
      {{"tpw", "tilted plane waves from the rows and from the columns", every_count(2, 64)}, tpw_scene},
      {{"vls", "virtual line sources behind the rows and the columns", every_count(2, 64)}, vls_scene},
      {{"focused", "focused beams on a linear array", every_count(1, 128)}, focused_scene},
      {{"synthetic-aperture", "Hadamard-coded single elements of a linear array", hadamard_counts(1, 64)},
       synthetic_aperture_scene},
      {{"convex", "focused beams on a convex array", every_count(1, 128)}, convex_scene},
      {{"phased", "a sector of focused beams from a phased array", every_count(1, 128)}, phased_scene},
      {{"diverging", "diverging waves from a phased array", every_count(1, 64)}, diverging_scene},
      {{"matrix", "plane waves on a matrix array, in 3-D", every_count(1, 16)}, matrix_scene},
      {{"immersion", "holes in a steel plate under water, by full matrix capture", every_count(1, 64)},
       immersion_scene},
      {{"fat", "tissue under a wavy layer of fat; compare --medium none", every_count(1, 64)}, fat_scene},
      {{"vessels", "a volume of tissue with vessels, cysts and wires, by HERCULES", hadamard_counts(2, 64)},
       vessels_scene},
      {.info = {"flow", "a vessel in moving tissue, for --mode power or velocity", every_count(1, 15)},
       .open = open_flow_demo},
      {.info = {"bubbles", "microbubbles in pairs of close vessels, for --mode ulm", every_count(1, 15)},
       .open = open_bubbles_demo}};
  return entries;
}

std::string count_list(const std::vector<int>& counts) {
  if (counts == every_count(counts.front(), counts.back()))
    return fmt::format("{} to {}", counts.front(), counts.back());
  std::string text;
  for (const int count : counts) text += fmt::format("{}{}", text.empty() ? "" : ", ", count);
  return text;
}

const DemoEntry& named_demo(std::string_view name, const SceneRequest& request) {
  std::string names;
  for (const DemoEntry& entry : demo_entries()) {
    const DemoInfo& info = entry.info;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", info.name);
    if (info.name != name) continue;
    if (request.transmits && !std::ranges::binary_search(info.transmit_counts, *request.transmits)) {
      throw InputError("the {} demo cannot fire {} transmits; it can fire {}", name, *request.transmits,
                       count_list(info.transmit_counts));
    }
    return entry;
  }
  throw InputError("there is no demo '{}'; the demos are {}", name, names);
}

}  // namespace

const std::vector<DemoInfo>& demos() {
  static const std::vector<DemoInfo> infos = [] {
    std::vector<DemoInfo> list;
    for (const DemoEntry& entry : demo_entries()) list.push_back(entry.info);
    return list;
  }();
  return infos;
}

std::unique_ptr<Source> open_demo(std::string_view name, std::optional<int> transmits, DemoSize size) {
  const SceneRequest request{transmits, size};
  const DemoEntry& entry = named_demo(name, request);
  if (entry.open != nullptr) return entry.open(request);
  return std::make_unique<DemoSource>(entry.scene(request));
}

std::optional<RowColumn> demo_row_column(std::string_view name, std::optional<int> transmits, DemoSize size) {
  const SceneRequest request{transmits, size};
  const DemoEntry& entry = named_demo(name, request);
  return entry.scene != nullptr ? entry.scene(request).row_column : std::nullopt;
}

}  // namespace glbeam::simulate
