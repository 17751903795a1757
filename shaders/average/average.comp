// Folds one more image into a running mean, of which it is number `place`, counted from 1.

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i < count) mean[i] = place == 1 ? term[i] : mean[i] + (term[i] - mean[i]) / float(place);
}
