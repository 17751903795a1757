// Paths along straight lines, at one sound speed.

void enter_medium(vec3 point) {}
int record_of(int t) { return t; }

// Half the special-function work of sqrt, on some hardware.
float root(float square) { return square * inversesqrt(square + 1e-30); }

#if PATHS == Paths_any
// From the transmit's origin on. No large lengths are subtracted, so a source may be any distance away.
float path_from_origin(int t, vec3 point) {
  vec3 direction = transmits[t].direction;
  vec3 to_origin = transmits[t].source_to_origin;
  vec3 onward = across(point - transmits[t].origin, transmits[t].axis);
  float ahead = dot(onward + to_origin, direction);
  vec3 focus = transmits[t].axial_focus.xyz;
  if (focus.z > 0.0) {
    float beyond = ahead - focus.y;
    float aside = dot(point - transmits[t].source, transmits[t].axis) - focus.x;
    float detour = aside * aside / max(length(vec2(beyond, aside)) + abs(beyond), 1e-20);
    onward += direction * (beyond < 0.0 ? -detour : detour);
  }
  float farther = dot(onward, onward + 2.0 * to_origin) / max(length(onward + to_origin) + length(to_origin), 1e-20);
  vec3 leads = transmits[t].leads;
  float secant = transmits[t].cone_secant;
  if (secant == 0.0) return leads.x + farther;
  float flat_front = leads.z + dot(onward, direction) * secant;
  return ahead < 0.0 ? max(leads.y - farther, flat_front) : min(leads.x + farther, flat_front);
}

float path_from_firings(int t, vec3 point) {
  bool beyond_focus = transmits[t].cone_secant > 0.0 && dot(point - transmits[t].source, transmits[t].direction) > 0.0;
  float order = beyond_focus ? -1.0 : 1.0;
  float first = 1e30;
  for (int i = 0; i < transmits[t].firing_count; ++i) {
    vec4 firing = firings[transmits[t].first_firing + i];
    first = min(first, order * (firing.w + distance(point, firing.xyz)));
  }
  return order * first;
}
#endif

// The position in the trace at which transmit `t` reaches the point.
float transmit_path(int t, vec3 point) {
#if PATHS == Paths_sources
  vec3 offset = across(point - transmits[t].source, transmits[t].axis);
  return transmits[t].offset + root(dot(offset, offset));
#else
#if PATHS == Paths_any
  if (transmits[t].wave == Wave_delays) return transmits[t].offset + path_from_firings(t, point);
  if (transmits[t].wave != Wave_plane) return transmits[t].offset + path_from_origin(t, point);
#endif
  return transmits[t].offset + dot(point, transmits[t].direction);
#endif
}

float transmit_weight(int t, vec3 point) {
#if TRANSMIT_APODIZATION
  return beam_weight(t, point - transmits[t].origin);
#else
  return 1.0;
#endif
}

// The way back to receiver `r`, which is at `position`, and that receiver's window. Loads return in order, so a
// kernel may load the position a step early, which spares it the wait behind the traces.
float receive_path(int r, vec3 position, vec3 point, out float weight) {
  vec3 offset = point - position;
#if RECEIVER_SHAPE == Receivers_any
  offset = across(offset, receivers[r].axis);
  float depth = dot(offset, receivers[r].normal);
  vec3 lateral = offset - depth * receivers[r].normal;
  float lateral_squared = dot(lateral, lateral);
#else
  float depth = offset.z;
  float lateral_squared = RECEIVER_SHAPE == Receivers_lines ? offset.x * offset.x : dot(offset.xy, offset.xy);
#endif
#if FIT_WINDOW
  float square = fitted_square(r, point, lateral_squared * radius_factor(depth));
  weight = fitted_height * window(clamp(float(faces(depth)) - square, 0.0, 1.0));
#else
  weight = window(clamp(float(faces(depth)) - lateral_squared * radius_factor(depth), 0.0, 1.0));
#endif
  return root(lateral_squared + depth * depth);
}
