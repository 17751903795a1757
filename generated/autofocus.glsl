// Generated from meta/autofocus.meta. Do not edit.
#define SHARPNESS_RUN 64
