// Generated from meta/ogl_beamformer_lib.meta. Do not edit.
//
// Sends frames to a running `glbeam serve`. The environment variable GLBEAM_SERVER names the instance.
// The library connects on first use, and again after a restart. Call it from one thread at a time.
// Unless stated, a function returns 1 for success, or 0 with the last error set. Units are SI, and angles degrees.
// A function that ends in _at acts on the parameter block given, and its plain twin on block 0.

#define BeamformerMaxChannelCount 256
#define BeamformerMaxEmissionsCount 256
#define BeamformerMaxComputeShaderStages 16
#define BeamformerMaxParameterBlocks 16
#define BeamformerFilterSlots 4
#define BeamformerMaxBacklogFrames 4096
#define BeamformerMaxRawDataFramesInFlight 3
#define BeamformerChunkChannelCount 16

// A pipeline starts with Decode or Demodulate and ends with DAS. Only Sum (averaging) and MinMax (no effect) may
// follow that. CoherencyWeighting and Reshape are not stages.
typedef enum {
  BeamformerShaderKind_Decode = 0,
  BeamformerShaderKind_Filter = 1,
  BeamformerShaderKind_Demodulate = 2,
  BeamformerShaderKind_DAS = 3,
  BeamformerShaderKind_Hilbert = 4,
  BeamformerShaderKind_CoherencyWeighting = 5,
  BeamformerShaderKind_Reshape = 6,
  BeamformerShaderKind_MinMax = 7,
  BeamformerShaderKind_Sum = 8,
  BeamformerShaderKind_Count = 9,
  BeamformerShaderKind_CudaHilbert = 4
} BeamformerShaderKind;

// A complex sample has its real part first.
typedef enum {
  BeamformerDataKind_Int16 = 0,
  BeamformerDataKind_Int16Complex = 1,
  BeamformerDataKind_Float32 = 2,
  BeamformerDataKind_Float32Complex = 3,
  BeamformerDataKind_Float16 = 4,
  BeamformerDataKind_Float16Complex = 5,
  BeamformerDataKind_Count = 6
} BeamformerDataKind;

// RACES, the EPIC kinds and ULM are refused.
typedef enum {
  BeamformerAcquisitionKind_FORCES = 0,
  BeamformerAcquisitionKind_UFORCES = 1,
  BeamformerAcquisitionKind_HERCULES = 2,
  BeamformerAcquisitionKind_RCA_VLS = 3,
  BeamformerAcquisitionKind_RCA_TPW = 4,
  BeamformerAcquisitionKind_UHERCULES = 5,
  BeamformerAcquisitionKind_RACES = 6,
  BeamformerAcquisitionKind_EPIC_FORCES = 7,
  BeamformerAcquisitionKind_EPIC_UFORCES = 8,
  BeamformerAcquisitionKind_EPIC_UHERCULES = 9,
  BeamformerAcquisitionKind_Flash = 10,
  BeamformerAcquisitionKind_HERO_PA = 11,
  BeamformerAcquisitionKind_ULM = 12,
  BeamformerAcquisitionKind_Count = 13
} BeamformerAcquisitionKind;

typedef enum {
  BeamformerDecodeMode_None = 0,
  BeamformerDecodeMode_Hadamard = 1,
  BeamformerDecodeMode_Count = 2
} BeamformerDecodeMode;

// Rows are spaced along y, and columns along x.
typedef enum {
  BeamformerRCAOrientation_None = 0,
  BeamformerRCAOrientation_Rows = 1,
  BeamformerRCAOrientation_Columns = 2,
  BeamformerRCAOrientation_Count = 3
} BeamformerRCAOrientation;

typedef enum {
  BeamformerSamplingMode_2X = 0,
  BeamformerSamplingMode_4X = 1,
  BeamformerSamplingMode_Count = 2
} BeamformerSamplingMode;

typedef enum {
  BeamformerInterpolationMode_Nearest = 0,
  BeamformerInterpolationMode_Linear = 1,
  BeamformerInterpolationMode_Cubic = 2,
  BeamformerInterpolationMode_Count = 3
} BeamformerInterpolationMode;

// A1S2: an event is three traces, and stands for the first less the other two.
typedef enum {
  BeamformerContrastMode_None = 0,
  BeamformerContrastMode_A1S2 = 1,
  BeamformerContrastMode_Count = 2
} BeamformerContrastMode;

typedef enum {
  BeamformerEmissionKind_Sine = 0,
  BeamformerEmissionKind_Chirp = 1,
  BeamformerEmissionKind_Count = 2
} BeamformerEmissionKind;

typedef enum {
  BeamformerFilterKind_Kaiser = 0,
  BeamformerFilterKind_MatchedChirp = 1,
  BeamformerFilterKind_Count = 2
} BeamformerFilterKind;

