#pragma once

#include <elevation/detail/base/std_basic.hpp>

namespace elevation {

/// The pixel of a picture that lies at the map's (0, 0). With `bottom_left`, the top of the picture is north. The
/// numbers never change.
enum class ImageOrigin : std::uint8_t { bottom_left = 0, top_left = 1 };

} // namespace elevation
