// uff.beamformed_data, laid out as USTB writes it from MATLAB: (pixel, channel, wave, frame) there.
#include "core/io/write/image_writer.hpp"
#include "core/io/write/uff_file.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

void add_uff_axis(UffOutput& uff, const std::string& path, const Axis& axis) {
  const std::vector<double> positions = positions_of(axis);
  uff.add_numbers(path, {1, positions.size()}, positions);
}

void add_uff_scan(UffOutput& uff, const std::string& path, const Grid& grid) {
  // USTB turns a sector's elevation about x, which gives other points than ours. Those go as a general scan.
  if (const auto sector = sector_axes(grid); sector && (*sector)[1] == Axis{}) {
    const Vec3 apex = grid.apex.value_or(Vec3(0));
    uff.add_object(path, "uff.sector_scan");
    add_uff_axis(uff, path + "/azimuth_axis", (*sector)[0]);
    add_uff_axis(uff, path + "/depth_axis", (*sector)[2]);
    add_uff_point(uff, path + "/origin", apex, glm::length(apex));
    return;
  }
  const auto axes = grid.axes();
  uff.add_object(path, axes ? "uff.linear_scan" : "uff.scan");
  if (!axes) return;
  for (int index = 0; index < 3; ++index) {
    // Older releases of USTB refuse a y axis, so it is left out where it says nothing.
    if (index == 1 && (*axes)[index] == Axis{}) continue;
    add_uff_axis(uff, path + "/" + "xyz"[index] + "_axis", (*axes)[index]);
  }
}

}  // namespace

std::unique_ptr<ImageWriter> uff_image_writer(PendingFile& file, const ImageSeries& series) {
  const Grid& grid = series.shape.grid;
  if (series.has_vectors())
    throw InputError("cannot write {}: UFF has no axis for a vector's parts; write .npy, .mat or .nrrd",
                     file.target().string());
  UffOutput uff(
      file, 0,
      series.bytes() + 3 * grid.voxels() * sizeof(float) + series.settings.size() + 16 * series.frames);
  uff.add_object("/beamformed_data", "uff.beamformed_data");
  add_uff_scan(uff, "/beamformed_data/scan", grid);
  std::array<std::size_t, 3> coordinate_offsets{};
  for (int index = 0; index < 3; ++index) {
    coordinate_offsets[index] =
        uff.reserve(std::string("/beamformed_data/scan/") + "xyz" [index], { 1, grid.voxels() })[0];
  }
  const auto part_offsets =
      uff.reserve("/beamformed_data/data", {series.frames, series.transmits.value_or(1), 1, grid.voxels()},
                  series.complex());
  // Not as objects, which USTB would take for its own.
  uff.add_attribute("source_frame", series.times.frames());
  if (series.times.frame_rate) uff.add_attribute("time_s", series.times.values());
  uff.add_attribute("settings", series.settings);
  uff.close();

  for (int index = 0; index < 3; ++index) {
    const auto coordinates =
        depth_first(grid, [&](std::size_t voxel) { return grid.position(voxel)[index]; });
    file.write_at(coordinate_offsets[index], std::as_bytes(std::span(coordinates)));
  }
  return depth_first_writer(file, part_offsets);
}

}  // namespace glbeam::io
