// Generated from meta/user.meta. Do not edit.
#define STAGE_LANES 128