// Picks the views that show an image. It says nothing of its geometry.
typedef enum {
  BeamformerViewPlaneTag_XZ = 0,
  BeamformerViewPlaneTag_YZ = 1,
  BeamformerViewPlaneTag_XY = 2,
  BeamformerViewPlaneTag_Arbitrary = 3,
  BeamformerViewPlaneTag_Count = 4
} BeamformerViewPlaneTag;

typedef enum {
  BeamformerLiveFeedbackFlags_ImagePlaneOffsets = 0,
  BeamformerLiveFeedbackFlags_TransmitPower = 1,
  BeamformerLiveFeedbackFlags_TGCControlPoints = 2,
  BeamformerLiveFeedbackFlags_SaveData = 3,
  BeamformerLiveFeedbackFlags_SaveNameTag = 4,
  BeamformerLiveFeedbackFlags_StopImaging = 5,
  BeamformerLiveFeedbackFlags_AcquisitionKind = 6,
  BeamformerLiveFeedbackFlags_Count = 7
} BeamformerLiveFeedbackFlags;

typedef enum {
  BeamformerLibErrorKind_None = 0,
  BeamformerLibErrorKind_VersionMismatch = 1,
  BeamformerLibErrorKind_InvalidAccess = 2,
  BeamformerLibErrorKind_ParameterBlockOverflow = 3,
  BeamformerLibErrorKind_ParameterBlockUnallocated = 4,
  BeamformerLibErrorKind_ComputeStageOverflow = 5,
  BeamformerLibErrorKind_InvalidComputeStage = 6,
  BeamformerLibErrorKind_InvalidStartShader = 7,
  BeamformerLibErrorKind_InvalidDemodulationDataKind = 8,
  BeamformerLibErrorKind_InvalidImagePlane = 9,
  BeamformerLibErrorKind_InvalidFilterKind = 10,
  BeamformerLibErrorKind_InvalidDataKind = 11,
  BeamformerLibErrorKind_InvalidContrastMode = 12,
  BeamformerLibErrorKind_BufferOverflow = 13,
  BeamformerLibErrorKind_DataSizeMismatch = 14,
  BeamformerLibErrorKind_WorkQueueFull = 15,
  BeamformerLibErrorKind_ExportSpaceOverflow = 16,
  BeamformerLibErrorKind_SharedMemory = 17,
  BeamformerLibErrorKind_SyncVariable = 18,
  BeamformerLibErrorKind_FrameSizeOverflow = 19,
  BeamformerLibErrorKind_RFDataSizeOverflow = 20,
  BeamformerLibErrorKind_InvalidParameters = 21,
  BeamformerLibErrorKind_ComputeFailed = 22
} BeamformerLibErrorKind;

typedef struct {
  float cycles;
  float frequency;
} BeamformerSineParameters;

typedef struct {
  float duration;
  float min_frequency;
  float max_frequency;
} BeamformerChirpParameters;

// Does not change the image; it is kept in recordings.
typedef struct {
  BeamformerEmissionKind kind;
  union {
    BeamformerSineParameters sine;
    BeamformerChirpParameters chirp;
  };
} BeamformerEmissionParameters;

typedef struct {
  float cutoff_frequency;
  float beta;
  uint32_t length;
} BeamformerKaiserFilterParameters;

// For demodulated samples, subtract the demodulation frequency from both ends of the band.
typedef struct {
  float duration;
  float min_frequency;
  float max_frequency;
} BeamformerMatchedChirpFilterParameters;

typedef struct {
  BeamformerFilterKind kind;
  // The rate that the filter runs at: half the raw rate for a Demodulate stage.
  float sampling_frequency;
  // For chirps only.
  uint32_t complex;
  union {
    BeamformerKaiserFilterParameters kaiser;
    BeamformerMatchedChirpFilterParameters matched_chirp;
  };
} BeamformerFilterParameters;

