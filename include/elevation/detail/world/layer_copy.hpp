#pragma once

// Copies cells into a page's layers: from other layers, or from a surface.

#include <elevation/core/missing.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/edit/layer_view.hpp>
#include <elevation/surface/paint.hpp>
#include <elevation/world/storage.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

template <std::size_t Bytes>
void copy_columns(ConstLayerView from, LayerView to) {
    for (std::int32_t y = 0, rows = to.cells.size().height; y < rows; ++y) {
        std::memcpy(to.first + y * to.stride, from.first + y * from.stride, Bytes);
    }
}

/// Copies the cells that two layers of one kind both cover.
inline void copy_overlap(const ConstLayerView& source, const LayerView& target) {
    const ConstLayerView from = source.within(target.cells);
    const LayerView to = target.within(from.cells);
    const std::size_t bytes = static_cast<std::size_t>(to.cells.size().width) * cell_bytes(to.kind);
    // The columns of a page's border are so narrow that a call for each row would cost more than the copy.
    switch (bytes) {
    case 2: return copy_columns<2>(from, to);
    case 8: return copy_columns<8>(from, to);
    case 12: return copy_columns<12>(from, to);
    default:
        for (std::int32_t y = 0; y < to.cells.size().height; ++y) {
            std::memcpy(to.first + y * to.stride, from.first + y * from.stride, bytes);
        }
    }
}

inline void copy_overlap(const LayerViews& from, const LayerViews& to, std::uint32_t kinds) {
    for (std::size_t i = 0; i < layer_kinds; ++i) {
        if ((kinds & bit_of(from[i].kind)) != 0) {
            copy_overlap(from[i], to[i]);
        }
    }
}

/// `T` is what the layer's kind holds.
template <class T, class At = Tile>
[[nodiscard]] Grid<T, At> grid_of(const LayerView& layer) {
    return {reinterpret_cast<T*>(layer.first), layer.cells.size(),
            layer.stride / static_cast<std::ptrdiff_t>(sizeof(T))};
}

/// For a layer of bytes.
inline void fill_layer(LayerView layer, std::uint8_t value) {
    const Size size = layer.cells.size();
    if (size.width != 2) {
        return grid_of<std::uint8_t>(layer).fill(value);
    }
    for (std::int32_t y = 0; y < size.height; ++y) {
        std::memset(layer.first + y * layer.stride, value, 2);
    }
}

/// Gives a layer of any kind what a page that does not store it has.
inline void blank_layer(const LayerView& layer) {
    if (layer.kind == LayerKind::paint) {
        return grid_of<Paint>(layer).fill({});
    }
    const Size size = layer.cells.size();
    for (std::int32_t y = 0; y < size.height; ++y) {
        std::memset(layer.first + y * layer.stride, 0, static_cast<std::size_t>(size.width) * cell_bytes(layer.kind));
    }
}

/// The layers with all but `kinds` absent.
[[nodiscard]] inline LayerViews only(LayerViews layers, std::uint32_t kinds) {
    for (LayerView& layer : layers) {
        layer = (kinds & bit_of(layer.kind)) != 0 ? layer : LayerView{layer.kind};
    }
    return layers;
}

[[nodiscard]] inline Status require_source(const Surface& source, Tile origin, const WorldScale& scale) {
    ELEVATION_TRY(validate(source));
    ELEVATION_TRY(require_in_range("origin.x", origin.x, world_bounds.x0 - max_side, world_bounds.x1));
    ELEVATION_TRY(require_in_range("origin.y", origin.y, world_bounds.y0 - max_side, world_bounds.y1));
    if (!source.tiers.level.empty() && source.tier_height != scale.tier_height) {
        return Error{ErrorCode::invalid_argument, "the source's tier_height is ", source.tier_height,
                     ", and the world's ", scale.tier_height};
    }
    if (!(source.smooth.empty() && source.centres.empty()) && source.smooth_scale != scale.smooth_scale) {
        return Error{ErrorCode::invalid_argument, "the source's smooth_scale is ", source.smooth_scale,
                     ", and the world's ", scale.smooth_scale};
    }
    return {};
}

template <class At>
[[nodiscard]] bool lacks_some(Grid<const float, At> heights) {
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        const float* const row = heights.row(y);
        if (std::any_of(row, row + heights.width(), [](float height) { return is_missing(height); })) {
            return true;
        }
    }
    return false;
}

