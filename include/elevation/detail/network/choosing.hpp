#pragma once

// Plans a road under a few strategies, and keeps the cheapest. Their number has a bound, so the time stays in
// proportion to the road.

#include <elevation/detail/network/planner.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

class Chooser {
public:
    Chooser(Corridor& corridor, RoadPlan& plan)
        : corridor_(corridor), plan_(plan), stakes_(corridor.allocator), encounters_(corridor.allocator),
          stations_(corridor.allocator) {}

    /// Sets the plan's stations, and leaves the corridor's stakes as they were. A refusal is that of the first
    /// strategy.
    Status run() {
        ELEVATION_TRY(stakes_.assign(corridor_.stakes));
        ELEVATION_TRY(encounters_.assign(corridor_.encounters));
        ELEVATION_TRY(try_escapes({}));
        if (std::any_of(stakes_.begin(), stakes_.end(), [](const Stake& stake) { return stake.twin != no_station; })) {
            ELEVATION_TRY(try_loops());
        }
        if (stations_.empty()) {
            return refusal_;
        }
        ELEVATION_TRY(balance_earth());
        return plan_.stations.assign(stations_);
    }

private:
    /// The cost is `endless` if there is no such road.
    Result<Outcome> try_out(const Strategy& strategy) {
        Result<Outcome> outcome = Planner{corridor_, plan_, strategy}.run(best_.cost);
        had_setbacks_ = std::any_of(corridor_.stakes.begin(), corridor_.stakes.end(), [](const Stake& stake) {
            return stake.misfits > 0 || stake.strictness >= strictest;
        });
        ELEVATION_TRY(corridor_.stakes.assign(stakes_));
        ELEVATION_TRY(corridor_.encounters.assign(encounters_));
        if (!outcome && outcome.error().code() == ErrorCode::impossible) {
            keep_failure(refusal_, outcome.error());
            return Outcome{};
        }
        if (outcome && outcome->cost < best_.cost) {
            best_ = *outcome;
            strategy_ = strategy;
            ELEVATION_TRY(stations_.assign(plan_.stations));
        }
        return outcome;
    }

    Status try_escapes(Strategy strategy) {
        const Result<Outcome> first = try_out(strategy);
        ELEVATION_TRY(first);
        if (!had_setbacks_ || first->cost < 1.03 * first->first_cost) {
            return {};
        }
        strategy.escape = Escape::structure;
        ELEVATION_TRY(try_out(strategy));
        if (stations_.empty()) {
            for (const Escape escape : {Escape::bridge, Escape::tunnel}) {
                strategy.escape = escape;
                ELEVATION_TRY(try_out(strategy));
            }
        }
        return {};
    }

    /// A junction with itself often saves a bridge. Where nothing has served, either part may be unable to give way.
    Status try_loops() {
        ELEVATION_TRY(try_escapes({.loop = Passing::meet}));
        for (const double share : {0.5, 0.0, 1.0}) {
            if (stations_.empty()) {
                for (const Passing way : {Passing::under, Passing::meet, Passing::over}) {
                    ELEVATION_TRY(try_out({.loop = way, .later_share = share}));
                }
            }
        }
        return {};
    }

    /// The price of spoil to try between that of a profile with too much earth and one with too little. Spoil may
    /// follow the price smoothly, or jump with a structure at the price where the two cost the same.
    [[nodiscard]] double price_between(const Outcome& a, const Outcome& b, bool smoothly) const {
        const double haul = (magnitude(b.spoil) - magnitude(a.spoil)) * corridor_.options.prices.earth.haul;
        return smoothly ? blend(a.spoil_price, b.spoil_price, a.spoil / (a.spoil - b.spoil))
                        : (b.cost - a.cost - haul) / (a.spoil - b.spoil);
    }

    /// Looks for the price of spoil at which the cuttings make the embankments, until haul is a trifle.
    Status balance_earth() {
        const double haul = corridor_.options.prices.earth.haul;
        Outcome same = best_; // With spoil of the same sign as at first.
        std::optional<Outcome> opposite;
        Strategy strategy = strategy_;
        strategy.spoil_price = same.spoil > 0 ? haul / 2 : -haul / 2;
        for (std::int32_t round = 0; round < 4 && magnitude(best_.spoil) * haul > best_.cost / 50; ++round) {
            const Result<Outcome> tilted = try_out(strategy);
            ELEVATION_TRY(tilted);
            if (tilted->cost >= endless) {
                break;
            }
            (tilted->spoil * same.spoil > 0 ? same : opposite.emplace()) = *tilted;
            const double price = opposite ? price_between(same, *opposite, round % 2 == 0) : 2 * strategy.spoil_price;
            strategy.spoil_price = clamped(price, -haul, haul);
            if (magnitude(strategy.spoil_price - tilted->spoil_price) < haul / 100) {
                break;
            }
        }
        return {};
    }

    Corridor& corridor_;
    RoadPlan& plan_;
    Buffer<Stake> stakes_; ///< As surveyed, as are the encounters.
    Buffer<Encounter> encounters_;
    Buffer<RoadStation> stations_; ///< Of the best so far, as are the next two.
    Outcome best_;
    Strategy strategy_;
    Status refusal_;
    bool had_setbacks_ = false; ///< In the last try.
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
