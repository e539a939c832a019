#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/surface/paint.hpp>
#include <elevation/world/page_key.hpp>

namespace elevation {

/// How many tiles of its neighbours a loaded page keeps on each side. Mesh normals beside a ramp need two.
inline constexpr std::int32_t page_border = 2;

/// A loaded page, as a small `Surface` that every algorithm takes. It lasts until the world next streams or changes.
///
///     write_mesh(page.surface, buffers, workspace, {.area = Page::area, .frame = page.frame()});
struct Page {
    /// The page's own tiles within `surface`.
    static constexpr Rect area{page_border, page_border, page_border + page_side, page_border + page_side};

    PageKey key{};

    /// With a border from its neighbours, which is blocked holes where none is loaded. It has `level` only while some
    /// tile of it is above level 0.
    Surface surface{};

    Grid<const Paint> paint{}; ///< Of the same tiles as `surface`. Absent without `WorldOptions::paint`.

    /// Where tile (0, 0) of `surface` lies in the world.
    [[nodiscard]] constexpr Tile origin() const { return {key.tiles().x0 - page_border, key.tiles().y0 - page_border}; }

    /// The frame that puts `surface` in its place, given that of the whole world.
    [[nodiscard]] constexpr Frame frame(Frame world = {}) const {
        world.origin = world.to_engine(Point3{static_cast<double>(origin().x), static_cast<double>(origin().y), 0});
        return world;
    }

    /// The holes of a chunk, whose `column` and `row` are 0..15: bit `8 y + x` is its tile (x, y). 0 for other chunks.
    [[nodiscard]] constexpr std::uint64_t hole_mask(std::int32_t column, std::int32_t row) const {
        constexpr Size chunks{page_side / chunk_side, page_side / chunk_side};
        std::uint64_t mask = 0;
        for (std::int32_t bit = 0; bit < 64 && chunks.contains({column, row}); ++bit) {
            const Tile tile{area.x0 + column * chunk_side + bit % 8, area.y0 + row * chunk_side + bit / 8};
            mask |= surface.holes.value_or(tile, 0) != 0 ? std::uint64_t{1} << bit : 0;
        }
        return mask;
    }
};

/// The numbers never change.
enum class PageState : std::uint8_t {
    absent = 0, ///< Off the world: it was never created, or was deleted.
    stored = 1, ///< It exists, and is not loaded.
    loaded = 2,
    damaged = 3, ///< It is in range and could not be read. It is tried again once it has left and come back.
};

} // namespace elevation
