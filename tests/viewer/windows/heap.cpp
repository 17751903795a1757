#include "tests/viewer/heap.hpp"

#include <malloc.h>

std::size_t glbeam::test::heap_in_use() {
  std::size_t bytes = 0;
  for (_HEAPINFO entry{}; _heapwalk(&entry) == _HEAPOK;)
    bytes += entry._useflag == _USEDENTRY ? entry._size : 0;
  return bytes;
}
