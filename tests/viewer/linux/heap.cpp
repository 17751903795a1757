#include "tests/viewer/heap.hpp"

#include <malloc.h>

std::size_t glbeam::test::heap_in_use() { return mallinfo2().uordblks + mallinfo2().hblkhd; }
