// The functions of ogl_beamformer_lib.h, but for the error strings.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdio>
#include <cstring>
#include <numeric>

#include "bindings/client/connection.hpp"
#include "bindings/client/failure.hpp"

namespace {

using glbeam::client::Deadline;
using glbeam::client::fail;
using glbeam::live::Block;
using glbeam::live::Reply;
using glbeam::live::Request;

constexpr uint64_t all_ones = ~uint64_t{0};

glbeam::client::Connection connection;
int64_t global_timeout_ms = 0;

Deadline global_deadline() { return Deadline(global_timeout_ms); }

bool given(const void* pointer) {
  return pointer != nullptr || fail(BeamformerLibErrorKind_InvalidParameters, "a pointer is null");
}

bool passes(BeamformerLibErrorKind error, const char* cause = "") {
  return error == BeamformerLibErrorKind_None || fail(error, cause);
}

Block* reserved_block(uint32_t block, const Deadline& deadline = global_deadline()) {
  if (!connection.open(deadline)) return nullptr;
  glbeam::live::Board& board = connection.board();
  if (block < std::min<uint32_t>(board.block_count, BeamformerMaxParameterBlocks))
    return &board.blocks[block];
  fail(BeamformerLibErrorKind_ParameterBlockUnallocated);
  return nullptr;
}

BeamformerSimpleParameters* block_for_array(const void* values, uint32_t count, uint32_t block) {
  if (count > BeamformerMaxChannelCount) {
    fail(BeamformerLibErrorKind_BufferOverflow, "an array has at most 256 entries");
    return nullptr;
  }
  Block* stored = count == 0 || given(values) ? reserved_block(block) : nullptr;
  return stored != nullptr ? &stored->parameters : nullptr;
}

template <class Value, class Member>
bool set_array(Member member, const Value* values, uint32_t count, uint32_t block) {
  BeamformerSimpleParameters* stored = block_for_array(values, count, block);
  if (stored != nullptr) std::copy_n(values, count, stored->*member);
  return stored != nullptr;
}

bool set_whole_block(const BeamformerSimpleParameters* parameters, uint32_t block, const Deadline& deadline) {
  Block* stored = given(parameters) ? reserved_block(block, deadline) : nullptr;
  if (stored == nullptr) return false;
  Block changed = *stored;
  changed.parameters = *parameters;
  // A mapping that is still all zeros may yet be pushed. A frame is refused until it is.
  auto& mapping = changed.parameters.channel_mapping;
  if (std::all_of(std::begin(mapping), std::end(mapping), [](int16_t channel) { return channel == 0; }))
    std::iota(std::begin(mapping), std::end(mapping), int16_t{0});
  const Reply* verdict = connection.check(block, changed, deadline);
  if (verdict == nullptr) return false;
  // The filters may yet be created. The server looks at them last.
  if (verdict->error != BeamformerLibErrorKind_InvalidFilterKind && !passes(verdict->error, verdict->cause))
    return false;
  stored->parameters = *parameters;
  return true;
}

// The bytes of the frame's image; 0 if the frame was refused.
uint64_t push_frame(const void* data, uint32_t bytes, uint32_t tag, uint32_t block, const Deadline& deadline,
                    const BeamformerSimpleParameters* parameters = nullptr) {
  if (tag >= BeamformerViewPlaneTag_Count) return fail(BeamformerLibErrorKind_InvalidImagePlane);
  const Block* stored = given(data) ? reserved_block(block, deadline) : nullptr;
  if (stored == nullptr) return 0;
  // Another client may write the stored block at any time.
  Block contents = *stored;
  if (parameters != nullptr) contents.parameters = *parameters;
  const Reply* verdict = connection.check(block, contents, deadline);
  if (verdict == nullptr || !passes(verdict->error, verdict->cause)) return 0;
  if (bytes != verdict->frame_bytes) {
    char cause[100];
    std::snprintf(cause, sizeof cause, "raw_data_dimensions call for %llu bytes, not %u",
                  static_cast<unsigned long long>(verdict->frame_bytes), bytes);
    return fail(BeamformerLibErrorKind_DataSizeMismatch, cause);
  }
  const uint64_t image_bytes = verdict->image_bytes;
  return connection.push({static_cast<const std::byte*>(data), bytes}, block, tag, deadline) ? image_bytes
                                                                                             : 0;
}

template <class AnyParameters>
uint64_t images_kept(const AnyParameters* parameters) {
  if (!given(parameters) || !connection.open(global_deadline())) return all_ones;
  uint64_t images = connection.welcome().image_bytes / (2 * sizeof(float));
  for (int axis = 0; axis < 3; ++axis) images /= std::max(parameters->output_points[axis], 1);
  return std::min<uint64_t>(images, BeamformerMaxBacklogFrames);
}

}  // namespace

