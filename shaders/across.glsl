// `offset` less its part along the unit vector `axis`; a zero axis leaves it whole.
vec3 across(vec3 offset, vec3 axis) { return offset - axis * dot(offset, axis); }
