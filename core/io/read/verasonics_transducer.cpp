#include "core/io/read/verasonics_transducer.hpp"

#include <numeric>

namespace glbeam::io::verasonics {
namespace {

constexpr std::size_t scanner_channels = 256;
constexpr double row_column_type = 4;

double trans_unit(const NodePtr& trans, double wavelength) {
  const std::string units = trans->text("units");
  if (units == "mm") return 1e-3;
  if (units == "wavelengths") return wavelength;
  throw InputError("Trans/units is '{}'; expected 'mm' or 'wavelengths'", units);
}

Probe trans_elements(const NodePtr& trans, double metres_per_unit) {
  const Shape shape = trans->require_array("ElementPos")->shape();
  const std::size_t count =
      trans->find("numelements") || shape.empty() ? trans->whole("numelements") : shape.back();
  return oriented_probe(position_rows(trans, "ElementPos", count), count, metres_per_unit);
}

}  // namespace

Transducer::Transducer(NodePtr trans, double sound_speed)
    : trans_(std::move(trans)),
      frequency_(trans_->positive("frequency") * 1e6),
      metres_per_unit_(trans_unit(trans_, sound_speed / frequency_)),
      lens_delay_(trans_->optional_number("lensCorrection").value_or(0) * metres_per_unit_ / sound_speed),
      listed_(trans_elements(trans_, metres_per_unit_)) {
  if (trans_->optional_number("type") == row_column_type && !listed_.row_column()) {
    throw InputError(
        "Trans is a row-column probe, but its ElementPos is not one run along x and one along y");
  }
}

double Transducer::band_top() const {
  return trans_->find("Bandwidth") ? trans_->numbers("Bandwidth").back() * 1e6 : 0;
}

std::vector<double> Transducer::channels(std::size_t aperture) const {
  std::vector<double> channels(size());
  // The ES twins number the signals before the adapter, which may reorder them.
  for (const char* name : {"HVMux/Aperture", "HVMux/ApertureES"}) {
    if (aperture == 0 || !trans_->find(name)) continue;
    const ArrayPtr table = trans_->require_array(name);
    const Shape& shape = table->shape();
    if (shape.size() != 2 || shape[1] != size() || aperture > shape[0] || table->format().complex) {
      throw InputError("{} is {}; expected {} elements x at least {} apertures", trans_->path_to(name),
                       table->format().text(), size(), aperture);
    }
    table->read({{aperture - 1, 0}, {1, size()}}, Number::float64,
                std::as_writable_bytes(std::span(channels)));
    return channels;
  }
  if (aperture != 0 && trans_->find("HVMux")) trans_->require("HVMux/Aperture");
  for (const char* name : {"Connector", "ConnectorES"}) {
    if (trans_->find(name)) return trans_->numbers(name, size());
  }
  std::iota(channels.begin(), channels.end(), 1);
  return channels;
}

std::vector<double> Transducer::spread(const std::vector<double>& values, std::size_t aperture,
                                       std::string_view field) const {
  const std::vector<double> connected = channels(aperture);
  const std::size_t count = size() - std::ranges::count(connected, 0.0);
  if (values.size() != size() && values.size() != count) {
    throw InputError("{} has {} values; expected one for each of {} elements", field, values.size(), count);
  }
  std::vector<double> all(size());
  for (std::size_t element = 0, next = 0; element < size(); ++element) {
    if (connected[element] != 0) all[element] = values[values.size() == size() ? element : next++];
  }
  return all;
}

std::vector<bool> Transducer::listening(const std::vector<double>& weights, std::size_t aperture) const {
  const std::vector<double> gains =
      weights.empty() ? channels(aperture) : spread(weights, aperture, "Receive/Apod");
  return {gains.begin(), gains.end()};
}

bool Transducer::in_element_order(std::size_t aperture, std::size_t stored_columns) const {
  return aperture == 0 && stored_columns == size() &&
         std::ranges::max(channels(aperture)) > static_cast<double>(size());
}

std::vector<std::optional<std::size_t>> Transducer::columns(const std::vector<double>& weights,
                                                            std::size_t aperture,
                                                            std::size_t stored_columns) const {
  const std::vector<double> connected = channels(aperture);
  const std::vector<bool> listens = listening(weights, aperture);
  const bool picked = in_element_order(aperture, stored_columns);
  std::vector<std::optional<std::size_t>> found(size());
  for (std::size_t element = 0; element < size(); ++element) {
    if (!listens[element]) continue;
    std::size_t column =
        picked ? element : whole_number(connected[element], "a connector channel of Trans") - 1;
    if (column >= stored_columns) column %= scanner_channels;
    if (column >= stored_columns) {
      throw InputError("Trans connects element {} to column {}, but the samples have {} columns", element + 1,
                       column + 1, stored_columns);
    }
    found[element] = column;
  }
  return found;
}

}  // namespace glbeam::io::verasonics
