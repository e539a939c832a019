#pragma once

// A search picks a surveyed road's way past everything (search.hpp), the profile gets its vertical curves and settles
// to its least cost (curves.hpp), and the ground is shaped to it (roadbed.hpp). Where a later step finds that an
// earlier one chose what cannot be built, that choice is struck out and the search runs again. Such choices
// are made by rule of thumb, so choosing.hpp tries a few rules.

#include <elevation/detail/network/clearing.hpp>
#include <elevation/detail/network/curves.hpp>
#include <elevation/detail/network/roadbed.hpp>
#include <elevation/detail/network/search.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// A twentieth of the pavement's price, and more where the cells are too wide for the ground to follow such a curve.
[[nodiscard]] inline double bending_cost(const Corridor& corridor) {
    const double coarseness = larger(corridor.cell * corridor.cell / 2 / corridor.standard.curve_radius, 1.0);
    return corridor.options.prices.pavement * corridor.standard.width / 20 * smaller(coarseness * coarseness, 1e4);
}

/// What a road does where the ground cannot be shaped to it.
enum class Escape : std::uint8_t {
    cheapest, ///< It takes a bridge or a tunnel.
    ease,     ///< It climbs less there, so that the two sides of a hairpin can share their samples.
    bridge,
    tunnel,
};

/// What is settled before the search, because it cannot be seen from one station.
struct Strategy {
    double spoil_price = 0;        ///< See `Pricing::set_spoil_price`.
    std::optional<Passing> loop{}; ///< How the road passes its own earlier part. None: whichever it is nearest to.
    double later_share = 0.5;      ///< How much of the change of height for that falls to the later part.
    Escape escape = Escape::cheapest;
};

/// How a profile came out.
struct Outcome {
    double cost = endless; ///< With haul, and with the penalties of its windows.
    double spoil = 0;      ///< Cubic metres dug and not filled.
};

/// Works out one profile. It leaves what it struck out in the corridor's stakes and encounters.
class Planner {
public:
    Planner(Corridor& corridor, RoadPlan& plan, const Strategy& strategy)
        : corridor_(corridor), plan_(plan), strategy_(strategy), windows_(corridor), pricing_(corridor),
          curves_(corridor.grade, corridor.standard.curve_radius, bending_cost(corridor), corridor.allocator),
          profile_(corridor.allocator), trial_(corridor.allocator), pulls_(corridor.allocator) {}

    /// Sets the plan's stations.
    Result<Outcome> run() {
        pricing_.set_spoil_price(strategy_.spoil_price);
        ELEVATION_TRY(curves_.reserve(corridor_.stakes.size()));
        ELEVATION_TRY(pulls_.resize(corridor_.stakes.size()));
        ELEVATION_TRY(plan_.stations.resize(corridor_.stakes.size()));
        // Once a choice is struck out, why that was says more than the search's own failure does.
        std::optional<Error> setback;
        for (std::int32_t attempt = 0; attempt < most_attempts; ++attempt) {
            Status found = windows_.find();
            found = found ? ProfileSearch{corridor_, windows_, pricing_}.run(profile_) : found;
            if (!found && found.error().code() == ErrorCode::impossible && !setback && loosen()) {
                continue;
            }
            if (!found) {
                return found.error().code() == ErrorCode::impossible ? setback.value_or(found.error()) : found.error();
            }
            std::optional<std::size_t> stuck;
            ELEVATION_TRY(assign(stuck, add_curves()));
            if (stuck) {
                setback =
                    corridor_.impossible_at(*stuck, "it cannot keep both its grade of ", corridor_.standard.max_grade,
                                            "% and its curve_radius of ", corridor_.standard.curve_radius,
                                            " m, because of ", windows_.reason_near(*stuck).message());
                if (!loosen() && !strike_out_near(*stuck)) {
                    break;
                }
            } else if (const std::optional<std::size_t> loop = pin_own_crossings()) {
                setback = corridor_.impossible_at(*loop, "it can neither meet nor clear itself within its grade of ",
                                                  corridor_.standard.max_grade, "%");
            } else {
                Roadbed roadbed{corridor_, take_stations()};
                ELEVATION_TRY(roadbed.lay());
                std::optional<std::size_t> misfit = roadbed.bar_misfits();
                ELEVATION_TRY(misfit ? Status{} : assign(misfit, DeckClearing(corridor_, plan_.stations).run()));
                if (!misfit) {
                    return outcome_of(profile_);
                }
                setback = corridor_.impossible_at(
                    *misfit, "ground in cells of ", rounded(corridor_.cell), " m cannot follow it within its grade of ",
                    corridor_.standard.max_grade, "%: it is too close to itself, or to ground that cannot move");
                escape();
            }
        }
        return *setback;
    }

private:
    static constexpr std::int32_t most_attempts = 16;

