#pragma once

// Which of a set of 47 sprites a tile takes, by the neighbours that it merges with. A corner matters only between two
// sides that both merge, which leaves 47 of the 256 cases.

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

inline constexpr std::size_t autotile_count = 47;

/// The neighbours that each code stands for, as `exit_bit`s: the key to arranging a sheet of sprites. Code 0 is a tile
/// alone, and 46 one that merges all round. The numbers never change.
inline constexpr std::array<std::uint8_t, autotile_count> autotile_neighbours{
    0x00, 0x01, 0x04, 0x05, 0x07, 0x10, 0x11, 0x14, 0x15, 0x17, 0x1C, 0x1D, 0x1F, 0x40, 0x41, 0x44,
    0x45, 0x47, 0x50, 0x51, 0x54, 0x55, 0x57, 0x5C, 0x5D, 0x5F, 0x70, 0x71, 0x74, 0x75, 0x77, 0x7C,
    0x7D, 0x7F, 0xC1, 0xC5, 0xC7, 0xD1, 0xD5, 0xD7, 0xDD, 0xDF, 0xF1, 0xF5, 0xF7, 0xFD, 0xFF};

/// The code, 0..46, for each byte of `exit_bit`s of the neighbours that a tile merges with.
inline constexpr std::array<std::uint8_t, 256> autotile_codes = [] {
    std::array<std::uint8_t, 256> codes{};
    for (unsigned neighbours = 0; neighbours < 256; ++neighbours) {
        const unsigned between_sides = neighbours << 1U & (neighbours >> 1U | neighbours << 7U);
        const unsigned mattering = neighbours & (0x55U | between_sides);
        while (autotile_neighbours[codes[neighbours]] != mattering) {
            ++codes[neighbours];
        }
    }
    return codes;
}();

/// The code of a tile of a terrace. It merges wherever it has no lip, as `bake_lips` finds them: with its own level, up
/// and down ramps, under higher ground, and past the map's edge. 0 off the map.
[[nodiscard]] ELEVATION_API std::uint8_t autotile_at(const Tiers& tiers, Tile tile);

/// A grid of water, creep, roads or ground types. Tiles merge with their own kind, and past the map's edge.
struct TileKinds {
    Grid<const std::uint8_t> grid{};
    std::uint8_t bits = 0xFF; ///< Those that make a tile's kind, such as `blocked_by::water` of `blocked`.
};

/// 0 off the grid.
[[nodiscard]] ELEVATION_API std::uint8_t autotile_at(const TileKinds& kinds, Tile tile);

/// `autotile_at` for the tiles of `area`. They need no scratch memory.
[[nodiscard]] ELEVATION_API Status bake_autotiles(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                                  Rect area = everywhere);
[[nodiscard]] ELEVATION_API Status bake_autotiles(const TileKinds& kinds, Grid<std::uint8_t> out, Workspace& workspace,
                                                  Rect area = everywhere);

/// These follow an edit to the tiles of `dirty`, and return the tiles that they wrote again.
[[nodiscard]] ELEVATION_API Result<Rect> update_autotiles(const Tiers& tiers, Rect dirty, Grid<std::uint8_t> out,
                                                          Workspace& workspace);
[[nodiscard]] ELEVATION_API Result<Rect> update_autotiles(const TileKinds& kinds, Rect dirty, Grid<std::uint8_t> out,
                                                          Workspace& workspace);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/shape/autotile.ipp>
#endif
