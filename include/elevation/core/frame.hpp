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

    [[nodiscard]] constexpr Point3 to_map(Point3 point) const {
        const Vector3 offset = to_map(point - origin);
        return {offset.x / tile_size, offset.y / tile_size, offset.z / tile_size};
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
};

} // namespace elevation
