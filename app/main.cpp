#include <cstdio>
#include <new>

#include "app/command_line.hpp"
#include "app/early_exit.hpp"
#include "app/messages.hpp"
#include "core/gl/error.hpp"
#include "core/gl/shader_text.hpp"
#include "core/model/error.hpp"
#include "core/os/driver_cache.hpp"
#include "core/os/terminal.hpp"

int main(int argc, char** argv) {
  using namespace glbeam;
  try {
    os::prepare_standard_streams();
    app::explain_crashes();
    app::remove_outputs_on_interrupt();
    os::avoid_full_driver_cache();
    const auto invocation = app::parse_command_line({argv + 1, argv + argc});
    if (invocation && invocation->options.shaders)
      app::say_notes(gl::unused_shader_hints(*invocation->options.shaders));
    const app::ExitCode code = invocation ? invocation->run(invocation->options) : app::exit_success;
    if (std::fflush(stdout) == 0) return code;
    app::say("cannot write to standard output");
  } catch (const InputError& error) {
    app::say(error.what());
    return app::exit_bad_input;
  } catch (const gl::ShaderError& error) {
    std::fprintf(stderr, "glbeam: %s\n", error.what());
  } catch (const std::bad_alloc&) {
    app::say("out of memory");
  } catch (const std::exception& error) {
    app::say(error.what());
  }
  return app::exit_failure;
}
