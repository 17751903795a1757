#include "core/graph/device_image.hpp"

namespace glbeam {

Image download(const DeviceImage& image) { return {image.shape, image.values.read<float>()}; }

}  // namespace glbeam
