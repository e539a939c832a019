#pragma once

#include <elevation/core/coordinates.hpp>

namespace elevation::detail {

/// What is hidden from one viewer, a bit a tile: bit `middle` + dx of row `middle` + dy. Beyond `reach` tiles along
/// either axis, the bits mean nothing.
struct Shadows {
    static constexpr std::int32_t longest_reach = 31;
    static constexpr std::int32_t middle = 32;

    std::int32_t reach;
    std::uint64_t rows[2 * middle + 1];

    [[nodiscard]] ELEVATION_INLINE bool covers(std::int32_t dx, std::int32_t dy) const {
        return magnitude(dx) <= reach && magnitude(dy) <= reach;
    }

    [[nodiscard]] ELEVATION_INLINE bool hides(std::int32_t dx, std::int32_t dy) const {
        return ((rows[middle + dy] >> (middle + dx)) & 1U) != 0;
    }

    /// A row, turned so that bit 0 is at `dx`.
    [[nodiscard]] static ELEVATION_INLINE std::uint64_t starting_at(std::uint64_t row, std::int32_t dx) {
        return row >> ((middle + dx) & 63) | row << ((middle - dx) & 63);
    }
};

/// A quadrant is a quarter of the tiles round a viewer, mirrored so that both axes lead away from it. It has a `Word`
/// for each row and as many rows as a `Word` has bits, and bit 0 of row 0 is the viewer's own tile.
template <class Word>
inline constexpr std::int32_t quadrant_side = 8 * sizeof(Word);

/// A band is as many rows of a quadrant as fill 64 bits.
template <class Word>
inline constexpr std::int32_t quadrant_bands = quadrant_side<Word>* quadrant_side<Word> / 64;

/// The shadow of each place in one band, as a quadrant. Each is drawn when it is first needed.
template <class Word>
struct alignas(32) ShadowBand {
    Word masks[65][std::size_t{quadrant_side<Word>}]; ///< The last is empty, and is what a search of no bits finds.
    std::uint64_t drawn;
    std::uint64_t casting; ///< Those that are drawn and not empty.
};

template <class Word>
struct ShadowTable {
    ShadowBand<Word> tiles[std::size_t{quadrant_bands<Word>}];
    ShadowBand<Word> corners[std::size_t{quadrant_bands<Word>}]; ///< Each tile's farthest from the viewer.

    ELEVATION_INLINE void clear() {
        for (std::int32_t band = 0; band < quadrant_bands<Word>; ++band) {
            tiles[band].drawn = tiles[band].casting = corners[band].drawn = corners[band].casting = 0;
        }
    }
};

/// They depend on no map. The narrow one serves a reach of up to 15 tiles.
struct ShadowTables {
    ShadowTable<std::uint16_t> narrow;
    ShadowTable<std::uint32_t> wide;

    ELEVATION_INLINE void clear() {
        narrow.clear();
        wide.clear();
    }
};

} // namespace elevation::detail
