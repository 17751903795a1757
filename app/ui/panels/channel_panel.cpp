#include <fmt/core.h>

#include <algorithm>

#include "app/ui/desktop.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/panels/channel_sheet.hpp"
#include "app/ui/panels/delayed_channels.hpp"
#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

constexpr int spectrum_bins = 200;
constexpr double spectrum_range_db = 70;
constexpr std::array<const char*, 2> sheet_names{"recorded", "decoded"};
constexpr std::array sheet_colours{colours::dim, colours::measure};

struct ChannelQuery {
  std::shared_ptr<Source> source;
  std::size_t frame = 0;
  Decode decode = Decode::none;
  int event = 0;
  bool operator==(const ChannelQuery&) const = default;
};

struct ChannelAnswer {
  std::shared_ptr<const Source> source;
  std::array<ChannelSheet, 2> sheets;
};

class ChannelPanel {
 public:
  ChannelPanel() = default;
  ChannelPanel(const ChannelPanel&) = delete;
  ChannelPanel& operator=(const ChannelPanel&) = delete;

  void draw(Workspace& workspace) {
    const ViewPicture* picture = workspace.active_picture();
    if (picture == nullptr || !picture->origin)
      return text("This view's frame is not at hand.", colours::dim);
    ImGui::Checkbox("Delayed", &shows_delayed_);
    tooltip("The channels under the pointer, after their delays and summed over the transmits.");
    ImGui::SameLine(0, em());
    if (shows_delayed_) return delayed_.draw(workspace);
    const ImageOrigin& origin = *picture->origin;
    const Acquisition& acquisition = origin.source->acquisition();
    draw_controls(acquisition.raw);
    workspace.attempt([&] {
      fetch(workspace, {origin.source, origin.frames.begin,
                        origin.settings.beamform.decode.value_or(acquisition.code), event_});
    });
    workspace.drawer_waits = frame_.valid() || coming_.valid();
    if (answer_) draw_answer();
  }

