// What the readers of self-describing files share. Each format is a function from a Request to a Recording.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/io/container/node.hpp"
#include "core/io/read/frames.hpp"
#include "core/model/error.hpp"
#include "core/model/source.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::io {

struct Request {
  NodePtr root;
  Settings settings;
  /// From another file, in place of the file's own.
  std::optional<Samples> samples;

  /// `samples` if there are any, or else the array at `path` from `node`.
  [[nodiscard]] Samples samples_or(const NodePtr& node, std::string_view path, std::vector<Role> roles) const;
};

/// A value that a file may lack, and the field that would hold it.
struct Stated {
  std::optional<double> value;
  std::string field;

  /// Absent if it is 0, too, which is how several writers leave a value out.
  static Stated in(const NodePtr& node, std::string_view path);
};

/// The file's, or else the user's. Throws an InputError that asks for it if there is neither.
double sound_speed_of(const Stated& stated, const Settings& settings);

struct Recording {
  /// Settles what the geometry needs. What the file lacks is taken from the settings; failing that, the
  /// centre frequency is estimated and the sound speed asked for.
  Recording(Frames stored, const Sampling& sampling, const Stated& sound_speed,
            const Stated& center_frequency, const Settings& settings);

  [[nodiscard]] double wavelength() const {
    return acquisition.sound_speed / acquisition.pulse.center_frequency;
  }
  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    add_once(acquisition.notes, fmt::format(format, std::forward<Args>(args)...));
  }
  /// Of what probably makes the images wrong.
  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    add_once(acquisition.warnings, fmt::format(format, std::forward<Args>(args)...));
  }
  /// From the echoes' bandwidth over their centre frequency; a value outside 0 to 2 is left out.
  void set_relative_bandwidth(std::optional<double> fraction);
  /// Gives the time that passing it once adds, which the reader puts into the transmits' times.
  double set_lens(double thickness, double sound_speed) {
    return acquisition.lens
        .emplace(Lens{thickness, sound_speed, thickness / sound_speed - thickness / acquisition.sound_speed})
        .extra_time;
  }

  Acquisition acquisition;
  Frames frames;

 private:
  static void add_once(std::vector<std::string>& texts, std::string text);
};

/// One of the acquisitions of a file, as the settings pick it.
struct Choice {
  /// Throws an InputError that lists them if there is no such one.
  Choice(const std::vector<std::string>& labels, const Settings& settings);
  Choice(const std::vector<NodePtr>& nodes, const Settings& settings);
  /// Lists them, if there are several.
  void report(Recording& recording) const;

  std::size_t index = 0;
  std::size_t count = 0;
  std::string listing;
};

/// Validates the recording, and names its scheme after its waves if it has no name yet.
std::unique_ptr<Source> make_source(Recording recording, std::string_view format);

/// For an acquisition that is complete but for where its samples lie. Validates it.
std::unique_ptr<Source> source_of(Acquisition acquisition, Frames frames);

std::string known_format_names();

/// Reads the file with the first format that recognises it; null if none does. `medium` replaces the file's.
std::unique_ptr<Source> read_known_format(const Request& request, const std::optional<Medium>& medium = {});

// The formats. Each returns nothing for a file that is not of its kind.
std::optional<Recording> read_uff(const Request& request);
std::optional<Recording> read_picmus(const Request& request);
std::optional<Recording> read_zea(const Request& request);
std::optional<Recording> read_verasonics(const Request& request);
std::optional<Recording> read_brain(const Request& request);
std::optional<Recording> read_must(const Request& request);
std::optional<Recording> read_mfmc(const Request& request);

}  // namespace glbeam::io
