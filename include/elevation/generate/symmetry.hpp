#pragma once

#include <elevation/core/result.hpp>

namespace elevation {

/// The ways in which a map of W × H tiles can match itself. The numbers never change.
enum class Symmetry : std::uint8_t {
    none = 0,
    mirror_x = 1,  ///< x with W − 1 − x.
    mirror_y = 2,  ///< y with H − 1 − y.
    mirror_xy = 3, ///< Both mirrors.
    diagonal = 4,  ///< x with y. Square maps only.
    rotate2 = 5,   ///< A half turn.
    rotate4 = 6,   ///< Quarter turns. Square maps only.
    dihedral = 7,  ///< All eight turns and mirrors. Square maps only.
};

inline constexpr std::array<Symmetry, 8> all_symmetries{Symmetry::none,      Symmetry::mirror_x, Symmetry::mirror_y,
                                                        Symmetry::mirror_xy, Symmetry::diagonal, Symmetry::rotate2,
                                                        Symmetry::rotate4,   Symmetry::dihedral};

/// The enumerator's own name, such as "rotate2".
[[nodiscard]] ELEVATION_API const char* name_of(Symmetry symmetry);

/// The reverse of `name_of`. The error lists the names.
[[nodiscard]] ELEVATION_API Result<Symmetry> symmetry_named(std::string_view name);

/// Whether a map of this size can have the symmetry.
[[nodiscard]] ELEVATION_API bool allows_symmetry(Symmetry symmetry, Size size);

/// The tiles that a symmetry makes alike: 1, 2, 4 or 8 of them.
struct Orbit {
    std::array<Tile, 8> tiles{};
    std::size_t count = 0;

    [[nodiscard]] const Tile* begin() const { return tiles.data(); }
    [[nodiscard]] const Tile* end() const { return tiles.data() + count; }
};

/// `tile` first, then each of its other images once: where to repeat a mine or an edit to keep a map fair.
/// Empty if the tile is off the map or the symmetry does not fit it.
[[nodiscard]] ELEVATION_API Orbit orbit_of(Tile tile, Symmetry symmetry, Size size);

namespace detail {

/// One turn or mirror of a map: x and y are exchanged first, and then flipped.
struct Motion {
    bool swap = false;
    bool flip_x = false;
    bool flip_y = false;

    [[nodiscard]] ELEVATION_INLINE constexpr Tile operator()(Tile tile, Size size) const {
        const Tile turned = swap ? Tile{tile.y, tile.x} : tile;
        return {flip_x ? size.width - 1 - turned.x : turned.x, flip_y ? size.height - 1 - turned.y : turned.y};
    }
};

/// Every motion of a symmetry, the identity first. Those at 1, 2 and 4 each double the group of all before them.
[[nodiscard]] ELEVATION_API std::span<const Motion> motions_of(Symmetry symmetry);

/// An error unless `allows_symmetry(symmetry, size)`.
[[nodiscard]] ELEVATION_API Status require_fit(Symmetry symmetry, Size size);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/ramps/symmetry.ipp>
#endif
