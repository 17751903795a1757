#include "core/io/read/series.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/io/container/bytes.hpp"
#include "core/io/container/parameter_checks.hpp"
#include "core/io/read/joined.hpp"
#include "core/io/read/series_order.hpp"
#include "core/io/write/pending_file.hpp"

namespace glbeam::io {
namespace {

namespace fs = std::filesystem;

class WatchedSource : public Source {
 public:
  WatchedSource(const fs::path& file, FileStamp stamp, std::unique_ptr<Source> source,
                const ParameterChecks& checks)
      : name_(file),
        file_(fs::absolute(file)),
        stamp_(std::move(stamp)),
        source_(std::move(source)),
        acquisition_(source_->acquisition()),
        parameters_(checks.unverified) {
    for (const std::string& warning : checks.warnings) acquisition_.warnings.push_back(printable(warning));
  }

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return source_->frame_count(); }

  [[nodiscard]] bool is_one_stream() const override { return source_->is_one_stream(); }
  [[nodiscard]] bool is_packed() const override { return source_->is_packed(); }

  void read(std::size_t first, std::span<std::byte> destination) override {
    naming(name_, [&] {
      // Afterwards too, because HDF5 reads zeros past the end of a file that has been cut.
      require_unchanged(file_, stamp_);
      source_->read(first, destination);
      require_unchanged(file_, stamp_);
    });
  }

  bool verify(std::chrono::milliseconds patience) override {
    return naming(name_, [&] {
      try {
        return source_->verify(patience) && parameters_.verify(patience);
      } catch (const InputError&) {
        require_unchanged(file_, stamp_);
        throw;
      }
    });
  }

 private:
  fs::path name_;
  fs::path file_;
  FileStamp stamp_;
  std::unique_ptr<Source> source_;
  Acquisition acquisition_;
  Unverified<Bytes> parameters_;
};

// Files of one series may have been written with different roundings.
bool nearly_same(double one, double other) { return std::abs(one - other) <= 1e-6 * std::abs(one); }

bool same_group(const Group& one, const Group& other, double sound_speed) {
  constexpr double metres = 1e-6;
  const auto same_transmit = [&](const Transmit& a, const Transmit& b) {
    const auto same_arrival = [&](const Vec3& point) {
      return std::abs(arrival_time(a, point, sound_speed) - arrival_time(b, point, sound_speed)) *
                 sound_speed <
             metres;
    };
    return a.event == b.event && a.weight == b.weight && same_arrival({0, 0, 0.01}) &&
           same_arrival({0.02, 0, 0.03}) && same_arrival({-0.01, 0.02, 0.08});
  };
  const auto same_receiver = [&](const Receiver& a, const Receiver& b) {
    return a.channel == b.channel && a.event == b.event && a.weight == b.weight &&
           glm::distance(a.position, b.position) < metres && glm::distance(a.axis, b.axis) < 1e-5;
  };
  return std::ranges::equal(one.transmits, other.transmits, same_transmit) &&
         std::ranges::equal(one.receivers, other.receivers, same_receiver);
}

std::string layout_text(const RawLayout& raw) {
  return fmt::format("{} events x {} channels x {} {}{} samples", raw.events, raw.channels, raw.samples,
                     raw.complex ? "complex " : "", name_of(raw.kind));
}

void check_same_acquisition(const Acquisition& found, const Acquisition& first, const fs::path& first_file) {
  const auto differ = [&](std::string_view what) {
    return InputError("{} in {}; the files of a series must share one acquisition", what,
                      first_file.string());
  };
  const auto compare = [&](std::string_view name, double value, double expected, std::string_view unit) {
    if (!nearly_same(value, expected))
      throw differ(fmt::format("the {} is {:g} {}, but {:g}", name, value, unit, expected));
  };
  if (layout_text(found.raw) != layout_text(first.raw)) {
    throw differ(fmt::format("a frame is {}, but {}", layout_text(found.raw), layout_text(first.raw)));
  }
  if (found.raw != first.raw) throw differ("the order of the traces is not as");
  compare("sampling frequency", found.sampling.rate / 1e6, first.sampling.rate / 1e6, "MHz");
  compare("start time", found.sampling.start_time * 1e6, first.sampling.start_time * 1e6, "us");
  compare("demodulation frequency", found.sampling.mixing_frequency / 1e6,
          first.sampling.mixing_frequency / 1e6, "MHz");
  compare("gap within a pair of samples", found.sampling.pair_gap * 1e6, first.sampling.pair_gap * 1e6, "us");
  compare("centre frequency", found.pulse.center_frequency / 1e6, first.pulse.center_frequency / 1e6, "MHz");
  const Chirp chirp = found.pulse.chirp.value_or(Chirp());
  const Chirp first_chirp = first.pulse.chirp.value_or(Chirp());
  compare("chirp's length", chirp.duration * 1e6, first_chirp.duration * 1e6, "us");
  compare("chirp's start", chirp.start_frequency / 1e6, first_chirp.start_frequency / 1e6, "MHz");
  compare("chirp's end", chirp.end_frequency / 1e6, first_chirp.end_frequency / 1e6, "MHz");
  compare("sound speed", found.sound_speed, first.sound_speed, "m/s");
  if (found.medium != first.medium) throw differ("the medium is not as");
  const auto same = [&](const Group& one, const Group& other) {
    return same_group(one, other, first.sound_speed);
  };
  if (found.code != first.code || !std::ranges::equal(found.groups, first.groups, same)) {
    throw differ("the probe or the transmits are not as");
  }
}

// Each file's warnings count frames from its own start, so they are told with that.
class SeriesWarnings {
 public:
  void add(const Source& source, const fs::path& file, std::size_t first_frame) {
    ++files_;
    for (const std::string& text : source.acquisition().warnings) {
      auto known = std::ranges::find(warnings_, text, &Warning::text);
      if (known == warnings_.end()) known = warnings_.insert(known, {text});
      known->places.push_back(
          fmt::format("{}, which starts at frame {} of the series", printable(file.string()), first_frame));
    }
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> texts;
    for (const auto& [text, places] : warnings_) {
      if (texts.size() == most_texts) {
        texts.push_back(
            fmt::format("{} more warnings follow from {}", warnings_.size() - most_texts, places[0]));
        break;
      }
      const std::size_t listed = std::min(places.size(), most_places);
      std::string where = fmt::format("{}", fmt::join(std::span(places).first(listed), "; in "));
      if (listed < places.size()) where += fmt::format("; and in {} more", places.size() - listed);
      texts.push_back(fmt::format("{} (in {})", text, places.size() == files_ ? "every file" : where));
    }
    return texts;
  }

