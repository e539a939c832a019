#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/missing.hpp>

namespace elevation {

// The numbers of these enumerators never change.
enum class UpAxis : std::uint8_t { y = 0, z = 1 };
enum class Handedness : std::uint8_t { right = 0, left = 1 };

/// An engine's space, and the way between it and the map's. East is +x in all of them; north follows from the rest.
///
/// | frame           | east | north | up |
/// |-----------------|------|-------|----|
/// | default         | +x   | +y    | +z |
/// | `unreal`        | +x   | −y    | +z |
/// | `unity`         | +x   | +z    | +y |
/// | `godot`, `ogre` | +x   | −z    | +y |
struct Frame {
    UpAxis up = UpAxis::z;
    Handedness handedness = Handedness::right;
    double tile_size = 1;          ///< Engine units per tile; above 0.
    Point3 origin{};               ///< Where the map's (0, 0, 0) lies in the engine.
    bool clockwise_fronts = false; ///< Whether the engine draws triangles that look clockwise on screen.

    /// Unreal keeps the indices of a mirrored mesh the other way round from Unity, though both are left-handed.
    [[nodiscard]] static constexpr Frame unreal(double tile_size = 100, Point3 origin = {}) {
        return {UpAxis::z, Handedness::left, tile_size, origin, false};
    }
    [[nodiscard]] static constexpr Frame unity(double tile_size = 1, Point3 origin = {}) {
        return {UpAxis::y, Handedness::left, tile_size, origin, true};
    }
    [[nodiscard]] static constexpr Frame godot(double tile_size = 1, Point3 origin = {}) {
        return {UpAxis::y, Handedness::right, tile_size, origin, true};
    }
    /// Also the space of glTF.
    [[nodiscard]] static constexpr Frame ogre(double tile_size = 1, Point3 origin = {}) {
        return {UpAxis::y, Handedness::right, tile_size, origin, false};
    }

    /// Directions turn, and keep their length.
    [[nodiscard]] constexpr Vector3 to_engine(Vector3 direction) const {
        const double north = north_is_negative() ? -direction.y : direction.y;
        return up == UpAxis::z ? Vector3{direction.x, north, direction.z} : Vector3{direction.x, direction.z, north};
    }

    [[nodiscard]] constexpr Vector3 to_map(Vector3 direction) const {
        const double north = up == UpAxis::z ? direction.y : direction.z;
        return {direction.x, north_is_negative() ? -north : north, up == UpAxis::z ? direction.z : direction.y};
    }

    /// So do normals. A position in floats must go as a `Point3`, to be moved and scaled too.
    [[nodiscard]] constexpr Float3 normal_to_engine(Float3 normal) const {
        return detail::floats_of(to_engine(Vector3{normal.x, normal.y, normal.z}));
    }

    [[nodiscard]] constexpr Float3 normal_to_map(Float3 normal) const {
        return detail::floats_of(to_map(Vector3{normal.x, normal.y, normal.z}));
    }

    [[nodiscard]] constexpr Point3 to_engine(Point3 point) const {
        return origin + to_engine(point - Point3{}) * tile_size;
    }

    /// A point that only rounding keeps off a tile's edge, in doubles or in the engine's floats, lands on that edge.
    /// So the map's own edges and corners are on the map at any `tile_size`. No point moves by over 1/256 tile.
    [[nodiscard]] constexpr Point3 to_map(Point3 point) const {
        const Vector3 at = to_map(Vector3{point.x, point.y, point.z});
        const Vector3 zero = to_map(Vector3{origin.x, origin.y, origin.z});
        return {tiles_between(zero.x, at.x), tiles_between(zero.y, at.y), (at.z - zero.z) / tile_size};
    }

    [[nodiscard]] constexpr Ray to_engine(const Ray& ray) const {
        return {to_engine(ray.origin), to_engine(ray.direction)};
    }

    [[nodiscard]] constexpr Ray to_map(const Ray& ray) const { return {to_map(ray.origin), to_map(ray.direction)}; }

    /// The middle of a tile, `height` tiles up, in the engine.
    [[nodiscard]] constexpr Point3 centre_of(Tile tile, double height = 0) const {
        return to_engine(Point3{tile.x + 0.5, tile.y + 0.5, height});
    }

    /// The tile under a point of the engine. It may be off the map, and is if the point is not finite.
    [[nodiscard]] constexpr Tile tile_at(Point3 point) const { return elevation::tile_at(flattened(to_map(point))); }

private:
    [[nodiscard]] constexpr bool north_is_negative() const {
        return (up == UpAxis::z) == (handedness == Handedness::left);
    }

    [[nodiscard]] static constexpr bool fits_float(double value) {
        return detail::magnitude(value) < 1e30 && static_cast<double>(static_cast<float>(value)) == value;
    }

    /// Along one axis, in the engine's units.
    [[nodiscard]] constexpr double tiles_between(double zero, double at) const {
        const double tiles = (at - zero) / tile_size;
        if (is_missing(tiles) || detail::magnitude(tiles) > 1e9) {
            return tiles;
        }
        const auto whole = static_cast<double>(static_cast<std::int32_t>(tiles < 0 ? tiles - 0.5 : tiles + 0.5));
        if (detail::magnitude(tiles - whole) > 1.0 / 256) {
            return tiles;
        }
        const double edge = zero + whole * tile_size;
        const bool is_exact = fits_float(tile_size) && fits_float(zero) && fits_float(edge);
        const double rounding = is_exact ? 0 : fits_float(at) ? 0x1p-22 : 0x1p-50;
        const double reach = detail::magnitude(zero) + detail::magnitude(whole * tile_size);
        return detail::magnitude(at - edge) <= rounding * reach ? whole : tiles;
    }
};

} // namespace elevation
