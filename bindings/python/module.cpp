#include "bindings/python/bind.hpp"
#include "core/gl/context.hpp"
#include "core/gl/error.hpp"
#include "core/model/error.hpp"

namespace glbeam::python {
namespace {

// A message may hold a file name that is not UTF-8, and names the command line's options.
void raise_reworded(PyObject* type, const std::exception& error) {
  const nb::object reworded = nb::module_::import_("glbeam._messages").attr("reworded");
  PyErr_SetObject(type, reworded(nb::bytes(error.what())).ptr());
}

void translate_error(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_reworded(static_cast<PyObject*>(input_error), error);
  } catch (const gl::Error& error) {
    raise_reworded(PyExc_RuntimeError, error);
  }
}

void bind_errors(nb::module_& module) {
  PyObject* input_error = PyErr_NewExceptionWithDoc(
      "glbeam.InputError", "Bad input or usage. The message names the cause.", PyExc_ValueError, nullptr);
  module.attr("InputError") = nb::handle(input_error);
  nb::register_exception_translator(translate_error, input_error);
}

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  for (const gl::DeviceInfo& device : gl::list_devices()) names.push_back(device.renderer);
  return names;
}

}  // namespace
}  // namespace glbeam::python

NB_MODULE(_native, module) {
  using namespace glbeam::python;
  module.attr("version") = GLBEAM_VERSION;
  nb::set_leak_warnings(false);  // A daemon thread keeps its objects to the end.
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(await_other_threads));
  bind_errors(module);
  bind_settings(module);
  bind_sources(module);
  bind_beamformer(module);
  bind_results(module);
  bind_flow(module);
  bind_localization(module);
  module.def("devices", device_names, ReleasesGil());
}
