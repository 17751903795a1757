// Generated from meta/user.meta. Do not edit.
#define STAGE_LANES 128
#define StageFault_beyond_reach 0
#define StageFault_non_finite 1
