#pragma once

// Sums that run down the flow directions. Each sample adds up its tributaries in a fixed order, so recomputing part
// of the network gives the very bits that recomputing all of it would.

#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/survey/requirements.hpp>
#include <elevation/survey/drainage.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// The sample that takes the water of `at`, if one does.
[[nodiscard]] ELEVATION_INLINE std::optional<Tile> receiver_of(Grid<const std::uint8_t> directions, Tile at) {
    if (directions[at] >= flow_outlet) {
        return {};
    }
    const Tile next = neighbour(at, static_cast<Direction>(directions[at]));
    return directions.value_or(next, flow_missing) != flow_missing ? std::optional<Tile>{next} : std::nullopt;
}

/// What reaches `at`: `own`, and the totals of the samples that drain into it.
[[nodiscard]] inline float total_at(Grid<const std::uint8_t> directions, Grid<const float> totals, Tile at,
                                    double own) {
    for_neighbours(directions.size(), at, [&](Tile next, Direction direction) {
        if (directions[next] == static_cast<std::uint8_t>(opposite(direction))) {
            own += totals[next];
        }
    });
    return static_cast<float>(own);
}

/// Some samples and everything downstream of them, put in an order in which each comes after its tributaries.
class DownstreamOrder {
public:
    DownstreamOrder(Grid<const std::uint8_t> directions, Scratch& scratch)
        : directions_(directions), waiting_(scratch.take_grid<std::uint8_t>(directions.size())),
          members_(scratch, directions.size().area()), order_(scratch, directions.size().area()) {}

    /// Call this first.
    void reset() { waiting_.fill(0); }

    void include(Tile at) {
        if (waiting_[at] != 0 || directions_[at] == flow_missing) {
            return;
        }
        waiting_[at] = 1;
        members_.push(at);
        for (std::optional<Tile> next = receiver_of(directions_, at); next; next = receiver_of(directions_, *next)) {
            if (waiting_[*next] != 0) {
                ++waiting_[*next];
                return;
            }
            waiting_[*next] = 2;
            members_.push(*next);
        }
    }

    /// Fails if the directions go round in a circle.
    Status sort() {
        for (const Spot spot : members_.spots()) {
            for (std::optional<Tile> at = spot.tile(); at && waiting_[*at] == 1;) {
                waiting_[*at] = 0;
                order_.push(*at);
                at = receiver_of(directions_, *at);
                if (at) {
                    --waiting_[*at];
                }
            }
        }
        for (std::size_t i = 0; order_.size() != members_.size(); ++i) {
            if (waiting_[members_[i]] != 0) {
                return Error{ErrorCode::invalid_argument, "directions go round in a circle through ", members_[i]};
            }
        }
        return {};
    }

    [[nodiscard]] std::span<const Spot> sorted() const { return order_.spots(); }

private:
    Grid<const std::uint8_t> directions_;
    Grid<std::uint8_t> waiting_; ///< For members, one more than the tributaries that are members and not yet in order.
    SampleList members_;
    SampleList order_;
};

[[nodiscard]] inline Status require_directions(Samples<const std::uint8_t> directions) {
    ELEVATION_TRY(require_samples("directions", directions));
    for (std::int32_t y = 0; y < directions.size().height; ++y) {
        for (std::int32_t x = 0; x < directions.size().width; ++x) {
            if (const std::uint8_t code = directions.cells()[{x, y}]; code > flow_outlet && code != flow_missing) {
                return Error{ErrorCode::invalid_argument,   "directions holds ", code, " at ", Tile{x, y},
                             ", which is no flow direction"};
            }
        }
    }
    return {};
}

/// Calls `use` with every sample that has ground, each after its tributaries.
template <class Use>
Status with_flow_order(Grid<const std::uint8_t> directions, Workspace& workspace, const Use& use) {
    Scratch scratch{workspace};
    DownstreamOrder order{directions, scratch};
    ELEVATION_TRY(scratch.status());
    order.reset();
    for_samples(Rect::of(directions.size()), [&](Tile at) { order.include(at); });
    ELEVATION_TRY(order.sort());
    use(order.sorted());
    return {};
}

/// An optional grid of multipliers, which may be missing only where `has_ground` is false.
template <class HasGround>
[[nodiscard]] Status allow_factors(const char* name, Samples<const float> factors, Size size, Rect area,
                                   const HasGround& has_ground) {
    ELEVATION_TRY(allow_grid(name, factors.cells(), size));
    const Rect inside = area.clipped(Rect::of(factors.size()));
    for (std::int32_t y = inside.y0; y < inside.y1; ++y) {
        for (std::int32_t x = inside.x0; x < inside.x1; ++x) {
            const float factor = factors.cells()[{x, y}];
            if ((is_missing(factor) || factor < 0 || factor > largest_measure) && has_ground(Tile{x, y})) {
                return require_amount(name, factor).error().within("at ", Tile{x, y});
            }
        }
    }
    return {};
}

/// The cubic metres a year that fall on each sample.
class RainVolumes {
public:
    RainVolumes(const Rainfall& rainfall, double cell_size)
        : even_(rainfall.depth * cell_size * cell_size), pattern_(rainfall.pattern.cells()) {}

    [[nodiscard]] double at(Tile sample) const { return pattern_.empty() ? even_ : even_ * pattern_[sample]; }

private:
    double even_;
    Grid<const float> pattern_;
};

template <class HasGround>
[[nodiscard]] Status require_rainfall(const Rainfall& rainfall, Size size, Rect area, const HasGround& has_ground) {
    ELEVATION_TRY(require_between("rainfall.depth", rainfall.depth, 0, 1e3));
    return allow_factors("rainfall.pattern", rainfall.pattern, size, area, has_ground);
}

} // namespace elevation::detail::inline ELEVATION_ISA::survey
