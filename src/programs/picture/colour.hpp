#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace elevation::picture {

/// sRGB and opacity, each from 0 to 1. The default is clear.
struct Colour {
    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 0;
};

/// From 0xRRGGBB.
[[nodiscard]] constexpr Colour rgb(std::uint32_t hex, float alpha = 1) {
    const auto channel = [hex](unsigned shift) { return static_cast<float>((hex >> shift) & 0xFFU) / 255; };
    return {channel(16), channel(8), channel(0), alpha};
}

inline constexpr Colour white = rgb(0xFFFFFF);
inline constexpr Colour ink = rgb(0x1B1F24);
inline constexpr Colour faint_ink = rgb(0x5C6773);

[[nodiscard]] constexpr Colour mixed(Colour from, Colour to, float share) {
    const auto channel = [share](float a, float b) { return a + (b - a) * share; };
    return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue),
            channel(from.alpha, to.alpha)};
}

/// `paint` laid over an opaque `ground`.
[[nodiscard]] constexpr Colour over(Colour ground, Colour paint) {
    return mixed(ground, {paint.red, paint.green, paint.blue, 1}, paint.alpha);
}

[[nodiscard]] constexpr Colour lit(Colour colour, float light) {
    return {colour.red * light, colour.green * light, colour.blue * light, colour.alpha};
}

[[nodiscard]] constexpr Colour faded(Colour colour, float opacity) {
    return {colour.red, colour.green, colour.blue, colour.alpha * opacity};
}

/// The colour `share` of the way along two or more evenly spaced stops.
[[nodiscard]] constexpr Colour along(std::span<const Colour> stops, double share) {
    const double position = (share > 0 ? std::min(share, 1.0) : 0.0) * static_cast<double>(stops.size() - 1);
    const std::size_t first = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return mixed(stops[first], stops[first + 1], static_cast<float>(position - static_cast<double>(first)));
}

} // namespace elevation::picture
