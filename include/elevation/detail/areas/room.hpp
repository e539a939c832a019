#pragma once

// How much room each tile has: its straight distance from the nearest tile that stands at a wall. `bake_clearance`
// measures squares from a corner, which would make a diagonal gap seem narrower than a straight one.
//
// A wall is any side of a tile that cannot be stepped over, so the baked exits are all that is read of the map.

#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/tiers/level_distance.hpp>

namespace elevation::detail::inline ELEVATION_ISA::area_finding {

inline constexpr std::array<Direction, 4> straight_directions{Direction::east, Direction::north, Direction::west,
                                                              Direction::south};

/// Room is in sixteenths of a tile, and stops growing at 255 tiles.
inline constexpr std::int32_t room_unit = 16;
inline constexpr std::int32_t most_room = 255 * room_unit;

/// `quarters` of a turn anticlockwise.
inline Direction turned(Direction direction, unsigned quarters) {
    return static_cast<Direction>((static_cast<unsigned>(direction) + 2 * quarters) % 8);
}

inline bool has_exit(Grid<const std::uint8_t> exits, Tile tile, Direction direction) {
    return (exits.value_or(tile, 0) & exit_bit(direction)) != 0;
}

/// The side between two tiles, seen as a straight step from the first.
struct TileSide {
    Tile tile;
    Direction across;

    /// The side that runs from `corner` in a straight direction, and so has that corner on its right hand.
    [[nodiscard]] static TileSide leaving(Tile corner, Direction along) {
        const bool west = along == Direction::north || along == Direction::west;
        const bool south = along == Direction::west || along == Direction::south;
        return {{corner.x - (west ? 1 : 0), corner.y - (south ? 1 : 0)}, turned(along, 3)};
    }

    [[nodiscard]] Tile beyond() const { return neighbour(tile, across); }

    [[nodiscard]] Tile right_corner() const {
        const bool east = across == Direction::east || across == Direction::north;
        const bool north = across == Direction::north || across == Direction::west;
        return {tile.x + (east ? 1 : 0), tile.y + (north ? 1 : 0)};
    }

    [[nodiscard]] Tile left_corner() const { return neighbour(right_corner(), turned(across, 1)); }
};

/// Whether it stops a unit that could stand beside it.
inline bool is_outline(Grid<const std::uint8_t> exits, TileSide side) {
    return !has_exit(exits, side.tile, side.across) &&
           (exits.value_or(side.tile, 0) | exits.value_or(side.beyond(), 0)) != 0;
}

/// Tells the walls that bound areas from the outlines of small things that stand alone.
class Outlines {
public:
    [[nodiscard]] static std::size_t scratch_bytes(Size size) {
        return Scratch::bytes_for<Kind>(size.corners().area()) +
               Scratch::bytes_for<survey::Spot>(size.corners().area());
    }

    Outlines(Grid<const std::uint8_t> exits, std::int32_t ignored_side, Scratch& scratch)
        : exits_(exits), ignored_side_(ignored_side), kinds_(scratch.take_grid<Kind>(exits.size().corners())),
          corners_(scratch, exits.size().corners().area()) {
        kinds_.fill(Kind::unseen);
    }

    [[nodiscard]] bool stands_at_wall(Tile tile) {
        const std::uint8_t exits = exits_[tile];
        if (exits == 0 || exits == 0xFF) {
            return false;
        }
        return std::any_of(straight_directions.begin(), straight_directions.end(), [&](Direction direction) {
            return (exits & exit_bit(direction)) == 0 &&
                   kind_at(TileSide{tile, direction}.right_corner()) == Kind::wall;
        });
    }

    /// Calls `visit(its corners)` for each ignored thing that has been met.
    template <class Visit>
    void for_each_ignored(const Visit& visit) const {
        std::size_t first = 0;
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            if (kinds_[corners_[i]] == Kind::last_ignored) {
                visit(corners_.spots().subspan(first, i + 1 - first));
                first = i + 1;
            }
        }
    }

private:
    enum class Kind : std::uint8_t { unseen, wall, ignored, last_ignored };

