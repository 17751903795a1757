#include "core/io/description/draft_keys.hpp"

#include <utility>

#include "core/model/geometry.hpp"

namespace glbeam::io {
namespace {

class KeyList {
 public:
  using Kind = DraftKey::Kind;

  explicit KeyList(const DraftLayout& layout) : layout_(layout) {
    add_data();
    add_timing();
    add_probe();
    add_transmit();
  }

  std::vector<DraftKey> keys;

 private:
  DraftKey& add(std::string_view name, std::string_view label, Kind kind, std::vector<DraftUnit> units,
                std::string_view stand_in, std::string_view help) {
    return keys.emplace_back(DraftKey{table_, name, label, help, kind, true, stand_in, std::move(units)});
  }
  void add_optional(std::string_view name, std::string_view label, Kind kind, std::vector<DraftUnit> units,
                    std::string_view usual, std::string_view help) {
    add(name, label, kind, std::move(units), usual, help).required = false;
  }
  void add_word(std::string_view name, std::string_view label, std::vector<std::string_view> words,
                std::string_view help) {
    const std::string_view first = words.front();
    add(name, label, Kind::word, {}, first, help).words = std::move(words);
  }

  void add_data() {
    table_ = "data";
    if (layout_.is_raw) {
      add_word("type", "Number type",
               {"int16", "int8", "uint8", "uint16", "int32", "uint32", "float16", "float32", "float64"},
               "Of each sample.");
      add_word("byte_order", "Byte order", {"little", "big"}, "PCs write little-endian numbers.");
      add_optional("header_bytes", "Header bytes", Kind::number, {}, "", "To skip at the file's start.");
      add("shape", "Shape", Kind::list, {}, "",
          "The length of each axis, the last running fastest, such as -1 11 128 2048. One may be -1, for as "
          "many "
          "as the file holds.");
    }
    if (!layout_.has_events) {
      add_optional("samples_per_event", "Event length", Kind::number, {{"samples"}}, "",
                   "If events lie one after another along the sample axis.");
    }
    add_optional("channel_map", "Channel map", Kind::list, {{"from 0"}, {"from 1", 1, -1}}, "",
                 "The stored channel of each element, if they are not in order.");
  }

  void add_timing() {
    table_ = "timing";
    add("sampling_frequency_mhz", "Sampling rate", Kind::number, megahertz_, "20", "Of the stored samples.");
    add("start_time_us", "Start time", Kind::list, microseconds_, "0",
        "Of the first sample, after time zero. A wrong one shifts the image in depth, and blurs it.");
    add("sound_speed_m_per_s", "Sound speed", Kind::number, {{"m/s"}, {"mm/µs", 1e3}}, "1540",
        "The one for which the transmits were programmed.");
    if (layout_.is_complex) {
      add("demodulation_frequency_mhz", "Demodulated at", Kind::number, megahertz_, "5",
          "The frequency that was mixed down to 0; 0 for analytic RF.");
    }
    add_optional("center_frequency_mhz", "Centre freq.", Kind::number, megahertz_, "5",
                 "Of the echoes. It is estimated if left out; state it for band-pass sampled data.");
    add_optional("pulse_delay_us", "Pulse delay", Kind::list, microseconds_, "1",
                 "How much later than its firing the pulse peaks, plus twice the lens delay.");
    if (layout_.has_frames)
      add_optional("frame_rate_hz", "Frame rate", Kind::number, {{"Hz"}, {"kHz", 1e3}}, "500",
                   "Doppler needs it.");
  }

  void add_probe() {
    table_ = "probe";
    const std::string_view type = layout_.probe;
    add_word("type", "Type", draft_probe_types(), "Points are elements at any positions.");
    if (type == "points") {
      add("x_mm", "x", Kind::list, millimetres_, "", "Of each element, laterally.");
      add_optional("y_mm", "y", Kind::list, millimetres_, "", "Of each element, in elevation.");
      add_optional("z_mm", "z", Kind::list, millimetres_, "", "Of each element, in depth.");
      return;
    }
    add("pitch_mm", "Pitch", type == "matrix" || type == "row-column" ? Kind::list : Kind::number,
        millimetres_, "0.3",
        "From one element's centre to the next. Two values give x and y of a matrix or row-column probe.");
    if (type == "convex")
      add("radius_mm", "Radius", Kind::number, millimetres_, "50", "Of the probe's face.");
    if (type == "matrix")
      add("elements", "Elements", Kind::list, {}, "", "Along x and along y, such as 32 32. x runs fastest.");
  }

  void add_transmit() {
    table_ = "transmit";
    const std::string_view type = layout_.transmit;
    add_word("type", "Type", draft_transmit_types(layout_.probe),
             "Elements is one element in each event, and none is photoacoustics.");
    if (layout_.probe == "row-column")
      add_word("receive_on", "Receive on", {"columns", "rows"}, "Columns resolve x, and rows y.");
    if (type == "plane" || type == "tpw")
      add("angles_deg", "Angles", Kind::list, {{"°"}, {"rad", 180 / pi}}, "0", "Of each event, towards +x.");
    if (type == "focused" || type == "diverging") {
      add("x_mm", "Focus x", Kind::list, millimetres_, "0", "Of each event's focus or virtual source.");
      add("z_mm", "Focus z", Kind::list, millimetres_, type == "focused" ? "30" : "-10",
          "Of each event's focus, or negative, of its virtual source.");
    }
    if (type == "vls") {
      add("focus_depth_mm", "Focus depth", Kind::list, millimetres_, "-10", "Negative if the wave diverges.");
      add("focus_offset_mm", "Focus offset", Kind::list, millimetres_, "0", "Of each event's line source.");
    } else if (type == "forces" || type == "hercules") {
      add_optional("focus_depth_mm", "Focus depth", Kind::number, millimetres_, "30",
                   "Of the transmit, if any.");
    }
    if (type == "delays") {
      add("delays_us", "Delays", Kind::table, microseconds_, "",
          "An array with a row for each event, of when each element fires.");
    }
    if (type != "elements" && type != "delays" && type != "none" && type != "forces") {
      add_word(
          "time_zero", "Time zero", {"first-firing", "origin"},
          "When the first element fires, or when the wave passes the middle of the probe. With the wrong "
          "one, the steered waves' images do not coincide.");
    }
  }

  const DraftLayout& layout_;
  std::string_view table_;
  std::vector<DraftUnit> megahertz_{{"MHz"}, {"Hz", 1e-6}, {"kHz", 1e-3}};
  std::vector<DraftUnit> microseconds_{{"µs"}, {"s", 1e6}};
  std::vector<DraftUnit> millimetres_{{"mm"}, {"m", 1e3}};
};

}  // namespace

std::vector<std::string_view> draft_probe_types() {
  return {"linear", "phased", "convex", "matrix", "points", "row-column"};
}

std::vector<std::string_view> draft_transmit_types(std::string_view probe) {
  if (probe == "row-column") return {"tpw", "vls", "forces", "hercules"};
  return {"plane", "focused", "diverging", "elements", "delays", "none"};
}

std::vector<DraftKey> draft_keys(const DraftLayout& layout) { return KeyList(layout).keys; }

}  // namespace glbeam::io