 private:
  static void index_control(const char* label, int& index, int count) {
    ImGui::PushID(label);
    ImGui::AlignTextToFramePadding();
    text(label, colours::label);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(8));
    ImGui::SliderInt("##slider", &index, 0, count - 1, "", ImGuiSliderFlags_NoInput);
    ImGui::SameLine();
    double typed = index;
    number_box("##index", typed, "", 0, count - 1, em(3.4F));
    index = std::clamp(static_cast<int>(typed), 0, count - 1);
    ImGui::PopID();
    ImGui::SameLine(0, em());
  }

  void draw_controls(const RawLayout& raw) {
    index_control("Event", event_, raw.events);
    index_control("Channel", channel_, raw.channels);
    text("Click a channel; the wheel zooms.", colours::dim);
  }

  /// The GL thread reads the frame, since the source is its own; another thread decodes it.
  void fetch(Workspace& workspace, const ChannelQuery& query) {
    if (is_ready(frame_)) {
      std::promise<ChannelAnswer> promise;
      std::vector<std::byte> bytes = frame_.get();
      coming_ = promise.get_future();
      worker_ =
          std::jthread([query = asked_, bytes = std::move(bytes), promise = std::move(promise)]() mutable {
            try {
              ChannelData data = channel_data(query.source->acquisition(), query.decode, bytes, query.event);
              promise.set_value(
                  {query.source,
                   {ChannelSheet(std::move(data.recorded)), ChannelSheet(std::move(data.decoded))}});
            } catch (...) {
              promise.set_exception(std::current_exception());
            }
            Desktop::wake();
          });
    }
    if (is_ready(coming_)) answer_ = coming_.get();
    if (frame_.valid() || coming_.valid() || query == asked_) return;
    asked_ = query;
    frame_ = workspace.viewer.post("Reading channel data", [query](JobContext& /*context*/) {
      std::vector<std::byte> bytes(query.source->acquisition().raw.frame_bytes());
      query.source->read(query.frame, bytes);
      return bytes;
    });
  }

  void draw_answer() {
    const Acquisition& acquisition = answer_->source->acquisition();
    const int channel = std::min(channel_, acquisition.raw.channels - 1);
    const std::size_t sheets = answer_->sheets[1].empty() ? 1 : 2;
    const glm::vec2 room = from_im(ImGui::GetContentRegionAvail());
    const glm::vec2 gap = from_im(ImGui::GetStyle().ItemSpacing);
    const bool stacked = room.y > em(16);
    const glm::vec2 size(room.x / static_cast<float>(sheets + (stacked ? 1 : 2)) - gap.x, room.y);
    for (std::size_t i = 0; i < sheets; ++i) {
      Plot plot(sheet_names.at(i), size, time_ruler(), {"channel", -0.5, acquisition.raw.channels - 0.5});
      answer_->sheets.at(i).draw(plot, microseconds(-0.5), microseconds(acquisition.raw.samples - 0.5));
      plot.level(channel, colours::faded(colours::measure, 110));
      plot.legend(sheet_names.at(i), sheets == 1 || i == 1 ? colours::measure : colours::label);
      if (const auto at = plot.mouse(); at && ImGui::IsItemActive())
        channel_ = static_cast<int>(std::lround(at->y));
      zoom_time(plot);
      ImGui::SameLine();
    }
    const glm::vec2 graph(size.x, stacked ? (size.y - gap.y) / 2 : size.y);
    ImGui::BeginGroup();
    draw_trace(graph, sheets, channel);
    if (!stacked) ImGui::SameLine();
    draw_spectrum(graph, sheets, channel);
    ImGui::EndGroup();
  }

  [[nodiscard]] double microseconds(double sample) const {
    const Sampling& sampling = answer_->source->acquisition().sampling;
    return (sampling.start_time + sample / sampling.rate) * 1e6;
  }

  [[nodiscard]] render::Ruler time_ruler() const {
    const glm::dvec2 samples =
        shown_part_ * static_cast<double>(answer_->source->acquisition().raw.samples) - 0.5;
    return {"µs", microseconds(samples.x), microseconds(samples.y)};
  }

  void zoom_time(const Plot& plot) {
    const auto at = plot.mouse();
    if (!at || ImGui::GetIO().MouseWheel == 0) return;
    const double pivot =
        glm::mix(shown_part_.x, shown_part_.y, (at->x - plot.x().first) / (plot.x().last - plot.x().first));
    const glm::dvec2 part =
        glm::clamp(pivot + (shown_part_ - pivot) * std::pow(0.75, ImGui::GetIO().MouseWheel), 0.0, 1.0);
    if (part.y - part.x > 1e-3) shown_part_ = part;
  }

  /// Each trace is scaled to its own peak: decoding divides by the order. Complex samples show their real
  /// part.
  void draw_trace(glm::vec2 size, std::size_t sheets, int channel) {
    Plot plot("trace", size, time_ruler(), {"trace", 1.1, -1.1});
    for (std::size_t i = 0; i < sheets; ++i) {
      const std::span<const Complex> trace = answer_->sheets.at(i).trace(channel);
      double peak = std::numeric_limits<double>::min();
      for (const Complex sample : trace) peak = std::max(peak, std::abs(sample.real()));
      plot.line(outline(trace, peak, static_cast<std::size_t>(plot.box().size().x)),
                sheet_colours.at(sheets == 1 ? 1 : i));
    }
    zoom_time(plot);
  }

  /// The samples that are in sight; where there are many to a column, their least and greatest.
  [[nodiscard]] std::vector<glm::dvec2> outline(std::span<const Complex> trace, double peak,
                                                std::size_t columns) const {
    const auto samples = static_cast<double>(trace.size());
    const auto first = static_cast<std::size_t>(std::max(0.0, shown_part_.x * samples - 1));
    const auto end = static_cast<std::size_t>(std::min(samples, shown_part_.y * samples + 2));
    const std::size_t stride = (end - first) / std::max<std::size_t>(columns, 1) + 1;
    std::vector<glm::dvec2> points;
    for (std::size_t sample = first; sample < end; sample += stride) {
      const auto part = trace.subspan(sample, std::min(stride, end - sample));
      const auto [low, high] = std::minmax_element(part.begin(), part.end(),
                                                   [](Complex a, Complex b) { return a.real() < b.real(); });
      points.emplace_back(microseconds(static_cast<double>(sample)), low->real() / peak);
      if (low != high) points.emplace_back(microseconds(static_cast<double>(sample)), high->real() / peak);
    }
    return points;
  }

  /// Real samples show the Nyquist zone that holds the pulse, in which band-pass sampled echoes have their
  /// true frequency.
  void draw_spectrum(glm::vec2 size, std::size_t sheets, int channel) {
    const Acquisition& acquisition = answer_->source->acquisition();
    const double rate = acquisition.sampling.rate;
    const double centre = (acquisition.pulse.center_frequency - acquisition.sampling.mixing_frequency) / rate;
    const double first = acquisition.raw.complex ? centre - 0.5 : std::floor(2 * centre) / 2;
    const double last = first + (acquisition.raw.complex ? 1 : 0.5);
    const auto megahertz = [&](double cycles) {
      return (cycles * rate + acquisition.sampling.mixing_frequency) / 1e6;
    };
    Plot plot("spectrum", size, {"MHz", megahertz(first), megahertz(last)}, {"dB", 3, -spectrum_range_db});
    plot.grid();
    for (std::size_t i = 0; i < sheets; ++i) {
      const std::vector<double> levels =
          spectrum_db(answer_->sheets.at(i).trace(channel), first, last, spectrum_bins);
      const double peak = std::max(-1e3, *std::max_element(levels.begin(), levels.end()));
      std::vector<glm::dvec2> points;
      points.reserve(spectrum_bins);
      for (int bin = 0; bin < spectrum_bins; ++bin) {
        points.emplace_back(megahertz(first + (last - first) * bin / (spectrum_bins - 1)),
                            levels[bin] - peak);
      }
      plot.line(points, sheet_colours.at(sheets == 1 ? 1 : i));
    }
  }

  bool shows_delayed_ = false;
  DelayedChannelsView delayed_;
  int event_ = 0;
  int channel_ = 0;
  glm::dvec2 shown_part_{0, 1};
  ChannelQuery asked_;
  std::future<std::vector<std::byte>> frame_;
  std::future<ChannelAnswer> coming_;
  std::optional<ChannelAnswer> answer_;
  std::jthread worker_;
};

}  // namespace

Panel channel_panel() {
  return {
      .title = "Channel data",
      .place = Panel::Place::drawer,
      .draw = [panel = std::make_shared<ChannelPanel>()](Workspace& workspace) { panel->draw(workspace); },
      .key = "C"};
}

}  // namespace glbeam::ui