    /// Follows the whole outline, the first time that one of its corners is asked about.
    Kind kind_at(Tile first) {
        if (kinds_[first] != Kind::unseen) {
            return kinds_[first];
        }
        const std::size_t kept = corners_.size();
        corners_.push(first);
        kinds_[first] = Kind::wall;
        Rect bounds{};
        for (std::size_t i = kept; i < corners_.size(); ++i) {
            bounds = bounds.joined(Rect::at(corners_[i]));
            for (const Direction along : straight_directions) {
                const Tile next = neighbour(corners_[i], along);
                if (kinds_.value_or(next, Kind::wall) == Kind::unseen &&
                    is_outline(exits_, TileSide::leaving(corners_[i], along))) {
                    kinds_[next] = Kind::wall;
                    corners_.push(next);
                }
            }
        }
        if (larger(bounds.size().width, bounds.size().height) - 1 > ignored_side_) {
            while (corners_.size() > kept) {
                corners_.pop();
            }
            return Kind::wall;
        }
        for (std::size_t i = kept; i < corners_.size(); ++i) {
            kinds_[corners_[i]] = i + 1 < corners_.size() ? Kind::ignored : Kind::last_ignored;
        }
        return kinds_[first];
    }

    Grid<const std::uint8_t> exits_;
    std::int32_t ignored_side_;
    Grid<Kind> kinds_;           ///< One for each corner.
    survey::SampleList corners_; ///< Those of each ignored thing in turn, and then of the outline in hand.
};

/// What the watershed reads. No grid has padding.
struct RoomGrids {
    Grid<const std::uint8_t> exits;
    Grid<std::uint16_t> room;

    /// For a tile that touches an ignored thing, the index of the roomiest tile around it, to which it would lead if
    /// the thing were not there. For any other tile, its own index.
    Grid<std::uint32_t> shortcuts;
};

inline void find_shortcuts(const Outlines& outlines, const RoomGrids& grids) {
    const std::uint16_t* const room = grids.room.row(0);
    std::uint32_t* const shortcuts = grids.shortcuts.row(0);
    for (std::uint32_t tile = 0; tile < grids.exits.size().area(); ++tile) {
        shortcuts[tile] = tile;
    }
    outlines.for_each_ignored([&](std::span<const survey::Spot> corners) {
        const auto for_tiles_around = [&](const auto& visit) {
            for (const survey::Spot corner : corners) {
                survey::for_samples(Rect::at({corner.x - 1, corner.y - 1}, {2, 2}), [&](Tile tile) {
                    if (grids.exits.value_or(tile, 0) != 0) {
                        visit(static_cast<std::uint32_t>(tile.y * grids.exits.width() + tile.x));
                    }
                });
            }
        };
        std::optional<std::uint32_t> best;
        for_tiles_around([&](std::uint32_t tile) { best = !best || room[tile] > room[*best] ? tile : best; });
        for_tiles_around([&](std::uint32_t tile) {
            const std::uint32_t roomiest = best.value_or(tile);
            shortcuts[tile] = room[roomiest] >= room[shortcuts[tile]] ? roomiest : shortcuts[tile];
        });
    });
}

inline constexpr std::uint32_t largest_square = (most_room / room_unit) * (most_room / room_unit);

inline std::size_t measure_room_scratch_bytes(Size size) {
    return Scratch::bytes_for<Tile>(size.area()) + Scratch::bytes_for<std::uint16_t>(largest_square + 1) +
           Outlines::scratch_bytes(size) + level_distance_scratch_bytes(size, size.area());
}

inline Status measure_room(const RoomGrids& grids, std::int32_t ignored_side, Workspace& workspace) {
    const Size size = grids.exits.size();
    Scratch scratch{workspace};
    Tile* const sources = scratch.take<Tile>(size.area());
    std::uint16_t* const roots = scratch.take<std::uint16_t>(largest_square + 1);
    Outlines outlines{grids.exits, ignored_side, scratch};
    ELEVATION_TRY(scratch.status());
    std::size_t count = 0;
    survey::for_samples(Rect::of(size), [&](Tile tile) {
        if (outlines.stands_at_wall(tile)) {
            sources[count++] = tile;
        }
    });
    const Grid<std::uint32_t> squares = grids.shortcuts;
    ELEVATION_TRY(level_distance(Tiers{.size = size}, {sources, count}, squares, workspace));

    std::uint32_t known = 0;
    for (std::size_t i = 0; i < size.area(); ++i) {
        const std::uint32_t square = grids.exits.row(0)[i] == 0 ? 0 : smaller(squares.row(0)[i], largest_square);
        for (; known <= square; ++known) {
            roots[known] = static_cast<std::uint16_t>(whole_root(std::int64_t{known} * room_unit * room_unit));
        }
        grids.room.row(0)[i] = roots[square];
    }
    find_shortcuts(outlines, grids);
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::area_finding
