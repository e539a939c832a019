#pragma once

#include <elevation/core/detail/std_basic.hpp>

namespace elevation {

/// The pixel of a picture that lies at the map's (0, 0). With `bottom_left`, the top of the picture is north.
enum class ImageOrigin : std::uint8_t { bottom_left, top_left };

} // namespace elevation
