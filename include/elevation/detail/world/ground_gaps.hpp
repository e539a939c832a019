#pragma once

// Keeps `blocked_by::hole` true to the tiles that have no ground: those punched, and those that lack a height.

#include <elevation/detail/world/layer_copy.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Some of one page's tiles, by column and row from the first of them.
class GroundTiles {
public:
    GroundTiles(const LayerViews& layers, Rect tiles)
        : part_(layers_within(layers, tiles.clipped(layers[index_of(LayerKind::holes)].cells))),
          corners_(grid_of<float>(part_[index_of(LayerKind::heights)])),
          centres_(grid_of<float>(part_[index_of(LayerKind::centres)])),
          holes_(grid_of<std::uint8_t>(part_[index_of(LayerKind::holes)])),
          blocked_(grid_of<std::uint8_t>(part_[index_of(LayerKind::blocked)])) {}

    [[nodiscard]] bool lacks_a_height() const { return lacks_some(corners_) || lacks_some<Tile>(centres_); }

    /// Makes holes 0 or 1, and blocks every tile with no ground.
    void block_gaps() const {
        for_each([this](Tile tile) {
            holes_[tile] = holes_[tile] != 0 ? 1 : 0;
            blocked_[tile] = static_cast<std::uint8_t>(blocked_[tile] | (is_ground(tile) ? 0 : blocked_by::hole));
        });
    }

    /// Calls `change`, and then blocks the gaps and opens the tiles that it has made ground. A tile that gets its last
    /// corner back gets a centre too, if it has none and lies outside `centred`, whose centres are up to `change`.
    template <class Change>
    void follow(Change change, Rect centred) const {
        enum class Gap : std::uint8_t { none, corner, other };
        std::array<Gap, std::size_t{page_side} * page_side> room{};
        const Grid<Gap> before{room.data(), holes_.size()};
        for_each([&](Tile tile) {
            before[tile] = is_ground(tile) ? Gap::none : has_corners(tile) ? Gap::other : Gap::corner;
        });
        change();
        const Rect cells = part_[index_of(LayerKind::holes)].cells;
        for_each([&](Tile tile) {
            const Tile place{cells.x0 + tile.x, cells.y0 + tile.y};
            if (before[tile] == Gap::corner && is_missing(centres_[tile]) && !centred.contains(place)) {
                centre_on_corners(part_, Rect::at(place));
            }
            if (before[tile] != Gap::none) {
                blocked_[tile] = static_cast<std::uint8_t>(blocked_[tile] & ~blocked_by::hole);
            }
        });
        block_gaps();
    }

private:
    template <class Visit>
    void for_each(Visit visit) const {
        for (std::int32_t y = 0; y < holes_.height(); ++y) {
            for (std::int32_t x = 0; x < holes_.width(); ++x) {
                visit(Tile{x, y});
            }
        }
    }

    [[nodiscard]] bool has_corners(Tile tile) const {
        return all_finite(corners_[tile], corners_[{tile.x + 1, tile.y}], corners_[{tile.x, tile.y + 1}],
                          corners_[{tile.x + 1, tile.y + 1}]);
    }

    [[nodiscard]] bool is_ground(Tile tile) const {
        return holes_[tile] == 0 && !is_missing(centres_[tile]) && has_corners(tile);
    }

    LayerViews part_;
    Grid<const float> corners_;
    Grid<float> centres_;
    Grid<std::uint8_t> holes_;
    Grid<std::uint8_t> blocked_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