uint32_t beamformer_get_api_version() { return 33; }

void beamformer_set_global_timeout(uint32_t timeout_ms) {
  global_timeout_ms = timeout_ms == UINT32_MAX ? -1 : int64_t{timeout_ms};
}

uint32_t beamformer_beamform_data(const BeamformerSimpleParameters* parameters, const void* data,
                                  uint32_t bytes, void* out, int32_t timeout_ms) {
  const Deadline deadline(timeout_ms);
  if (!set_whole_block(parameters, 0, deadline)) return 0;
  const uint64_t image_bytes = push_frame(data, bytes, BeamformerViewPlaneTag_XZ, 0, deadline, parameters);
  if (image_bytes == 0) return 0;
  return out == nullptr ||
         connection.fetch(Request::Kind::own_image, 1, {static_cast<std::byte*>(out), image_bytes}, deadline);
}

uint32_t beamformer_push_data_with_compute(const void* data, uint32_t bytes, uint32_t plane_tag,
                                           uint32_t block) {
  return push_frame(data, bytes, plane_tag, block, global_deadline()) != 0;
}

uint32_t beamformer_get_last_frames(void* out, uint64_t bytes, uint32_t count) {
  const Deadline deadline = global_deadline();
  if (!given(out) || !connection.open(deadline)) return 0;
  const uint64_t most =
      connection.welcome().image_bytes + BeamformerMaxBacklogFrames * glbeam::live::image_alignment;
  return connection.fetch(Request::Kind::images, count, {static_cast<std::byte*>(out), std::min(bytes, most)},
                          deadline);
}

uint32_t beamformer_compute_timings(BeamformerComputeStatsTable* table, int32_t timeout_ms) {
  const Deadline deadline(timeout_ms);
  return given(table) && connection.open(deadline) &&
         connection.fetch(Request::Kind::timings, 1, std::as_writable_bytes(std::span(table, 1)), deadline);
}

uint32_t beamformer_reserve_parameter_blocks(uint32_t count) {
  if (count > BeamformerMaxParameterBlocks) return fail(BeamformerLibErrorKind_ParameterBlockOverflow);
  if (count == 0) return fail(BeamformerLibErrorKind_ParameterBlockUnallocated, "at least one is needed");
  if (!connection.open(global_deadline())) return 0;
  connection.board().block_count = count;
  return 1;
}

uint32_t beamformer_push_simple_parameters_at(const BeamformerSimpleParameters* parameters, uint32_t block) {
  return set_whole_block(parameters, block, global_deadline());
}

uint32_t beamformer_push_parameters_at(const BeamformerParameters* parameters, uint32_t block) {
  static_assert(offsetof(BeamformerSimpleParameters, channel_mapping) == sizeof *parameters);
  Block* stored = given(parameters) ? reserved_block(block) : nullptr;
  if (stored == nullptr) return 0;
  if (parameters->contrast_mode >= BeamformerContrastMode_Count)
    return fail(BeamformerLibErrorKind_InvalidContrastMode);
  std::memcpy(&stored->parameters, parameters, sizeof *parameters);
  return 1;
}

uint32_t beamformer_push_pipeline_at(const int32_t* stages, uint32_t count, BeamformerDataKind data_kind,
                                     uint32_t block) {
  if (!given(stages) || !passes(glbeam::live::pipeline_error(stages, count, data_kind))) return 0;
  Block* stored = reserved_block(block);
  if (stored == nullptr) return 0;
  std::copy_n(stages, count, stored->parameters.compute_stages);
  stored->parameters.compute_stages_count = count;
  stored->parameters.data_kind = data_kind;
  return 1;
}

uint32_t beamformer_set_pipeline_stage_parameters_at(uint32_t stage_index, int32_t filter_slot,
                                                     uint32_t block) {
  Block* stored = reserved_block(block);
  if (stored == nullptr) return 0;
  stored->parameters.compute_stage_parameters[stage_index % BeamformerMaxComputeShaderStages] = filter_slot;
  return 1;
}

