#include "core/io/pushed_frames.hpp"

#include "core/io/container/parameter_checks.hpp"
#include "core/io/description/description.hpp"
#include "core/io/read/frames.hpp"
#include "core/io/read/series.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam::io {
namespace {

// Readers keep the frame that they read last, so each new array takes the other of two places.
constexpr std::size_t array_places = 2;

ArrayFormat pushed_format(std::string_view type) {
  if (type == "complex64") return {.number = Number::float32, .complex = true};
  if (type == "complex128") return {.number = Number::float64, .complex = true};
  if (const std::optional<Number> number = number_named(type)) return {.number = *number};
  throw InputError("the type '{}' is unknown; expected int16, float32, complex64 or the like",
                   printable(std::string(type)));
}

std::pair<Role, int> pushed_axis(std::string text) {
  std::erase(text, ' ');
  const std::size_t sign = std::min(text.find('='), text.size());
  const std::string name = text.substr(0, sign);
  const int length = sign < text.size() ? parse_integer(text.substr(sign + 1)).value_or(0) : 0;
  // Until they are arranged, the traces of a list are the channels of one event.
  for (const Role role : {Role::event, Role::channel, Role::sample, Role::iq}) {
    if (length > 0 && role_name(role) == (name == "trace" ? "channel" : name)) return {role, length};
  }
  throw InputError(
      "'{}' is no axis; expected event, channel, trace, sample or iq with its length, as in sample=2048",
      printable(text));
}

}  // namespace

/// Zeros until there is an array.
class PushedFrames::HeldBytes : public Bytes {
 public:
  explicit HeldBytes(std::size_t array_bytes) : array_bytes_(array_bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return array_places * array_bytes_; }
  [[nodiscard]] bool is_concurrent() const override { return true; }

  std::span<const std::byte> array;

 private:
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    if (array.empty()) std::ranges::fill(out, std::byte{0});
    while (!array.empty() && !out.empty()) {
      const auto rest = array.subspan(offset % array_bytes_);
      const std::size_t count = std::min(rest.size(), out.size());
      std::ranges::copy(rest.first(count), out.begin());
      offset += count;
      out = out.subspan(count);
    }
  }

  std::size_t array_bytes_;
};

PushedFrames::PushedFrames(const std::filesystem::path& file, std::string_view type, std::string_view axes,
                           const Settings& settings) {
  ArrayFormat format = pushed_format(type);
  std::vector<Role> roles;
  for (std::size_t start = 0; start <= axes.size();) {
    const std::size_t end = std::min(axes.find(',', start), axes.size());
    const auto [role, length] = pushed_axis(std::string(axes.substr(start, end - start)));
    if (std::ranges::count(roles, role) != 0) throw InputError("the axes name {} twice", role_name(role));
    if (role == Role::iq && (length != 2 || format.complex))
      throw InputError("an iq axis has the length 2, and goes with a real type");
    roles.push_back(role);
    format.shape.push_back(length);
    start = end + 1;
  }
  if (std::ranges::count(roles, Role::sample) == 0) throw InputError("the axes have no sample axis");
  const std::size_t sample_bytes = bytes_of(format.number) * (format.complex ? 2 : 1);
  check_frame_size(format.shape, sample_bytes);
  array_bytes_ = count_of(format.shape) * sample_bytes;

  const std::string name = fmt::format("a frame of {}", axes);
  format.shape.insert(format.shape.begin(), array_places);
  roles.insert(roles.begin(), Role::frame);
  bytes_ = std::make_shared<HeldBytes>(array_bytes_);
  ParameterChecks checks;
  source_ = open_with_parameters(
      file, {flat_array(format, {.bytes = bytes_, .number = format.number}), name, roles}, settings);
  naming(file, [&] { return checks.unverified.verify(endless_patience); });
  acquisition_ = source_->acquisition();
  for (const std::string& warning : checks.warnings) acquisition_.warnings.push_back(printable(warning));
  frames_per_array_ = source_->frame_count() / array_places;
}

void PushedFrames::hold(std::span<const std::byte> arrays) {
  arrays_ = arrays;
  shown_.reset();
}

void PushedFrames::read(std::size_t frame, std::span<std::byte> destination) {
  const std::size_t array = frame / frames_per_array_;
  if (array >= arrays_.size() / array_bytes_) throw std::logic_error("a frame that was not pushed");
  if (std::exchange(shown_, array) != array) {
    bytes_->array = arrays_.subspan(array * array_bytes_, array_bytes_);
    ++turns_;
  }
  source_->read(turns_ % array_places * frames_per_array_ + frame % frames_per_array_, destination);
}

}  // namespace glbeam::io
