#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/generate/altitude.hpp>

#include "support/maps.hpp"

#include <cmath>

namespace elevation::test {

/// A layer of `size` values that holds `value(x, y)`.
template <class T, class At = Tile, class Function>
Layer<T, At> tabulate(Size size, Function value) {
    Layer<T, At> layer = must(Layer<T, At>::create(size));
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            layer[{x, y}] = static_cast<T>(value(x, y));
        }
    }
    return layer;
}

/// The altitude over `size` tiles that is `height(x, y)` at each corner.
template <class Function>
Altitude altitude_of(Size size, Function height) {
    return must(Altitude::create(tabulate<float, Corner>(size.corners(), height)));
}

inline Altitude rolling_altitude(Size size, std::uint64_t seed = 1, AltitudeBounds bounds = {}) {
    Workspace workspace;
    return must(Altitude::create(size, AltitudeNoise{.seed = seed, .bounds = bounds}, workspace));
}

inline bool is_close(double a, double b, double tolerance = 1e-5) { return std::abs(a - b) <= tolerance; }

/// The first cell of `size` where `holds(x, y)` is false: `CHECK(first_against(size, ...) == nowhere)`.
template <class Function>
std::string first_against(Size size, Function holds) {
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            if (!holds(x, y)) {
                return Error{ErrorCode{}, Tile{x, y}}.message();
            }
        }
    }
    return {};
}

inline constexpr const char* nowhere = "";

} // namespace elevation::test
