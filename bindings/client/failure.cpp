#include "bindings/client/failure.hpp"

#include <cstdio>
#include <iterator>

namespace glbeam::client {
namespace {

constexpr const char* error_strings[]{
    "no error",
    "the library and the server are of different versions",
    "the server has exited",
    "there are at most 16 parameter blocks",
    "the parameter block is not reserved",
    "a pipeline has at most 16 stages",
    "a stage is unknown or out of place, or the pipeline has no DAS",
    "a pipeline starts with Decode or Demodulate",
    "complex samples cannot be demodulated",
    "the plane tag is unknown",
    "the filter is not valid",
    "the data kind is unknown",
    "the contrast mode is unknown",
    "a buffer is too large",
    "the size of the data does not match the parameters",
    "the server has too much to do",
    "there is no room for the result",
    "no server can be reached; start `glbeam serve`",
    "timed out",
    "the image is too large",
    "the frame is too large",
    "the parameters are not valid",
    "an earlier frame could not be processed",
};
static_assert(std::size(error_strings) == BeamformerLibErrorKind_ComputeFailed + 1);

live::ErrorKind last_error = BeamformerLibErrorKind_None;
char last_error_text[400] = "no error";

}  // namespace

bool fail(live::ErrorKind kind, const char* cause) {
  last_error = kind;
  std::snprintf(last_error_text, sizeof last_error_text, "%s%s%s", beamformer_error_string(kind),
                cause[0] != '\0' ? ": " : "", cause);
  return false;
}

}  // namespace glbeam::client

BeamformerLibErrorKind beamformer_get_last_error() { return glbeam::client::last_error; }

const char* beamformer_get_last_error_string() { return glbeam::client::last_error_text; }

const char* beamformer_error_string(BeamformerLibErrorKind kind) {
  using glbeam::client::error_strings;
  return kind < std::size(error_strings) ? error_strings[kind] : "unknown error";
}