uint32_t beamformer_push_channel_mapping_at(const int16_t* mapping, uint32_t count, uint32_t block) {
  return set_array(&BeamformerSimpleParameters::channel_mapping, mapping, count, block);
}

uint32_t beamformer_push_sparse_elements_at(const int16_t* elements, uint32_t count, uint32_t block) {
  return set_array(&BeamformerSimpleParameters::sparse_elements, elements, count, block);
}

uint32_t beamformer_push_transmit_receive_orientations_at(const uint8_t* orientations, uint32_t count,
                                                          uint32_t block) {
  return set_array(&BeamformerSimpleParameters::transmit_receive_orientations, orientations, count, block);
}

uint32_t beamformer_push_focal_vectors_at(const float* vectors, uint32_t count, uint32_t block) {
  BeamformerSimpleParameters* stored = block_for_array(vectors, count, block);
  if (stored == nullptr) return 0;
  for (std::size_t event = 0; event < count; ++event) {
    stored->steering_angles[event] = vectors[2 * event];
    stored->focal_depths[event] = vectors[2 * event + 1];
  }
  return 1;
}

uint32_t beamformer_push_simple_parameters(const BeamformerSimpleParameters* parameters) {
  return beamformer_push_simple_parameters_at(parameters, 0);
}

uint32_t beamformer_push_parameters(const BeamformerParameters* parameters) {
  return beamformer_push_parameters_at(parameters, 0);
}

uint32_t beamformer_push_pipeline(const int32_t* stages, uint32_t count, BeamformerDataKind data_kind) {
  return beamformer_push_pipeline_at(stages, count, data_kind, 0);
}

uint32_t beamformer_set_pipeline_stage_parameters(uint32_t stage_index, int32_t filter_slot) {
  return beamformer_set_pipeline_stage_parameters_at(stage_index, filter_slot, 0);
}

uint32_t beamformer_push_channel_mapping(const int16_t* mapping, uint32_t count) {
  return beamformer_push_channel_mapping_at(mapping, count, 0);
}

uint32_t beamformer_push_sparse_elements(const int16_t* elements, uint32_t count) {
  return beamformer_push_sparse_elements_at(elements, count, 0);
}

uint32_t beamformer_push_transmit_receive_orientations(const uint8_t* orientations, uint32_t count) {
  return beamformer_push_transmit_receive_orientations_at(orientations, count, 0);
}

uint32_t beamformer_push_focal_vectors(const float* vectors, uint32_t count) {
  return beamformer_push_focal_vectors_at(vectors, count, 0);
}

uint32_t beamformer_create_filter(const BeamformerFilterParameters* filter, uint8_t slot, uint8_t block) {
  if (!given(filter)) return 0;
  if (filter->kind >= BeamformerFilterKind_Count)
    return fail(BeamformerLibErrorKind_InvalidFilterKind, "its kind is unknown");
  if (!connection.open(global_deadline())) return 0;
  Block& stored = connection.board().blocks[block % BeamformerMaxParameterBlocks];
  stored.filters[slot % BeamformerFilterSlots] = *filter;
  stored.filter_created[slot % BeamformerFilterSlots] = 1;
  return 1;
}

uint64_t beamformer_maximum_rf_data_size() {
  return connection.open(global_deadline()) ? connection.welcome().frame_bytes : all_ones;
}

uint64_t beamformer_maximum_frames_for_parameters(const BeamformerParameters* parameters) {
  return images_kept(parameters);
}

uint64_t beamformer_maximum_frames_for_simple_parameters(const BeamformerSimpleParameters* parameters) {
  return images_kept(parameters);
}

uint32_t beamformer_set_live_parameters(const BeamformerLiveImagingParameters* parameters) {
  if (!given(parameters) || !connection.open(global_deadline())) return 0;
  glbeam::live::Board& board = connection.board();
  // A Stop that an earlier run left unread is not meant for this one.
  if (board.controls.active == 0) std::atomic_ref(board.raised_flags).store(0);
  board.controls = *parameters;
  return 1;
}

BeamformerLiveImagingParameters* beamformer_get_live_parameters() {
  return connection.open(global_deadline()) ? &connection.board().controls : nullptr;
}

int32_t beamformer_live_parameters_get_dirty_flag() {
  if (!connection.open(global_deadline())) return -1;
  const std::atomic_ref flags(connection.board().raised_flags);
  const uint32_t raised = flags.load();
  if (raised == 0) return -1;
  const int lowest = std::countr_zero(raised);
  flags.fetch_and(~(1U << lowest));
  return lowest;
}