// Matrices are column-major.
typedef struct {
  // Columns 0 to 2 reach from the first voxel to the last along each index; column 3 is the first voxel.
  float das_voxel_transform[16];
  // From the world to the transducer, whose element 0 is at the origin.
  float xdc_transform[16];
  // Along x and y.
  float xdc_element_pitch[2];
  // Samples in a buffer channel, and buffer channels. Sample s of event e on array line c is at
  // channel_mapping[c] * raw_data_dimensions[0] + e * sample_count + s.
  uint32_t raw_data_dimensions[2];
  // Angle and depth: infinite for a plane wave, negative for a diverging one.
  float focal_vector[2];
  // 16 * transmit + receive, each a BeamformerRCAOrientation.
  uint32_t transmit_receive_orientation;
  // In each event.
  uint32_t sample_count;
  uint32_t channel_count;
  // Events in a frame.
  uint32_t acquisition_count;
  BeamformerAcquisitionKind acquisition_kind;
  BeamformerDecodeMode decode_mode;
  // Not used: it follows from the sampling and demodulation frequencies.
  BeamformerSamplingMode sampling_mode;
  // From the first sample to when the centre of the pulse sets out.
  float time_offset;
  // Use focal_vector for all events.
  uint32_t single_focus;
  // Use transmit_receive_orientation for all events.
  uint32_t single_orientation;
  // Voxels along each index, then the frames that a Sum stage averages.
  int32_t output_points[4];
  float sampling_frequency;
  float demodulation_frequency;
  float speed_of_sound;
  // 0 takes the whole aperture, unweighted.
  float f_number;
  BeamformerInterpolationMode interpolation_mode;
  uint32_t coherency_weighting;
  // Of a Demodulate stage, in pairs of samples; 0 counts as 1.
  uint32_t decimation_rate;
  BeamformerContrastMode contrast_mode;
  BeamformerEmissionParameters emission_parameters;
  // FORCES sent as this many frames; 0 or 1 for off.
  uint32_t readi_group_count;
  uint32_t readi_group;
} BeamformerParameters;

// A whole parameter block but for its filters.
typedef struct {
  // Columns 0 to 2 reach from the first voxel to the last along each index; column 3 is the first voxel.
  float das_voxel_transform[16];
  // From the world to the transducer, whose element 0 is at the origin.
  float xdc_transform[16];
  // Along x and y.
  float xdc_element_pitch[2];
  // Samples in a buffer channel, and buffer channels. Sample s of event e on array line c is at
  // channel_mapping[c] * raw_data_dimensions[0] + e * sample_count + s.
  uint32_t raw_data_dimensions[2];
  // Angle and depth: infinite for a plane wave, negative for a diverging one.
  float focal_vector[2];
  // 16 * transmit + receive, each a BeamformerRCAOrientation.
  uint32_t transmit_receive_orientation;
  // In each event.
  uint32_t sample_count;
  uint32_t channel_count;
  // Events in a frame.
  uint32_t acquisition_count;
  BeamformerAcquisitionKind acquisition_kind;
  BeamformerDecodeMode decode_mode;
  // Not used: it follows from the sampling and demodulation frequencies.
  BeamformerSamplingMode sampling_mode;
  // From the first sample to when the centre of the pulse sets out.
  float time_offset;
  // Use focal_vector for all events.
  uint32_t single_focus;
  // Use transmit_receive_orientation for all events.
  uint32_t single_orientation;
  // Voxels along each index, then the frames that a Sum stage averages.
  int32_t output_points[4];
  float sampling_frequency;
  float demodulation_frequency;
  float speed_of_sound;
  // 0 takes the whole aperture, unweighted.
  float f_number;
  BeamformerInterpolationMode interpolation_mode;
  uint32_t coherency_weighting;
  // Of a Demodulate stage, in pairs of samples; 0 counts as 1.
  uint32_t decimation_rate;
  BeamformerContrastMode contrast_mode;
  BeamformerEmissionParameters emission_parameters;
  // FORCES sent as this many frames; 0 or 1 for off.
  uint32_t readi_group_count;
  uint32_t readi_group;
  // The buffer channel of each array line. It has no default.
  int16_t channel_mapping[256];
  // Entry k is the line of decoded event k + 1.
  int16_t sparse_elements[256];
  uint8_t transmit_receive_orientations[256];
  float steering_angles[256];
  float focal_depths[256];
  // Each a BeamformerShaderKind.
  int32_t compute_stages[16];
  // The filter slot of each Filter or Demodulate stage.
  int32_t compute_stage_parameters[16];
  uint32_t compute_stages_count;
  BeamformerDataKind data_kind;
} BeamformerSimpleParameters;

// The window shows these as controls while `active` is set, and only relays them.
typedef struct {
  uint32_t active;
  // Offer the save controls.
  uint32_t save_enabled;
  // The client does the saving.
  uint32_t save_active;
  uint32_t acquisition_kind;
  // Bit k offers kind k.
  uint64_t acquisition_kind_enabled_flags;
  // 0 to 1.
  float transmit_power;
  // Along the normal of the plane with each tag.
  float image_plane_offsets[4];
  // 0 to 1.
  float tgc_control_points[8];
  int32_t save_name_tag_length;
  // Not ended by a zero.
  uint8_t save_name_tag[128];
} BeamformerLiveImagingParameters;

// The times are rings that hold the latest 32 frames.
typedef struct {
  uint64_t shader_count;
  // The BeamformerShaderKind of each pass that the latest frame took.
  uint32_t shader_ids[16];
  // Seconds, by frame and pass.
  float times[32][16];
  // Seconds between the arrivals of frames.
  float rf_time_deltas[32];
} BeamformerComputeStatsTable;

