#include "core/live/controls.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <system_error>

namespace glbeam::live {

Controls::Controls() : memory_(create_memory(sizeof(Board))), mapping_(memory_) {
  if (mapping_.bytes().empty())
    throw std::system_error(errno, std::generic_category(), "cannot share memory");
}

ControlValues Controls::read() const {
  const std::scoped_lock lock(mutex_);
  ControlValues values = board().controls;
  const auto limit = [](float& value, float low) {
    value = std::isnan(value) ? 0 : std::clamp(value, low, 1.0F);
  };
  limit(values.transmit_power, 0);
  for (float& gain : values.tgc_control_points) limit(gain, 0);
  for (float& offset : values.image_plane_offsets) limit(offset, -1);
  values.save_name_tag_length = std::clamp<int>(values.save_name_tag_length, 0, sizeof values.save_name_tag);
  return values;
}

void Controls::relay(BeamformerLiveFeedbackFlags flag, const ControlValues& values) {
  const std::scoped_lock lock(mutex_);
  ControlValues& shared = board().controls;
  switch (flag) {
    case BeamformerLiveFeedbackFlags_ImagePlaneOffsets:
      std::ranges::copy(values.image_plane_offsets, shared.image_plane_offsets);
      break;
    case BeamformerLiveFeedbackFlags_TransmitPower:
      shared.transmit_power = values.transmit_power;
      break;
    case BeamformerLiveFeedbackFlags_TGCControlPoints:
      std::ranges::copy(values.tgc_control_points, shared.tgc_control_points);
      break;
    case BeamformerLiveFeedbackFlags_SaveData:
      shared.save_active = values.save_active;
      break;
    case BeamformerLiveFeedbackFlags_SaveNameTag:
      std::ranges::copy(values.save_name_tag, shared.save_name_tag);
      shared.save_name_tag_length = values.save_name_tag_length;
      break;
    case BeamformerLiveFeedbackFlags_AcquisitionKind:
      shared.acquisition_kind = values.acquisition_kind;
      break;
    default:
      break;
  }
  std::atomic_ref(board().raised_flags).fetch_or(1U << flag);
}

void Controls::move_plane(BeamformerViewPlaneTag tag, double metres) {
  ControlValues values = read();
  values.image_plane_offsets[tag] += static_cast<float>(metres);
  relay(BeamformerLiveFeedbackFlags_ImagePlaneOffsets, values);
}

void Controls::deactivate() {
  const std::scoped_lock lock(mutex_);
  std::atomic_ref(board().controls.active).store(0);
  std::atomic_ref(board().raised_flags).store(0);
}

std::string name_tag(const ControlValues& values) {
  return {values.save_name_tag, values.save_name_tag + values.save_name_tag_length};
}

void set_name_tag(ControlValues& values, std::string_view tag) {
  std::size_t length = std::min(tag.size(), sizeof values.save_name_tag);
  const auto continues_a_character = [&] { return length < tag.size() && (tag[length] & 0xC0) == 0x80; };
  while (length > 0 && continues_a_character()) --length;
  std::ranges::fill(values.save_name_tag, 0);
  std::ranges::copy(tag.substr(0, length), values.save_name_tag);
  values.save_name_tag_length = static_cast<int>(length);
}

}  // namespace glbeam::live
