#pragma once

// Divides the open tiles by a watershed of their room. Each tile follows the neighbour that leads most steeply away
// from the walls, and those that reach one peak are a basin. So two basins meet across a gap, on a border that runs
// from its middle to the wall on either side. Borders are taken from the roomiest down, and where the gap is not much
// narrower than both basins, they become one. Only tiles on borders are sorted: the rest are read in the order of
// memory.
//
// A tile is its index here, and no exit leaves the map.

#include <elevation/detail/areas/room.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/tactics/areas.hpp>

namespace elevation::detail::inline ELEVATION_ISA::area_finding {

class Watershed {
public:
    [[nodiscard]] static std::size_t scratch_bytes(Size size) {
        return 3 * Scratch::bytes_for<std::uint32_t>(size.area()) + Scratch::bytes_for<std::uint16_t>(size.area()) +
               Scratch::bytes_for<std::uint32_t>(most_room + 1);
    }

    /// `labels` has no padding.
    Watershed(const RoomGrids& grids, Grid<std::uint32_t> labels, Scratch& scratch)
        : size_(labels.size()), exits_(grids.exits.row(0)), room_(grids.room.row(0)),
          shortcuts_(grids.shortcuts.row(0)), labels_(labels.row(0)), order_(scratch.take<std::uint32_t>(size_.area())),
          queue_(scratch.take<std::uint32_t>(size_.area())), sets_{scratch.take<std::uint32_t>(size_.area())},
          peaks_(scratch.take<std::uint16_t>(size_.area())), starts_(scratch.take<std::uint32_t>(most_room + 1)) {
        for (const Direction direction : all_directions) {
            const Tile step = neighbour({0, 0}, direction);
            offsets_[static_cast<std::size_t>(direction)] = static_cast<std::uint32_t>(step.y * size_.width + step.x);
        }
    }

    /// Leaves each tile's area plus 1 in `labels`, and lists the areas without their passes. Of `tiers` it reads only
    /// what is open.
    [[nodiscard]] Status run(const Tiers& tiers, const AreaOptions& options, Buffer<Area>& areas) {
        spread(point_uphill(tiers));
        find_basins();
        sort_borders();
        join_basins(options.pass_percent, least_margin + (options.unit_side - 1) * room_unit / 2);
        find_pieces();
        join_small_pieces(static_cast<std::uint32_t>(options.least_tiles));
        return number(areas);
    }

private:
    /// A label is first the tile to follow, which is the tile itself while it has none, and then `in_basin` and a
    /// number.
    static constexpr std::uint32_t in_basin = 0x80000000U;
    static constexpr std::uint32_t no_basin = UINT32_MAX;
    static constexpr std::uint8_t straight_exits = 0x55;

    /// What lies between the centre of a tile at a wall and the wall, and the quarter that the middle of a gap is from
    /// the nearest centre on average. A larger unit's middle keeps farther from the wall.
    static constexpr std::int32_t least_margin = room_unit * 3 / 4;

    [[nodiscard]] std::span<const std::uint32_t> border_tiles() const { return {order_, borders_}; }

    /// Calls `visit(neighbour, is diagonal)`.
    template <class Visit>
    ELEVATION_INLINE void for_steps(std::uint32_t tile, std::uint8_t allowed, const Visit& visit) const {
        for (unsigned exits = exits_[tile] & allowed; exits != 0; exits &= exits - 1) {
            const unsigned direction = static_cast<unsigned>(std::countr_zero(exits));
            visit(tile + offsets_[direction], (direction & 1U) != 0);
        }
    }

    /// Queues the tiles that lead up and have a neighbour with just as much room, and returns how many there are.
    std::size_t point_uphill(const Tiers& tiers) {
        std::size_t waiting = 0;
        std::uint32_t tile = 0;
        survey::for_samples(Rect::of(size_), [&](Tile at) {
            std::uint32_t uphill = exits_[tile] != 0 || tiers.is_open(at) ? tile : no_basin;
            std::int32_t steepest = 0;
            bool has_equal = false;
            for_steps(tile, 0xFF, [&](std::uint32_t next, bool diagonal) {
                const std::int32_t slope = (room_[next] - room_[tile]) * (diagonal ? 5 : 7);
                uphill = slope > steepest ? next : uphill;
                steepest = larger(slope, steepest);
                has_equal |= slope == 0;
            });
            if (steepest > 0 && has_equal) {
                queue_[waiting++] = tile;
            }
            labels_[tile++] = uphill;
        });
        return waiting;
    }

    /// Tiles with no way up follow the nearest queued one with as much room. That puts the pass of an even corridor in
    /// its middle.
    void spread(std::size_t waiting) {
        for (std::size_t i = 0; i < waiting; ++i) {
            const std::uint32_t tile = queue_[i];
            for_steps(tile, 0xFF, [&](std::uint32_t next, bool) {
                if (labels_[next] == next && room_[next] == room_[tile]) {
                    labels_[next] = tile;
                    queue_[waiting++] = next;
                }
            });
        }
    }

    /// What still follows nothing is a peak.
    void find_basins() {
        const std::size_t tiles = size_.area();
        std::uint32_t basins = 0;
        for (std::uint32_t tile = 0; tile < tiles; ++tile) {
            if (labels_[tile] == tile) {
                peaks_[basins] = room_[tile];
                labels_[tile] = in_basin | basins++;
                queue_[0] = tile;
                spread(1);
            }
        }
        sets_.reset(basins);
        for (std::uint32_t tile = 0; tile < tiles; ++tile) {
            std::uint32_t basin = labels_[tile];
            while (basin < in_basin) {
                basin = labels_[basin];
            }
            for (std::uint32_t next = tile; next < in_basin;) {
                next = std::exchange(labels_[next], basin);
            }
        }
    }

