// Draws the edges of the box and the planes over a 3-D view. They also hide the stairs along each silhouette.

// `color` is of what lies at `depth`, and lets `transparency` of what is behind it through.
vec3 with_outlines(vec3 color, vec2 pixel, float depth, float transparency) {
  for (int number = 0; number < outline_count; ++number) {
    vec4 ends = outlines[number].ends;
    vec2 span = ends.zw - ends.xy;
    float along = clamp(dot(pixel - ends.xy, span) / max(dot(span, span), 1e-6), 0.0, 1.0);
    float cover = min(0.5 + 0.5 * outlines[number].width - distance(pixel - ends.xy, span * along), 1.0);
    if (cover <= 0) continue;
    vec2 nearness = outlines[number].nearness;
    if (1 / mix(nearness.x, nearness.y, along) > depth + outline_depth) cover *= transparency;
    vec4 ink = unpackUnorm4x8(outlines[number].color);
    color = mix(color, ink.rgb, cover * ink.a);
  }
  return color;
}
