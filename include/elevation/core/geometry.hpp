#pragma once

#include <elevation/core/coordinates.hpp>
#include <elevation/core/missing.hpp>

namespace elevation {

/// A position on the map, in tiles. Doubles, because floats are 0.008 apart at the far end of a streamed world.
struct Point2 {
    double x = 0;
    double y = 0;

    friend ELEVATION_INLINE constexpr bool operator==(Point2, Point2) = default;
};

/// A position in space, in tiles: x east, y north, z up.
struct Point3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend ELEVATION_INLINE constexpr bool operator==(Point3, Point3) = default;
};

/// A direction or an offset.
struct Vector3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend ELEVATION_INLINE constexpr bool operator==(Vector3, Vector3) = default;
};

/// Three floats as a GPU takes them: a normal, or a position from a nearby origin.
struct Float3 {
    float x = 0;
    float y = 0;
    float z = 0;

    friend ELEVATION_INLINE constexpr bool operator==(Float3, Float3) = default;
};

/// A half-line. The direction may have any length but zero.
struct Ray {
    Point3 origin{};
    Vector3 direction{};
};

[[nodiscard]] ELEVATION_INLINE constexpr Point2 centre_of(Tile tile) { return {tile.x + 0.5, tile.y + 0.5}; }

/// The tile that holds a point. It may be off the map, and is if the point is not finite.
[[nodiscard]] constexpr Tile tile_at(Point2 point) {
    const auto whole_part = [](double value) {
        const double bounded = is_missing(value) ? INT32_MIN : detail::clamped<double>(value, INT32_MIN, INT32_MAX);
        const auto whole = static_cast<std::int32_t>(bounded);
        return whole > bounded ? whole - 1 : whole;
    };
    return {whole_part(point.x), whole_part(point.y)};
}

/// A point as seen from above.
[[nodiscard]] ELEVATION_INLINE constexpr Point2 flattened(Point3 point) { return {point.x, point.y}; }

[[nodiscard]] ELEVATION_INLINE constexpr Point3 operator+(Point3 point, Vector3 offset) {
    return {point.x + offset.x, point.y + offset.y, point.z + offset.z};
}

[[nodiscard]] ELEVATION_INLINE constexpr Vector3 operator-(Point3 to, Point3 from) {
    return {to.x - from.x, to.y - from.y, to.z - from.z};
}

[[nodiscard]] ELEVATION_INLINE constexpr Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

[[nodiscard]] ELEVATION_INLINE constexpr Vector3 operator*(Vector3 vector, double factor) {
    return {vector.x * factor, vector.y * factor, vector.z * factor};
}

[[nodiscard]] ELEVATION_INLINE constexpr double dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

[[nodiscard]] ELEVATION_INLINE constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

namespace detail {

template <class Triple>
[[nodiscard]] ELEVATION_INLINE constexpr Float3 floats_of(Triple value) {
    return {static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.z)};
}

} // namespace detail
} // namespace elevation
