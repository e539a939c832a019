#pragma once

// Bodies on the ground as the header gives them, one position and one edge at a time.

#include <elevation/move/body.hpp>
#include <elevation/tiers/exits.hpp>

#include "tiers/terrains.hpp"

#include <cmath>

namespace elevation::test {

/// A map with the exits for one size of unit.
struct Yard {
    Map map;
    Layer<std::uint8_t> exits;
    Layer<std::uint8_t> weights;
    std::int32_t side;

    explicit Yard(Map terrain, std::int32_t unit_side = 1)
        : map(std::move(terrain)), exits(must(Layer<std::uint8_t>::create(map.size))), side(unit_side) {
        Workspace workspace;
        must(bake_footprint_exits(map.tiers(), side, exits, workspace));
    }

    [[nodiscard]] Mover mover() const { return {.ground = {map.tiers(), exits, weights}, .side = side}; }
};

inline bool plainly_steps(const Mover& mover, Tile from, Tile to) {
    const Tiers& tiers = mover.ground.tiers;
    if (mover.side != 1 || !tiers.is_open(from) || !tiers.is_open(to)) {
        return can_step(tiers, from, to);
    }
    const int bit = to.x > from.x ? 0 : (to.y > from.y ? 2 : (to.x < from.x ? 4 : 6));
    return (mover.ground.exits[from] >> bit & 1) != 0;
}

/// Whether the body overlaps an edge for which `counts(west or south tile, the other)` holds.
template <class Counts>
bool plainly_overlaps(Body body, Position at, const Counts& counts) {
    const int x = at.x_256ths;
    const int y = at.y_256ths;
    const int rx = body.radius_x_256ths;
    const int ry = body.radius_y_256ths;
    const auto touches = [&](int x0, int y0, int x1, int y1) {
        const int dx = x < x0 ? x0 - x : (x > x1 ? x - x1 : 0);
        const int dy = y < y0 ? y0 - y : (y > y1 ? y - y1 : 0);
        return body.is_disc ? dx * dx + dy * dy < rx * rx : dx < rx && dy < ry;
    };
    for (int row = (y - ry) / 256 - 1; row <= (y + ry) / 256; ++row) {
        for (int column = (x - rx) / 256 - 1; column <= (x + rx) / 256; ++column) {
            const int left = column * 256;
            const int bottom = row * 256;
            if ((touches(left, bottom, left, bottom + 256) && counts(Tile{column - 1, row}, Tile{column, row})) ||
                (touches(left, bottom, left + 256, bottom) && counts(Tile{column, row - 1}, Tile{column, row}))) {
                return true;
            }
        }
    }
    return false;
}

inline bool plainly_fits(const Mover& mover, Body body, Position at) {
    return at.x_256ths >= 0 && at.y_256ths >= 0 && mover.ground.tiers.is_open({at.x_256ths / 256, at.y_256ths / 256}) &&
           !plainly_overlaps(
               body, at, [&](Tile a, Tile b) { return !plainly_steps(mover, a, b) && !plainly_steps(mover, b, a); });
}

inline SweepResult plain_sweep(const Mover& mover, Body body, Position from, Position to) {
    if (!plainly_fits(mover, body, from)) {
        return {from, SweepOutcome::no_room};
    }
    const double dx = static_cast<double>(to.x_256ths) - from.x_256ths;
    const double dy = static_cast<double>(to.y_256ths) - from.y_256ths;
    const auto is_in_the_way = [&](Tile a, Tile b) {
        const double ahead = a.x != b.x ? dx : dy;
        const bool starts_before = a.x != b.x ? from.x_256ths / 256 < b.x : from.y_256ths / 256 < b.y;
        const bool forth = plainly_steps(mover, a, b);
        const bool back = plainly_steps(mover, b, a);
        return (!forth && !back) || (!forth && ahead > 0 && starts_before) || (!back && ahead < 0 && !starts_before);
    };
    const double steps = std::max(std::abs(dx), std::abs(dy));
    Position at = from;
    for (std::int64_t step = 1; static_cast<double>(step) <= steps; ++step) {
        const Position next{from.x_256ths + static_cast<int>(std::lround(dx * static_cast<double>(step) / steps)),
                            from.y_256ths + static_cast<int>(std::lround(dy * static_cast<double>(step) / steps))};
        if (plainly_overlaps(body, next, is_in_the_way)) {
            return {at, SweepOutcome::wall};
        }
        at = next;
    }
    return {at, SweepOutcome::clear};
}

/// Often of a size that just fits a gap, or just does not.
inline Body random_body(Random& random, std::int32_t largest) {
    const auto radius = [&] {
        constexpr std::int32_t awkward[]{1, 2, 127, 128, 129, 256};
        return std::min(random.below(3) == 0 ? awkward[random.below(6)] : random.between(1, largest), largest);
    };
    const std::int32_t first = radius();
    return random.below(2) == 0 ? Body::disc(first) : Body::box(first, radius());
}

/// Often on a tile's edge, or its middle.
inline Position random_position(Random& random, Size size) {
    const auto along = [&](std::int32_t tiles) {
        return random.below(4) == 0 ? random.below(tiles * 2) * 128 : random.below(tiles * 256);
    };
    return {along(size.width), along(size.height)};
}

inline Position shifted(Position position, std::int32_t x, std::int32_t y) {
    return {position.x_256ths + x, position.y_256ths + y, position.deck};
}

inline std::int64_t squared_gap(Position a, Position b) {
    const std::int64_t x = std::int64_t{a.x_256ths} - b.x_256ths;
    const std::int64_t y = std::int64_t{a.y_256ths} - b.y_256ths;
    return x * x + y * y;
}

} // namespace elevation::test

template <>
struct Catch::StringMaker<elevation::Position> {
    static std::string convert(elevation::Position at) {
        return "(" + std::to_string(at.x_256ths) + ", " + std::to_string(at.y_256ths) + ") on " +
               std::to_string(at.deck);
    }
};