/// The layers of a surface, with its tile (0, 0) at `origin`.
[[nodiscard]] inline std::array<ConstLayerView, layer_kinds> layers_of(const Surface& source, Tile origin) {
    return {ConstLayerView::of(LayerKind::heights, source.smooth, origin),
            ConstLayerView::of(LayerKind::centres, source.centres, origin),
            ConstLayerView::of(LayerKind::holes, source.holes, origin),
            ConstLayerView::of(LayerKind::blocked, source.tiers.blocked, origin),
            ConstLayerView::of(LayerKind::level, source.tiers.level, origin),
            ConstLayerView::of(LayerKind::ramp, source.tiers.ramp, origin),
            ConstLayerView{LayerKind::paint},
            ConstLayerView::of(LayerKind::sight_blockers, source.tiers.sight_blockers, origin),
            ConstLayerView::of(LayerKind::unbuildable, source.tiers.unbuildable, origin)};
}

[[nodiscard]] inline bool has_layers(const Surface& source) {
    const std::array<ConstLayerView, layer_kinds> layers = layers_of(source, {});
    return std::any_of(layers.begin(), layers.end(), [](const ConstLayerView& layer) { return !layer.cells.empty(); });
}

/// The layers in which `source` differs from the cells that it covers.
[[nodiscard]] inline std::uint32_t kinds_that_differ(const Surface& source, Tile origin, const LayerViews& layers) {
    std::uint32_t kinds = 0;
    for (const ConstLayerView& layer : layers_of(source, origin)) {
        const LayerView to = layers[index_of(layer.kind)].within(layer.cells);
        const std::size_t bytes = static_cast<std::size_t>(to.cells.size().width) * cell_bytes(to.kind);
        for (std::int32_t y = to.cells.y0; !to.cells.empty() && y < to.cells.y1; ++y) {
            if (std::memcmp(to.at(to.cells.x0, y), layer.at(to.cells.x0, y), bytes) != 0) {
                kinds |= bit_of(layer.kind);
                break;
            }
        }
    }
    return kinds;
}

inline void centre_on_corners(const LayerViews& layers, Rect tiles) {
    const LayerViews part = layers_within(layers, tiles.clipped(layers[index_of(LayerKind::centres)].cells));
    const Grid<const float> corners = grid_of<float>(part[index_of(LayerKind::heights)]);
    const Grid<float> centres = grid_of<float>(part[index_of(LayerKind::centres)]);
    for (std::int32_t y = 0; y < centres.height(); ++y) {
        const float* const south = corners.row(y);
        const float* const north = corners.row(y + 1);
        for (std::int32_t x = 0; x < centres.width(); ++x) {
            centres[{x, y}] = all_finite(south[x], south[x + 1], north[x], north[x + 1])
                                  ? ((south[x] + south[x + 1]) + (north[x] + north[x + 1])) * 0.25F
                                  : missing_height;
        }
    }
}

/// Copies the layers that `source` has.
inline void paste(const Surface& source, Tile origin, const LayerViews& layers) {
    for (const ConstLayerView& layer : layers_of(source, origin)) {
        copy_overlap(layer, layers[index_of(layer.kind)]);
    }
    if (!source.smooth.empty() && source.centres.empty()) {
        centre_on_corners(layers, Rect::at(origin, source.size()));
    }
}

/// Gives each cell outside `tiles` the value of the nearest inside, some of which the layer covers.
inline void extend_outwards(const LayerView& layer, Rect tiles) {
    const Rect known = cells_of(layer.kind, tiles).clipped(layer.cells);
    for (std::int32_t y = layer.cells.y0; known != layer.cells && y < layer.cells.y1; ++y) {
        for (std::int32_t x = layer.cells.x0; x < layer.cells.x1; ++x) {
            std::memmove(layer.at(x, y),
                         layer.at(clamped(x, known.x0, known.x1 - 1), clamped(y, known.y0, known.y1 - 1)),
                         cell_bytes(layer.kind));
        }
    }
}

/// A whole new page: its part of `source`, and holes beyond that. They carry its edge outwards, so that no wall rises
/// there and a brush finds no sudden drop.
inline void fill_new_page(const Surface& source, Tile origin, const LayerViews& layers) {
    for (const LayerView& layer : layers) {
        blank_layer(layer);
    }
    if (source.size().empty()) {
        return;
    }
    const Rect tiles = Rect::at(origin, source.size());
    fill_layer(layers[index_of(LayerKind::holes)], 1);
    fill_layer(layers[index_of(LayerKind::holes)].within(tiles), 0);
    paste(source, origin, layers);
    for (const LayerKind kind : {LayerKind::heights, LayerKind::centres, LayerKind::level, LayerKind::ramp}) {
        extend_outwards(layers[index_of(kind)], tiles);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
