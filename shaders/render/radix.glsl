// The steps of a radix pass, for the sort and the selection alike. A workgroup has a lane for each of the shared `bins`.

int own_bin() { return int(gl_LocalInvocationIndex); }

// Digit 0 is the most significant byte of the key; the item's second word follows it.
uint digit_of(uvec2 item, int place) { return (place < 4 ? item.x : item.y) >> (24 - 8 * (place & 3)) & 0xffu; }

void clear_bins() {
  bins[own_bin()] = 0u;
  barrier();
}

// Gives the sum of the counts of the lanes before this one, and leaves each bin's end in `bins`.
uint scan_bins(uint count) {
  uint end = count;
  bins[own_bin()] = end;
  for (int reach = 1; reach < RADIX_BINS; reach *= 2) {
    barrier();
    if (own_bin() >= reach) end += bins[own_bin() - reach];
    barrier();
    bins[own_bin()] = end;
  }
  barrier();
  return end - count;
}