    /// Calls `visit` with each tile in another basin, and with no less room, that a step or a shortcut leads to.
    template <class Visit>
    ELEVATION_INLINE void for_other_basins(std::uint32_t tile, const Visit& visit) const {
        const auto offer = [&](std::uint32_t next, bool) {
            if (labels_[next] != labels_[tile] && room_[next] >= room_[tile]) {
                visit(next);
            }
        };
        for_steps(tile, 0xFF, offer);
        offer(shortcuts_[tile], false);
    }

    /// A counting sort: the roomiest first, and otherwise in their own order.
    void sort_borders() {
        std::fill_n(starts_, most_room + 1, 0U);
        for (std::uint32_t tile = 0; tile < size_.area(); ++tile) {
            bool is_border = false;
            for_other_basins(tile, [&](std::uint32_t) { is_border = true; });
            if (is_border) {
                queue_[borders_++] = tile;
                ++starts_[most_room - room_[tile]];
            }
        }
        std::uint32_t sum = 0;
        for (std::uint32_t& count : std::span{starts_, most_room + 1}) {
            sum += std::exchange(count, sum);
        }
        for (const std::uint32_t tile : std::span{queue_, borders_}) {
            order_[starts_[most_room - room_[tile]]++] = tile;
        }
    }

    void join_basins(std::int32_t pass_percent, std::int32_t margin) {
        for (const std::uint32_t tile : border_tiles()) {
            for_other_basins(tile, [&](std::uint32_t next) {
                const std::uint32_t ours = sets_.root(labels_[tile] - in_basin);
                const std::uint32_t theirs = sets_.root(labels_[next] - in_basin);
                if (100 * (room_[tile] + margin) > pass_percent * (smaller(peaks_[ours], peaks_[theirs]) + margin)) {
                    sets_.join(ours, theirs);
                    peaks_[smaller(ours, theirs)] = larger(peaks_[ours], peaks_[theirs]);
                }
            });
        }
    }

    /// From here on the sets are of tiles. A basin may hold a tile by a diagonal alone, which a unit could not take
    /// without leaving it, so only straight steps join them.
    void find_pieces() {
        for (std::size_t tile = 0; tile < size_.area(); ++tile) {
            labels_[tile] = labels_[tile] == no_basin ? no_basin : sets_.root(labels_[tile] - in_basin);
        }
        for (std::uint32_t tile = 0; tile < size_.area(); ++tile) {
            sets_.parent[tile] = tile;
            for_steps(tile, exit_bit(Direction::west) | exit_bit(Direction::south), [&](std::uint32_t next, bool) {
                if (labels_[next] == labels_[tile]) {
                    sets_.join(tile, next);
                }
            });
        }
    }

    /// Steps are met from the roomiest down, so a small piece goes over its widest border.
    void join_small_pieces(std::uint32_t least_tiles) {
        std::uint32_t* const sizes = queue_;
        std::fill_n(sizes, size_.area(), 0U);
        for (std::uint32_t tile = 0; tile < size_.area(); ++tile) {
            ++sizes[sets_.root(tile)];
        }
        for (const std::uint32_t tile : border_tiles()) {
            for_steps(tile, straight_exits, [&](std::uint32_t next, bool) {
                if (labels_[next] == labels_[tile] || room_[next] < room_[tile]) {
                    return;
                }
                const std::uint32_t ours = sets_.root(tile);
                const std::uint32_t theirs = sets_.root(next);
                if (smaller(sizes[ours], sizes[theirs]) < least_tiles && sets_.join(ours, theirs)) {
                    sizes[smaller(ours, theirs)] = sizes[ours] + sizes[theirs];
                }
            });
        }
    }

    /// A set's root is its first tile.
    [[nodiscard]] Status number(Buffer<Area>& areas) {
        std::uint32_t index = 0;
        for (std::int32_t y = 0; y < size_.height; ++y) {
            for (std::int32_t x = 0; x < size_.width; ++x, ++index) {
                if (labels_[index] == no_basin) {
                    labels_[index] = 0;
                    continue;
                }
                const std::uint32_t first = sets_.root(index);
                if (first == index) {
                    ELEVATION_TRY(areas.push_back({.centre = {x, y}, .bounds = {x, y, x + 1, y + 1}}));
                    labels_[index] = static_cast<std::uint32_t>(areas.size());
                }
                labels_[index] = labels_[first];
                Area& area = areas[labels_[index] - 1];
                area.bounds = {smaller(area.bounds.x0, x), area.bounds.y0, larger(area.bounds.x1, x + 1), y + 1};
                ++area.tile_count;
                if (room_[index] > room_[area.centre.y * size_.width + area.centre.x]) {
                    area.centre = {x, y};
                }
            }
        }
        return {};
    }

    Size size_;
    const std::uint8_t* exits_;
    const std::uint16_t* room_;
    const std::uint32_t* shortcuts_;
    std::uint32_t* labels_;
    std::uint32_t* order_;
    std::uint32_t* queue_;
    DisjointSets<std::uint32_t> sets_;
    std::uint16_t* peaks_; ///< The greatest room in each set of basins, at its root.
    std::uint32_t* starts_;
    std::array<std::uint32_t, 8> offsets_{}; ///< Added modulo 2³².
    std::size_t borders_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::area_finding