    [[nodiscard]] Outcome outcome_of(std::span<const Choice> profile) const {
        const Pricing plain{corridor_};
        Outcome outcome{0, 0};
        for (std::size_t i = 0; i < profile.size(); ++i) {
            const Choice& choice = profile[i];
            outcome.spoil += plain.spoil(corridor_.stakes[i], choice.kind, choice.height);
            outcome.cost += plain.estimate(corridor_.stakes[i], choice.kind, choice.height) +
                            plain.change(profile[i == 0 ? 0 : i - 1].kind, choice.kind) +
                            window_near(windows_.at(i), choice.kind, choice.height, window_slack)->penalty;
        }
        outcome.cost += magnitude(outcome.spoil) * corridor_.options.prices.earth.haul;
        return outcome;
    }

    /// Applies the strategy around each station that has just lost its ground. The search knows no curves, so left to
    /// itself it may hop between bridge and tunnel faster than a road can.
    void escape() {
        const std::span<Stake> stakes = corridor_.stakes;
        const Escape way = strategy_.escape;
        eased_share_ *= 0.6;
        if (way == Escape::cheapest || (way == Escape::ease && eased_share_ < 0.1)) {
            return;
        }
        const auto reach = static_cast<std::size_t>(corridor_.cell / corridor_.spacing / (way == Escape::ease ? 1 : 2));
        for (std::size_t i = 0; i < stakes.size(); ++i) {
            if (!stakes[i].is_misfit || profile_[i].kind != Roadway::ground) {
                continue;
            }
            for (std::size_t j = i - smaller(i, reach); j <= i + reach + 1 && j < stakes.size(); ++j) {
                if (way == Escape::ease) {
                    stakes[j].grade_share = eased_share_;
                } else {
                    stakes[j].off_ground = true;
                    (way == Escape::bridge ? stakes[j].no_tunnel : stakes[j].no_bridge) = true;
                }
            }
            stakes[i].off_ground = stakes[i].is_misfit = way != Escape::ease;
        }
    }

    /// Stands a parabola in for the cost of each station, with the same slope, and with its foot no farther away than
    /// the ground is. `keep_held` keeps a station on ground that cannot move from drifting off it onto a bridge.
    void set_pulls(bool keep_held) {
        constexpr double step = 0.5;
        for (std::size_t i = 0; i < trial_.size(); ++i) {
            const Stake& stake = corridor_.stakes[i];
            const Choice& choice = trial_[i];
            const auto cost_at = [&](double rise) {
                return pricing_.estimate(stake, choice.kind, choice.height + rise);
            };
            const double above = cost_at(step);
            const double below = cost_at(-step);
            const double slope = (above - below) / (2 * step);
            const double stiffness = larger(larger((above + below - 2 * cost_at(0)) / (step * step), stake.length / 20),
                                            magnitude(slope) / larger(magnitude(choice.height - stake.ground), step));
            const bool stays = keep_held && choice.kind == Roadway::ground && stake.graded.high < endless;
            Range allowed = windows_.around(i, choice.window);
            allowed.high = stays ? choice.window.high : allowed.high;
            pulls_[i] = {stake.distance,   choice.height - slope / stiffness, stiffness, allowed, choice.height,
                         stake.grade_share};
        }
    }

    /// Replaces the profile by the cheapest of a few rounds of fitting, or returns the station where there is none.
    Result<std::optional<std::size_t>> add_curves() {
        ELEVATION_TRY(trial_.assign(profile_));
        const double trifle =
            corridor_.options.prices.pavement * corridor_.standard.width * corridor_.stakes.back().distance / 200;
        double least = endless;
        std::optional<std::size_t> stuck;
        for (std::int32_t round = 0; round < 5; ++round) {
            set_pulls(true);
            if (curves_.fit(pulls_)) {
                set_pulls(false);
                stuck = curves_.fit(pulls_);
            }
            if (stuck) {
                break;
            }
            for (std::size_t i = 0; i < trial_.size(); ++i) {
                trial_[i].height = pulls_[i].height;
            }
            const Result<double> cost = choose_kinds(corridor_, windows_, pricing_, trial_);
            ELEVATION_TRY(cost);
            const double billed = *cost < endless ? outcome_of(trial_).cost : endless;
            const bool has_settled = billed < endless && magnitude(billed - least) < trifle;
            if (billed < least) {
                least = billed;
                ELEVATION_TRY(profile_.assign(trial_));
            }
            if (has_settled) {
                break;
            }
        }
        return least < endless ? std::nullopt : std::optional{stuck.value_or(0)};
    }

