// Between a point of a box and its number in memory order.

int number_of(ivec3 point, ivec3 size) { return point.x + size.x * (point.y + size.y * point.z); }

ivec3 point_numbered(int number, ivec3 size) {
  int row = number / size.x;
  return ivec3(number - row * size.x, row % size.y, row / size.y);
}
