// Queues a range of items, as (first, count), for the passes of a digit: a short one as a run for the bitonic sort,
// a long one as a segment, and as the tiles of that segment, for a radix pass.

void enqueue(int place, ivec2 range) {
  if (range.y == 0) return;
  if (range.y <= SORT_RUN) {
    runs[atomicAdd(queues[place].runs.x, 1)] = range;
    return;
  }
  int segment = atomicAdd(queues[place].segments.x, 1);
  next_segments[segment] = range;
  int tile = atomicAdd(queues[place].tiles.x, (range.y + SORT_TILE - 1) / SORT_TILE);
  for (int from = 0; from < range.y; from += SORT_TILE) {
    next_tiles[tile++] = ivec4(range.x + from, min(range.y - from, SORT_TILE), segment, 0);
  }
}