 private:
  static constexpr std::size_t most_texts = 12;
  static constexpr std::size_t most_places = 5;

  struct Warning {
    std::string text;
    std::vector<std::string> places;
  };

  std::vector<Warning> warnings_;
  std::size_t files_ = 0;
};

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char code) { return code < ' ' || code == 0x7f; }, '?');
  return text;
}

std::unique_ptr<Source> watching(const fs::path& file, const std::function<std::unique_ptr<Source>()>& open) {
  const auto stamp = file_stamp(file);
  protect_input(file);
  const ReadingFile reading(printable(file.string()));
  ParameterChecks checks;
  std::unique_ptr<Source> source = open();
  return std::make_unique<WatchedSource>(file, stamp, std::move(source), checks);
}

std::unique_ptr<Source> open_series(std::vector<fs::path> files, const Settings& settings, FileOpener open) {
  if (files.size() == 1) return open(files.front(), settings);
  Parts parts{.first = open(files.front(), settings)};
  Acquisition acquisition = parts.first->acquisition();
  // An estimate would differ from file to file.
  Settings alike = settings;
  alike.beamform.center_frequency = acquisition.pulse.center_frequency;
  const auto open_alike = [files, alike, acquisition, open = std::move(open)](std::size_t index) {
    std::unique_ptr<Source> source = open(files[index], alike);
    naming(files[index], [&] { check_same_acquisition(source->acquisition(), acquisition, files.front()); });
    return source;
  };

  parts.starts = {0, parts.first->frame_count()};
  SeriesWarnings warnings;
  warnings.add(*parts.first, files.front(), 0);
  for (std::size_t index = 1; index < files.size(); ++index) {
    const std::unique_ptr<Source> source = open_alike(index);
    warnings.add(*source, files[index], parts.starts.back());
    parts.starts.push_back(parts.starts.back() + source->frame_count());
    std::optional<double>& rate = acquisition.frame_rate;
    if (rate && !nearly_same(*rate, source->acquisition().frame_rate.value_or(0))) {
      rate.reset();
      acquisition.notes.emplace_back("the files differ in their frame rate, so the series has none");
    }
  }
  acquisition.warnings = warnings.texts();
  check_series_order(files, acquisition);

  parts.open = [open_alike, files, starts = parts.starts](std::size_t index) {
    std::unique_ptr<Source> source = open_alike(index);
    if (source->frame_count() != starts[index + 1] - starts[index]) {
      throw InputError("{}: the file was changed while the series was open; open it again",
                       printable(files[index].string()));
    }
    return source;
  };
  return joined(std::move(acquisition), std::move(parts));
}

}  // namespace glbeam::io
