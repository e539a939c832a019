#pragma once

// What every source of altitude must satisfy.

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// In tiles, either side of zero. Floats are 1/16 apart there.
inline constexpr float altitude_limit = 1e6F;

/// The corners of at least one tile.
template <class T>
Status require_corners(const char* name, CornerGrid<T> grid) {
    if (grid.width() < 2 || grid.height() < 2) {
        return Error{ErrorCode::size_mismatch, name, " is ", grid.size(), ", and must be at least 2 x 2 corners"};
    }
    ELEVATION_TRY(require_map_size({grid.width() - 1, grid.height() - 1}));
    return require_grid(name, grid, grid.size());
}

template <class At>
Status require_values_between(const char* name, Grid<const float, At> grid, float low, float high) {
    const auto is_wrong = [low, high](float value) {
        return static_cast<unsigned>(is_missing(value)) | static_cast<unsigned>(value < low) |
               static_cast<unsigned>(value > high);
    };
    for (std::int32_t y = 0; y < grid.height(); ++y) {
        // With no early exit, compilers vectorise this.
        const float* const row = grid.row(y);
        unsigned any_wrong = 0;
        for (std::int32_t x = 0; x < grid.width(); ++x) {
            any_wrong |= is_wrong(row[x]);
        }
        for (std::int32_t x = 0; any_wrong != 0 && x < grid.width(); ++x) {
            if (is_wrong(row[x]) != 0) {
                return require_between("its value", row[x], low, high).error().within(name, " at ", Tile{x, y});
            }
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA
