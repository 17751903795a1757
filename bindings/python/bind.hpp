// What the parts of glbeam._native share. Only the package's own Python code calls it; _native.pyi has its
// types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/beamformer.hpp"
#include "bindings/python/keywords.hpp"
#include "bindings/python/without_gil.hpp"

namespace glbeam::python {

namespace nb = nanobind;
using Path = std::filesystem::path;
using Bytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using WritableBytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Table = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using ReleasesGil = nb::call_guard<WithoutGil>;

struct SourceHandle {
  std::shared_ptr<Source> source;
  int acquisition = 0;
};

/// Lets other Python threads run while its beamformer waits for the GPU to let go of it.
struct BeamformerHandle {
  BeamformerHandle(std::unique_ptr<Beamformer> owned, std::vector<std::string> notes)
      : beamformer(std::move(owned)), warnings(std::move(notes)) {}
  BeamformerHandle(const BeamformerHandle&) = delete;
  BeamformerHandle& operator=(const BeamformerHandle&) = delete;
  ~BeamformerHandle() {
    const WithoutGil release;
    beamformer.reset();
  }
  std::unique_ptr<Beamformer> beamformer;
  std::vector<std::string> warnings;                 ///< About its settings file.
  std::vector<std::vector<double>> singular_values;  ///< Of the latest call's ensembles.
};

inline std::array<double, 3> xyz_of(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

/// A flat NumPy array that owns the values.
template <class Value>
nb::ndarray<nb::numpy, Value> to_numpy(std::vector<Value> values) {
  auto* kept = new std::vector<Value>(std::move(values));
  const nb::capsule owner(kept, [](void* owned) noexcept { delete static_cast<std::vector<Value>*>(owned); });
  return {kept->data(), {kept->size()}, owner};
}

/// `Beamformer::on_device`, while other Python threads run. Throws what a signal's handler raises.
void on_device(int device, std::optional<std::size_t> gpu_memory, const Beamformer::DeviceWork& work);
inline void on_device(BeamformerHandle& self, const Beamformer::DeviceWork& work) {
  on_device(self.beamformer->device(), self.beamformer->gpu_memory(), work);
}

/// The same for `Beamformer::compute`. Gives the notes and warnings.
std::vector<std::string> compute(BeamformerHandle& self, const SourceHandle& source,
                                 const std::optional<Span>& frames, const Beamformer::PipelineWork& work,
                                 bool for_channels = false);

void bind_settings(nb::module_& module);
void bind_sources(nb::module_& module);
void bind_beamformer(nb::module_& module);
void bind_localization(nb::module_& module);
void bind_results(nb::module_& module);
void bind_flow(nb::module_& module);

}  // namespace glbeam::python
