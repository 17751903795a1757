// Each frame's packed traces are scaled by a power of two, which is exact, so that their bound lies just below 512.
// Half floats can then sum 64 terms without overflow and still hold signals 120 dB down, and squares fit a float.

// `peak` is the bits of the frame's largest raw magnitude; 2^gain_exponent bounds the front end's gain.
int scale_exponent(uint peak) { return clamp(9 - (int(peak >> 23) - 126) - gain_exponent, -120, 120); }

float power_of_two(int exponent) { return intBitsToFloat((127 + exponent) << 23); }
