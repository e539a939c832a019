#pragma once

// A pair of steps is pruned if one step joins its ends at no more cost, or the same two in the other order do with the
// diagonal first, or two straight ones cost less. Each such swap leaves a route cheaper, shorter or with an earlier
// diagonal, so swapping comes to an end: some shortest route has no pruned pair. That holds for any exits and costs.

#include <elevation/core/validate.hpp>
#include <elevation/move/jump_points.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

[[nodiscard]] ELEVATION_INLINE constexpr Direction turned(Direction way, std::int32_t eighths) {
    return static_cast<Direction>(static_cast<std::uint32_t>(static_cast<std::int32_t>(way) + eighths) % 8);
}

/// `Even`: the mover has no weights, and climbs for nothing.
template <bool Even>
class JumpTable {
public:
    JumpTable(const Mover& mover, JumpRun* runs) : mover_(mover), runs_(runs), size_(mover.size()) {}

    /// A diagonal run stops where a straight one leads somewhere, so the straight ones come first.
    void build() {
        build<Direction::east>();
        build<Direction::north>();
        build<Direction::west>();
        build<Direction::south>();
        build<Direction::north_east>();
        build<Direction::north_west>();
        build<Direction::south_west>();
        build<Direction::south_east>();
    }

    void mend(Rect area) {
        for (const std::int32_t eighths : {0, 2, 4, 6, 1, 3, 5, 7}) {
            const Direction way = turned(Direction::east, eighths);
            sweep(area, way, [&](Tile tile) { mend(tile, way); });
        }
    }

private:
    /// Visits each tile after the one that lies `way` from it.
    template <class Visit>
    static ELEVATION_INLINE void sweep(Rect area, Direction way, const Visit& visit) {
        const Tile by = neighbour({}, way);
        for (std::int32_t row = 0; row < area.y1 - area.y0; ++row) {
            for (std::int32_t column = 0; column < area.x1 - area.x0; ++column) {
                visit(Tile{by.x > 0 ? area.x1 - 1 - column : area.x0 + column,
                           by.y > 0 ? area.y1 - 1 - row : area.y0 + row});
            }
        }
    }

    template <Direction Way>
    void build() {
        sweep(Rect::of(size_), Way, [&](Tile tile) { at(tile, Way) = run_from(tile, Way); });
    }

    /// Works back along a line until a run is as it was.
    void mend(Tile tile, Direction way) { // NOLINT(misc-no-recursion): two deep.
        for (; size_.contains(tile); tile = neighbour(tile, opposite(way))) {
            const JumpRun run = run_from(tile, way);
            const JumpRun old = std::exchange(at(tile, way), run);
            if (run == old) {
                return;
            }
            if (!is_diagonal(way) && (run.onward == 0) != (old.onward == 0)) {
                mend(neighbour(tile, turned(way, 5)), turned(way, 1));
                mend(neighbour(tile, turned(way, 3)), turned(way, -1));
            }
        }
    }

    [[nodiscard]] ELEVATION_INLINE JumpRun& at(Tile tile, Direction way) const {
        return runs_[static_cast<std::size_t>(tile.y * size_.width + tile.x) * 8 + static_cast<std::size_t>(way)];
    }

