// An interpreter that exits kills its daemon threads as they take the GIL back, which C++ frames do not
// survive, and unloads the driver under any work that is still running. So its exit first waits for such
// calls to end, and their threads never return to Python.
#pragma once

#include <Python.h>

namespace glbeam::python {

/// Lets other Python threads run for as long as it lives.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

/// Whether another thread is ending the interpreter, so that this one's work is of no use.
bool is_abandoned();

/// For `atexit`.
void await_other_threads();

}  // namespace glbeam::python
