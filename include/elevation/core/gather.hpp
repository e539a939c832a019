#pragma once

#include <elevation/core/validate.hpp>

namespace elevation {

/// Copies one field out of an engine's array of structs into a plain grid of the same size, for the tiles of `area`.
/// `field` is a pointer to a member, such as `&Cell::level`, or a function of a cell, which suits bit-fields.
template <class Cell, class Field, class T, class At>
[[nodiscard]] Status gather(Grid<Cell, At> cells, Field field, Grid<T, At> out, Rect area = everywhere) {
    ELEVATION_TRY(detail::require_grid("cells", cells, cells.size()));
    ELEVATION_TRY(detail::require_grid("out", out, cells.size()));
    const Grid<Cell, At> from = cells.window(area);
    const Grid<T, At> to = out.window(area);
    for (std::int32_t y = 0; y < from.height(); ++y) {
        for (std::int32_t x = 0; x < from.width(); ++x) {
            if constexpr (std::is_member_object_pointer_v<Field>) {
                to[{x, y}] = static_cast<T>(from[{x, y}].*field);
            } else {
                to[{x, y}] = static_cast<T>(field(from[{x, y}]));
            }
        }
    }
    return {};
}

} // namespace elevation