    /// Once, lets the road lie a little farther from the beds of earlier roads. Returns whether there are any.
    bool loosen() {
        const double room = 0.1 + 0.015 * corridor_.cell;
        bool any = false;
        for (Stake& stake : corridor_.stakes) {
            if (!is_loose_ && stake.by_a_road) {
                stake.graded = {stake.graded.low - room, stake.graded.high + room};
                any = true;
            }
        }
        is_loose_ = true;
        return any;
    }

    /// Forbids the nearest choice that may be to blame, within the length of a curve: the way that the profile takes
    /// past a road, or its following of ground that cannot move where no road is crossed.
    bool strike_out_near(std::size_t station) {
        const std::span<Stake> stakes = corridor_.stakes;
        const auto away = [&](std::size_t i) { return magnitude(stakes[i].distance - stakes[station].distance); };
        const Overlap* nearest = nullptr;
        double least = 4 * corridor_.grade * corridor_.standard.curve_radius + 4 * corridor_.cell;
        for (const Overlap& overlap : corridor_.overlaps) {
            if (away(overlap.station) + overlap.gap < least) {
                least = away(overlap.station) + overlap.gap;
                nearest = &overlap;
            }
        }
        std::span<Stake> held;
        const auto is_held = [&](std::size_t i) {
            return profile_[i].kind == Roadway::ground && stakes[i].graded.high < endless;
        };
        static_cast<void>(for_stretches(plan_.stations, is_held, [&](std::size_t first, std::size_t last) {
            const std::span<Stake> stretch = stakes.subspan(first, last - first + 1);
            const double gap = away(clamped(station, first, last));
            if (gap < least && std::none_of(stretch.begin(), stretch.end(),
                                            [](const Stake& stake) { return stake.overlap_count > 0; })) {
                least = gap;
                held = stretch;
            }
            return Status{};
        }));
        for (Stake& stake : held) {
            stake.off_ground = true;
        }
        if (held.empty() && nearest != nullptr) {
            const Passing way = way_for(corridor_, profile_[nearest->station].height - nearest->height);
            corridor_.encounters[nearest->encounter].penalty[static_cast<std::size_t>(way)] = endless;
        }
        return !held.empty() || nearest != nullptr;
    }

    /// Where the road crosses itself, pins both stations to meet or to clear. Returns a station that was not so
    /// already.
    std::optional<std::size_t> pin_own_crossings() {
        std::optional<std::size_t> changed;
        for (std::size_t i = 0; i < profile_.size(); ++i) {
            const std::size_t twin = corridor_.stakes[i].twin;
            if (twin == no_station) {
                continue;
            }
            const double rise = profile_[i].height - profile_[twin].height;
            const Passing way = strategy_.loop.value_or(way_for(corridor_, rise));
            const double wanted = way == Passing::meet   ? 0
                                  : way == Passing::over ? larger(rise, corridor_.separation)
                                                         : smaller(rise, -corridor_.separation);
            if (magnitude(rise - wanted) > window_slack) {
                std::optional<double>& later = corridor_.stakes[i].pin;
                std::optional<double>& earlier = corridor_.stakes[twin].pin;
                const double height = profile_[i].height + strategy_.later_share * (wanted - rise);
                earlier = earlier.value_or(later.value_or(height) - wanted);
                later = later.value_or(*earlier + wanted);
                changed = i;
            }
            const std::size_t upper = way == Passing::over ? i : twin;
            const std::size_t lower = i + twin - upper;
            if (way != Passing::meet && !is_tunnel(profile_[lower].kind) && lift_off_ground(upper)) {
                changed = i;
            }
        }
        return changed;
    }

    /// Returns whether any station near this one was on the ground.
    bool lift_off_ground(std::size_t station) {
        const double reach = (2 * corridor_.half_width + 2 * triangle_reach) * corridor_.cell;
        bool lifted = false;
        for (std::size_t i = 0; i < profile_.size(); ++i) {
            if (magnitude(corridor_.stakes[i].distance - corridor_.stakes[station].distance) <= reach) {
                corridor_.stakes[i].off_ground = true;
                lifted |= profile_[i].kind == Roadway::ground;
            }
        }
        return lifted;
    }

    std::span<const RoadStation> take_stations() {
        for (std::size_t i = 0; i < profile_.size(); ++i) {
            const Stake& stake = corridor_.stakes[i];
            plan_.stations[i] = {stake.at, stake.distance, profile_[i].height, stake.ground, profile_[i].kind};
        }
        return plan_.stations;
    }

    Corridor& corridor_;
    RoadPlan& plan_;
    Strategy strategy_;
    Windows windows_;
    Pricing pricing_;
    CurveFit curves_;
    Buffer<Choice> profile_;
    Buffer<Choice> trial_;
    Buffer<Pull> pulls_;
    double eased_share_ = 1;
    bool is_loose_ = false;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
