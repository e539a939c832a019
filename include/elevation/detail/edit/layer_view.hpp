#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/std_api.hpp>

namespace elevation::detail {

/// The layers that edits change. The first two hold floats, `paint` 8 bytes, `water_depth` 16 bits, and the rest bytes.
enum class LayerKind : std::uint8_t {
    heights,
    centres,
    holes,
    blocked,
    level,
    ramp,
    paint,
    sight_blockers,
    unbuildable,
    water_depth
};

inline constexpr std::size_t layer_kinds = 9;   ///< The first few, which a world's pages hold.
inline constexpr std::size_t ground_kinds = 10; ///< All of them, which an `EditableGround` may have.

[[nodiscard]] constexpr std::size_t index_of(LayerKind kind) { return static_cast<std::size_t>(kind); }
[[nodiscard]] constexpr std::uint32_t bit_of(LayerKind kind) { return 1U << index_of(kind); }
[[nodiscard]] constexpr std::size_t cell_bytes(LayerKind kind) {
    switch (kind) {
    case LayerKind::heights:
    case LayerKind::centres: return 4;
    case LayerKind::paint: return 8;
    case LayerKind::water_depth: return 2;
    default: return 1;
    }
}

inline constexpr std::uint32_t height_kinds = bit_of(LayerKind::heights) | bit_of(LayerKind::centres);
inline constexpr std::uint32_t hole_kinds = bit_of(LayerKind::holes) | bit_of(LayerKind::blocked);
inline constexpr std::uint32_t tier_kinds = bit_of(LayerKind::level) | bit_of(LayerKind::ramp);
inline constexpr std::uint32_t all_kinds = (1U << layer_kinds) - 1; ///< That pages hold.

[[nodiscard]] constexpr Rect shifted(Rect area, std::int32_t east, std::int32_t north) {
    return {area.x0 + east, area.y0 + north, area.x1 + east, area.y1 + north};
}

/// A layer of any kind, laid at a place on the map, so that one piece of code can copy, record and restore them all.
template <class Byte>
struct BasicLayerView {
    LayerKind kind = LayerKind::heights;
    Rect cells{};              ///< The columns and rows that it covers; empty if it is absent.
    Byte* first = nullptr;     ///< The south-west cell.
    std::ptrdiff_t stride = 0; ///< In bytes.

    template <class T, class At>
    [[nodiscard]] static BasicLayerView of(LayerKind kind, Grid<T, At> grid, Tile origin = {}) {
        return {kind, Rect::at(origin, grid.size()), reinterpret_cast<Byte*>(grid.row(0)),
                grid.stride() * static_cast<std::ptrdiff_t>(sizeof(T))};
    }

    [[nodiscard]] Byte* at(std::int32_t x, std::int32_t y) const {
        return first + (y - cells.y0) * stride + (x - cells.x0) * static_cast<std::ptrdiff_t>(cell_bytes(kind));
    }

    [[nodiscard]] BasicLayerView within(Rect range) const {
        const Rect part = cells.clipped(range);
        return {kind, part, part.empty() ? nullptr : at(part.x0, part.y0), stride};
    }

    operator BasicLayerView<const std::byte>() const { return {kind, cells, first, stride}; }
};

using LayerView = BasicLayerView<std::byte>;
using ConstLayerView = BasicLayerView<const std::byte>;

/// One view of each kind, in the order of `LayerKind`.
using LayerViews = std::array<LayerView, layer_kinds>;
using GroundViews = std::array<LayerView, ground_kinds>;

/// The cells of a kind that belong to some tiles. `rim` is 1 if heights lie at corners, and otherwise 0.
[[nodiscard]] constexpr Rect cells_of(LayerKind kind, Rect tiles, std::int32_t rim = 1) {
    return kind != LayerKind::heights || tiles.empty() ? tiles
                                                       : Rect{tiles.x0, tiles.y0, tiles.x1 + rim, tiles.y1 + rim};
}

template <std::size_t Count>
[[nodiscard]] std::array<LayerView, Count> layers_within(std::array<LayerView, Count> layers, Rect tiles,
                                                         std::int32_t rim = 1) {
    for (LayerView& layer : layers) {
        layer = layer.within(cells_of(layer.kind, tiles, rim));
    }
    return layers;
}

} // namespace elevation::detail
