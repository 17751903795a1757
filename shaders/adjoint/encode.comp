// The adjoint of decoding: the transposed matrix, which lies as [decoded event][recorded event]. Both sets of traces are
// [channel][event][number].

void main() {
  int number = int(gl_GlobalInvocationID.x);
  int trace = first_trace + int(gl_WorkGroupID.y);
  if (number >= numbers) return;
  int first = trace / events * decoded_events;
  float sum = 0.0;
  for (int line = 0; line < decoded_events; ++line) {
    sum += matrix[line * events + trace % events] * decoded[(first + line) * numbers + number];
  }
  recorded[trace * numbers + number] = sum;
}