    [[nodiscard]] ELEVATION_INLINE bool has_exit(Tile tile, Direction way) const {
        return (mover_.ground.exits[tile] & exit_bit(way)) != 0;
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t price(Tile tile, Direction way) const {
        return Even ? step_cost(way) : mover_.cost_of_step(tile, way);
    }

    /// The turns to one side, after a step from `from` to `to`, that cannot be pruned.
    template <std::int32_t Side>
    [[nodiscard]] ELEVATION_INLINE unsigned forced_turns(Tile from, Tile to, Direction way, unsigned exits) const {
        const Direction slight = turned(way, Side);
        const Direction square = turned(way, 2 * Side);
        const Direction sharp = turned(way, 3 * Side);
        const auto can = [&](Direction turn) { return (exits & exit_bit(turn)) != 0; };
        const auto pair = [&](Direction turn) { return price(from, way) + price(to, turn); };
        const auto one_step = [&](Direction turn, Direction step) {
            return can(turn) && !(has_exit(from, step) && price(from, step) <= pair(turn)) ? exit_bit(turn) : 0U;
        };
        const auto two_steps = [&](Direction turn, Direction second, std::uint32_t saving) {
            const Tile middle = neighbour(from, slight);
            return can(turn) && !(has_exit(from, slight) && has_exit(middle, second) &&
                                  price(from, slight) + price(middle, second) + saving <= pair(turn))
                       ? exit_bit(turn)
                       : 0U;
        };
        return is_diagonal(way) ? two_steps(square, slight, 1) | one_step(sharp, slight)
                                : two_steps(slight, way, 0) | one_step(square, slight) | one_step(sharp, square);
    }

    [[nodiscard]] ELEVATION_INLINE JumpRun run_from(Tile from, Direction way) const {
        const Tile to = neighbour(from, way);
        if (!has_exit(from, way) || !size_.contains(to)) {
            return {};
        }
        const unsigned exits = steps_from(mover_.ground.exits, to).exits();
        unsigned turns = forced_turns<1>(from, to, way, exits) | forced_turns<-1>(from, to, way, exits);
        if (is_diagonal(way)) {
            turns |= (at(to, turned(way, 1)).onward != 0 ? exit_bit(turned(way, 1)) : 0U) |
                     (at(to, turned(way, -1)).onward != 0 ? exit_bit(turned(way, -1)) : 0U);
        }
        const JumpRun rest = at(to, way);
        // Every step of a run has one price, so that its cost needs no walk.
        if (turns != 0 || (mover_.links != nullptr && mover_.links->any_from(to)) ||
            (!Even && rest.steps != 0 && price(to, way) != price(from, way))) {
            return {1, static_cast<std::uint8_t>(turns | natural_ways(way))};
        }
        return rest.steps == JumpRun::longest ? JumpRun{rest.steps, natural_ways(way)}
                                              : JumpRun{static_cast<std::uint8_t>(rest.steps + 1), rest.onward};
    }

    const Mover mover_;
    JumpRun* const runs_;
    const Size size_;
};

template <bool Even>
void write_jumps(const Mover& mover, JumpRun* runs, Rect area) {
    JumpTable<Even> table{mover, runs};
    area.size().area() > mover.size().area() / 4 ? table.build() : table.mend(area);
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<JumpPoints> JumpPoints::create(const Mover& mover, Allocator allocator) {
    ELEVATION_TRY(validate(mover, Rect{}));
    if (mover.size().area() > SIZE_MAX / 8) {
        return Error{ErrorCode::out_of_memory, "no memory for the jumps of a map of ", mover.size()};
    }
    JumpPoints made;
    made.size_ = mover.size();
    made.runs_ = Buffer<detail::JumpRun>{allocator};
    ELEVATION_TRY(made.runs_.resize(mover.size().area() * 8));
    ELEVATION_TRY(made.update(mover, everywhere));
    return made;
}

ELEVATION_API Status JumpPoints::update(const Mover& mover, Rect dirty) {
    ELEVATION_TRY(detail::require_made("JumpPoints", size()));
    ELEVATION_TRY(validate(mover, dirty));
    if (mover.size() != size_) {
        return Error{ErrorCode::size_mismatch, "jumps are for a map of ", size_, ", not ", mover.size()};
    }
    // A run's first step reads two tiles ahead, and a tile's exits depend on the unit's footprint and what borders it.
    const Rect area = dirty.grown(2 + mover.side).clipped(Rect::of(size_));
    mover.ground.weights.empty() && mover.climb_cost == 0 ? detail::write_jumps<true>(mover, runs_.data(), area)
                                                          : detail::write_jumps<false>(mover, runs_.data(), area);
    return {};
}

} // namespace elevation