// 33. It needs no server.
uint32_t beamformer_get_api_version(void);

// Success does not clear the last error. Its string also names the cause.
BeamformerLibErrorKind beamformer_get_last_error(void);
const char *beamformer_get_last_error_string(void);
const char *beamformer_error_string(BeamformerLibErrorKind kind);

// Bounds each call that has no timeout of its own. 0xFFFFFFFF waits for ever. The default, 0, never waits for frames
// to be processed, and gives the server half a second to answer a question.
void beamformer_set_global_timeout(uint32_t timeout_ms);

// Sets block 0 and pushes a frame with the tag XZ. Unless `out` is null, it then waits and copies the image there.
// A timeout of -1 waits for ever. An image is float32 with index 0 running fastest. It is complex if the data is, or if
// the pipeline has Demodulate or Hilbert.
uint32_t beamformer_beamform_data(const BeamformerSimpleParameters *parameters, const void *data, uint32_t bytes, void *out, int32_t timeout_ms);

// Copies a frame and queues it. It waits only while BeamformerMaxRawDataFramesInFlight frames are queued.
// A frame is processed if this succeeds, and not otherwise.
uint32_t beamformer_push_data_with_compute(const void *data, uint32_t bytes, uint32_t plane_tag, uint32_t block);

// Waits for the queued frames, then copies the latest `count` images, oldest first, each at a multiple of 64 bytes.
// Those that do not fit are left out; it fails if none does.
uint32_t beamformer_get_last_frames(void *out, uint64_t bytes, uint32_t count);

// 1 to 16. There is one at first.
uint32_t beamformer_reserve_parameter_blocks(uint32_t count);

// Sets all but the filters, and checks it.
uint32_t beamformer_push_simple_parameters(const BeamformerSimpleParameters *parameters);
uint32_t beamformer_push_simple_parameters_at(const BeamformerSimpleParameters *parameters, uint32_t block);

// These set a part of a block. Whether the parts agree is checked when a frame is pushed.
uint32_t beamformer_push_parameters(const BeamformerParameters *parameters);
uint32_t beamformer_push_parameters_at(const BeamformerParameters *parameters, uint32_t block);
uint32_t beamformer_push_pipeline(const int32_t *stages, uint32_t count, BeamformerDataKind data_kind);
uint32_t beamformer_push_pipeline_at(const int32_t *stages, uint32_t count, BeamformerDataKind data_kind, uint32_t block);
uint32_t beamformer_set_pipeline_stage_parameters(uint32_t stage_index, int32_t filter_slot);
uint32_t beamformer_set_pipeline_stage_parameters_at(uint32_t stage_index, int32_t filter_slot, uint32_t block);

// These set the first `count` entries of an array, 256 at most. A focal vector is an angle and a depth.
uint32_t beamformer_push_channel_mapping(const int16_t *mapping, uint32_t count);
uint32_t beamformer_push_channel_mapping_at(const int16_t *mapping, uint32_t count, uint32_t block);
uint32_t beamformer_push_sparse_elements(const int16_t *elements, uint32_t count);
uint32_t beamformer_push_sparse_elements_at(const int16_t *elements, uint32_t count, uint32_t block);
uint32_t beamformer_push_focal_vectors(const float *vectors, uint32_t count);
uint32_t beamformer_push_focal_vectors_at(const float *vectors, uint32_t count, uint32_t block);
uint32_t beamformer_push_transmit_receive_orientations(const uint8_t *orientations, uint32_t count);
uint32_t beamformer_push_transmit_receive_orientations_at(const uint8_t *orientations, uint32_t count, uint32_t block);

// Acts from the block's next frame on. The slot is taken modulo 4, and the block modulo 16.
uint32_t beamformer_create_filter(const BeamformerFilterParameters *filter, uint8_t slot, uint8_t block);

// The bytes of the largest frame. All ones on error.
uint64_t beamformer_maximum_rf_data_size(void);

// How many such images the server keeps for beamformer_get_last_frames. All ones on error.
uint64_t beamformer_maximum_frames_for_parameters(const BeamformerParameters *parameters);
uint64_t beamformer_maximum_frames_for_simple_parameters(const BeamformerSimpleParameters *parameters);

// Waits for the queued frames first.
uint32_t beamformer_compute_timings(BeamformerComputeStatsTable *table, int32_t timeout_ms);

// Shows the live controls, or hides them.
uint32_t beamformer_set_live_parameters(const BeamformerLiveImagingParameters *parameters);

// The struct that the window edits; null on error. It stays valid while the library is loaded, across restarts too.
BeamformerLiveImagingParameters *beamformer_get_live_parameters(void);

// Clears and returns the lowest BeamformerLiveFeedbackFlags member that the window has raised; -1 if none, or on error.
int32_t beamformer_live_parameters_get_dirty_flag(void);
