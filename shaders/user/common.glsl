// What every user's stage may use. All names without stage_ in front are public; see docs/stages.md.

#include "complex.glsl"

uniform float sound_speed;
uniform float center_frequency;

vec2 conjugate(vec2 value) { return vec2(value.x, -value.y); }

// Runs the user's main, and gives the chosen output.
vec2 stage_result();
