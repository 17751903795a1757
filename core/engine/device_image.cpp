#include "core/engine/device_image.hpp"

namespace glbeam {

Image download(const DeviceImage& image) { return {image.shape, image.values.read<float>()}; }

}  // namespace glbeam
