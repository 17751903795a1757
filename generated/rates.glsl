// Generated from meta/rates.meta. Do not edit.
#define Rate_copy 0
#define Rate_arithmetic 1
#define Rate_cached_loads 2
