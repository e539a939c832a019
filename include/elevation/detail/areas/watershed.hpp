#pragma once

// Divides the open tiles by a watershed of their room. Tiles are taken from the roomiest down, and each joins the basin
// of the neighbour that leads most steeply away from the walls. So basins first meet in the middle of a gap, and their
// border runs from there to the wall on either side. Where the gap is not much narrower than both, they become one.
//
// A tile is its index here, and no exit leaves the map.

#include <elevation/detail/areas/room.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/tiers/areas.hpp>

namespace elevation::detail::inline ELEVATION_ISA::area_finding {

class Watershed {
public:
    [[nodiscard]] static std::size_t scratch_bytes(Size size) {
        return 3 * Scratch::bytes_for<std::uint32_t>(size.area()) + Scratch::bytes_for<std::uint16_t>(size.area()) +
               Scratch::bytes_for<std::uint32_t>(most_room + 2);
    }

    /// `labels` has no padding.
    Watershed(const RoomGrids& grids, Grid<std::uint32_t> labels, Scratch& scratch)
        : size_(labels.size()), exits_(grids.exits.row(0)), room_(grids.room.row(0)),
          shortcuts_(grids.shortcuts.row(0)), labels_(labels.row(0)), order_(scratch.take<std::uint32_t>(size_.area())),
          queue_(scratch.take<std::uint32_t>(size_.area())), sets_{scratch.take<std::uint32_t>(size_.area())},
          peaks_(scratch.take<std::uint16_t>(size_.area())), starts_(scratch.take<std::uint32_t>(most_room + 2)) {
        for (const Direction direction : all_directions) {
            const Tile step = neighbour({0, 0}, direction);
            offsets_[static_cast<std::size_t>(direction)] = static_cast<std::uint32_t>(step.y * size_.width + step.x);
        }
    }

    /// Leaves each tile's area plus 1 in `labels`, and lists the areas without their passes.
    [[nodiscard]] Status run(const Tiers& tiers, const AreaOptions& options, Buffer<Area>& areas) {
        sort_by_room(tiers);
        std::fill_n(labels_, size_.area(), no_basin);
        for (std::size_t rank = 0; rank <= most_room; ++rank) {
            const std::span<const std::uint32_t> tiles{order_ + starts_[rank], order_ + starts_[rank + 1]};
            give_basins(tiles);
            join_basins(tiles, options.pass_percent);
        }
        find_pieces();
        join_small_pieces(static_cast<std::uint32_t>(options.least_tiles));
        return number(areas);
    }

private:
    static constexpr std::uint32_t no_basin = UINT32_MAX;
    static constexpr std::uint8_t straight_exits = 0x55;

    /// What lies between the centre of a tile at a wall and the wall, and the quarter that the middle of a gap is from
    /// the nearest centre on average.
    static constexpr std::int32_t margin = room_unit * 3 / 4;

    [[nodiscard]] std::span<const std::uint32_t> open_tiles() const { return {order_, starts_[most_room + 1]}; }

    /// Calls `visit(neighbour, is diagonal)`.
    template <class Visit>
    ELEVATION_INLINE void for_steps(std::uint32_t tile, std::uint8_t allowed, const Visit& visit) const {
        const unsigned exits = exits_[tile] & allowed;
        for (unsigned direction = 0; direction < 8; ++direction) {
            if ((exits >> direction & 1U) != 0) {
                visit(tile + offsets_[direction], (direction & 1U) != 0);
            }
        }
    }

    /// A counting sort. The tiles with `most_room` − r lie from `starts_[r]` to `starts_[r + 1]`, in their own order.
    void sort_by_room(const Tiers& tiers) {
        const auto for_open_tiles = [&](const auto& visit) {
            std::uint32_t index = 0;
            survey::for_samples(Rect::of(size_), [&](Tile tile) {
                if (exits_[index] != 0 || tiers.is_open(tile)) {
                    visit(index, starts_[most_room - room_[index] + 1]);
                }
                ++index;
            });
        };
        std::fill_n(starts_, most_room + 2, 0U);
        for_open_tiles([](std::uint32_t, std::uint32_t& count) { ++count; });
        std::uint32_t sum = 0;
        for (std::uint32_t& count : std::span{starts_, most_room + 2}) {
            sum += std::exchange(count, sum);
        }
        for_open_tiles([&](std::uint32_t tile, std::uint32_t& next) { order_[next++] = tile; });
    }

    /// For tiles of equal room. Those with no way up follow the nearest that has one, which puts the pass of an even
    /// corridor in its middle. What is left is the top of a new basin.
    void give_basins(std::span<const std::uint32_t> tiles) {
        std::size_t waiting = 0;
        for (const std::uint32_t tile : tiles) {
            std::int32_t steepest = 0;
            for_steps(tile, 0xFF, [&](std::uint32_t next, bool diagonal) {
                const std::int32_t slope = (room_[next] - room_[tile]) * (diagonal ? 5 : 7);
                if (slope > steepest) {
                    steepest = slope;
                    labels_[tile] = labels_[next];
                }
            });
            if (steepest > 0) {
                queue_[waiting++] = tile;
            }
        }
        if (waiting == tiles.size()) {
            return;
        }
        spread(waiting);
        for (const std::uint32_t tile : tiles) {
            if (labels_[tile] == no_basin) {
                peaks_[basins_] = room_[tile];
                sets_.parent[basins_] = basins_;
                labels_[tile] = basins_++;
                queue_[0] = tile;
                spread(1);
            }
        }
    }

    void spread(std::size_t waiting) {
        for (std::size_t i = 0; i < waiting; ++i) {
            const std::uint32_t tile = queue_[i];
            for_steps(tile, 0xFF, [&](std::uint32_t next, bool) {
                if (room_[next] == room_[tile] && labels_[next] == no_basin) {
                    labels_[next] = labels_[tile];
                    queue_[waiting++] = next;
                }
            });
        }
    }

    /// Basins are numbered from the highest peak down, so a set's root has its peak.
    void join_basins(std::span<const std::uint32_t> tiles, std::int32_t pass_percent) {
        for (const std::uint32_t tile : tiles) {
            const auto meet = [&](std::uint32_t next, bool) {
                if (labels_[next] == labels_[tile] || labels_[next] == no_basin) {
                    return;
                }
                const std::uint32_t ours = sets_.root(labels_[tile]);
                const std::uint32_t theirs = sets_.root(labels_[next]);
                if (100 * (room_[tile] + margin) > pass_percent * (peaks_[larger(ours, theirs)] + margin)) {
                    sets_.join(ours, theirs);
                }
            };
            for_steps(tile, 0xFF, meet);
            meet(shortcuts_[tile], false);
        }
    }

    /// From here on the sets are of tiles. A basin may hold a tile by a diagonal alone, which a unit could not take
    /// without leaving it, so only straight steps join them.
    void find_pieces() {
        for (std::size_t tile = 0; tile < size_.area(); ++tile) {
            labels_[tile] = labels_[tile] == no_basin ? no_basin : sets_.root(labels_[tile]);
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
        for (const std::uint32_t tile : open_tiles()) {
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
                ++area.tiles;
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
    std::uint16_t* peaks_; ///< Each basin's greatest room.
    std::uint32_t* starts_;
    std::array<std::uint32_t, 8> offsets_{}; ///< Added modulo 2³².
    std::uint32_t basins_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::area_finding
