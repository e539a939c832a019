#pragma once

#include <elevation/core/coordinates.hpp>

#include <functional>

namespace elevation::bench {

struct Settings;

/// Writes the distance to the nearest zero of an image with no padding.
using DistanceTransform = std::function<void(const std::uint8_t* image, Size size, float* out)>;

/// William Silversmith's `edt`, which writes exact squares, or nothing if the build did not find it or the user wants
/// no peers.
[[nodiscard]] DistanceTransform installed_edt(const Settings& settings);

} // namespace elevation::bench
