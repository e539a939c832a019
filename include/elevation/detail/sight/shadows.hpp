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

/// A quarter of the tiles round a viewer, mirrored so that both axes lead away from it. Bit 0 of row 0 is its own.
template <class Word>
struct Quadrant {
    static constexpr std::int32_t side = 8 * sizeof(Word);

    Word rows[8 * sizeof(Word)];
};

/// The shadow of each place in a quadrant, row by row. Each is drawn when it is first needed.
template <class Word>
struct alignas(32) ShadowMasks {
    Quadrant<Word> drawn;
    Quadrant<Word> of[64 * sizeof(Word) * sizeof(Word)];
};

template <class Word>
struct ShadowTable {
    ShadowMasks<Word> tiles;
    ShadowMasks<Word> corners; ///< A tile stands for its corner that is farthest from the viewer.
};

/// They depend on no map. Most of their memory is never touched.
struct ShadowTables {
    ShadowTable<std::uint16_t> narrow;
    ShadowTable<std::uint32_t> wide;

    ELEVATION_INLINE void clear() {
        narrow.tiles.drawn = narrow.corners.drawn = {};
        wide.tiles.drawn = wide.corners.drawn = {};
    }
};

} // namespace elevation::detail
