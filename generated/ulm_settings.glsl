// Generated from meta/ulm_settings.meta. Do not edit.
#define UlmMap_density 0
#define UlmMap_speed 1
