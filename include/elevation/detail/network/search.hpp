#pragma once

// The cheapest way through the windows within the grade, by dynamic programming over stations, heights and kinds of
// roadway. Heights are the rungs of a ladder here, and there are no vertical curves yet: the search settles what cannot
// be reached by small changes, such as over or under, and bridge or embankment.

#include <elevation/detail/network/windows.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// One station of a profile.
struct Choice {
    double height = 0;
    Roadway kind = Roadway::ground;
    Range window{}; ///< The one that it lies in.
};

/// The cheapest way to go on as one kind, from the costs of having come as each.
struct Arrival {
    double cost = endless;
    Roadway from = Roadway::ground;
};

using CostByKind = std::array<double, all_roadways.size()>;

inline constexpr CostByKind unreached{endless, endless, endless, endless};

[[nodiscard]] inline Arrival arrive(const Pricing& pricing, const CostByKind& costs, Roadway kind) {
    Arrival best;
    for (const Roadway from : all_roadways) {
        if (const double cost = costs[number_of(from)] + pricing.change(from, kind); cost < best.cost) {
            best = {cost, from};
        }
    }
    return best;
}

/// The window of one kind that is nearest to a height, and of those the one with the least penalty.
[[nodiscard]] inline const Window* window_near(std::span<const Window> windows, Roadway kind, double height,
                                               double slack) {
    const Window* best = nullptr;
    const auto rank = [&](const Window& window) {
        return std::pair{window.penalty, magnitude(window.heights.nearest_to(height) - height)};
    };
    for (const Window& window : windows) {
        if (window.kind == kind && window.heights.holds(height, slack) &&
            (best == nullptr || rank(window) < rank(*best))) {
            best = &window;
        }
    }
    return best;
}

class ProfileSearch {
public:
    ProfileSearch(const Corridor& corridor, const Windows& windows, const Pricing& pricing)
        : corridor_(corridor), stakes_(corridor.stakes), windows_(windows), pricing_(pricing),
          bands_(corridor.allocator), costs_(corridor.allocator), arrivals_(corridor.allocator),
          ways_(corridor.allocator) {}

    Status run(Buffer<Choice>& profile) {
        ELEVATION_TRY(find_reach());
        narrow_to_the_land();
        ELEVATION_TRY(set_up_ladder());
        for (std::size_t station = 0; station < stakes_.size(); ++station) {
            if (!advance(station)) {
                return corridor_.impossible_at(station, "it cannot meet or clear ",
                                               windows_.reason_near(station).message(), " within its grade of ",
                                               corridor_.standard.max_grade, "%");
            }
        }
        ELEVATION_TRY(profile.resize(stakes_.size()));
        trace_back(profile);
        return {};
    }

private:
    /// The rungs that are tried at one station.
    struct Band {
        Range heights{};
        Range wanted{};
        double rise = 0; ///< The most that the road can climb from its start to here.
        std::int32_t first = 0;
        std::int32_t count = 0;
        std::size_t ways = 0; ///< Where its share of `ways_` starts.
    };

    /// How a state was reached.
    struct Way {
        std::int8_t climb = 0; ///< In rungs.
        Roadway from = Roadway::ground;
    };

    [[nodiscard]] double rise_between(std::size_t a, std::size_t b) const {
        return magnitude(bands_[a].rise - bands_[b].rise);
    }

    /// Bounds each station by its own windows and, through the grade, by those of all the others.
    Status find_reach() {
        ELEVATION_TRY(bands_.resize(stakes_.size()));
        for (std::size_t i = 1; i < stakes_.size(); ++i) {
            const double run = stakes_[i].distance - stakes_[i - 1].distance;
            bands_[i].rise = bands_[i - 1].rise + corridor_.grade * stakes_[i].grade_share * run;
        }
        std::size_t floor_from = 0;
        std::size_t ceiling_from = 0;
        for (std::size_t i = 0; i < stakes_.size(); ++i) {
            const Range own = hull_at(i);
            const Range reach = i == 0 ? Range{} : widened(bands_[i - 1].heights, rise_between(i - 1, i));
            if (own.low > reach.high + 1e-9) {
                return too_steep(ceiling_from, true);
            }
            if (own.high < reach.low - 1e-9) {
                return too_steep(floor_from, false);
            }
            floor_from = own.low >= reach.low ? i : floor_from;
            ceiling_from = own.high <= reach.high ? i : ceiling_from;
            bands_[i].heights = {own.nearest_to(reach.low), own.nearest_to(reach.high)};
        }
        for (std::size_t i = stakes_.size() - 1; i-- > 0;) {
            const Range reach = widened(bands_[i + 1].heights, rise_between(i, i + 1));
            bands_[i].heights = {bands_[i].heights.nearest_to(reach.low), bands_[i].heights.nearest_to(reach.high)};
        }
        return {};
    }

    [[nodiscard]] static Range widened(Range range, double by) { return {range.low - by, range.high + by}; }

    [[nodiscard]] Range hull_at(std::size_t station) const {
        Range hull = no_heights;
        for (const Window& window : windows_.at(station)) {
            hull = hull.joined(window.heights);
        }
        return hull;
    }

    /// Names the later station that is hardest to reach from this one, or a pin or the end if one is out of reach too.
    [[nodiscard]] Error too_steep(std::size_t from, bool climbs) const {
        const double start = climbs ? hull_at(from).high : hull_at(from).low;
        std::size_t to = from;
        double end = start;
        double grade = 0;
        bool is_asked = false;
        for (std::size_t i = from + 1; i < stakes_.size(); ++i) {
            const double height = hull_at(i).nearest_to(start);
            const double needed =
                100 * (climbs ? height - start : start - height) / (stakes_[i].distance - stakes_[from].distance);
            const bool asked = needed > corridor_.standard.max_grade && (stakes_[i].pin || corridor_.is_end(i));
            if (std::pair{asked, needed} > std::pair{is_asked, grade}) {
                to = i;
                end = height;
                grade = needed;
                is_asked = asked;
            }
        }
        return corridor_.impossible_at(to, windows_.reason_at(to, climbs).message(), " holds it at ", rounded(end),
                                       " m, and ", corridor_.place_of(from).message(), ", ",
                                       windows_.reason_at(from, !climbs).message(), " at ", rounded(start),
                                       " m: a grade of ", rounded(grade), "%, over its limit of ",
                                       corridor_.standard.max_grade, "%");
    }

    /// Nothing is gained by going higher than it takes to pass over everything, or lower than to bore under it.
    void narrow_to_the_land() {
        const double room = corridor_.separation + 2;
        for (std::size_t i = 0; i < stakes_.size(); ++i) {
            const Stake& stake = stakes_[i];
            Range wanted{stake.ground - corridor_.options.bore_cover, larger(stake.ground, stake.water)};
            wanted = wanted.joined(stake.conduits);
            for (const Overlap& overlap : corridor_.overlaps_at(i)) {
                wanted = wanted.joined({overlap.height, overlap.height});
            }
            bands_[i].wanted = widened(wanted, room);
        }
        const auto spread = [&](std::size_t from, std::size_t to) {
            bands_[to].wanted = bands_[to].wanted.joined(widened(bands_[from].wanted, -rise_between(from, to)));
        };
        for (std::size_t i = 1; i < stakes_.size(); ++i) {
            spread(i - 1, i);
        }
        for (std::size_t i = stakes_.size() - 1; i > 0; --i) {
            spread(i, i - 1);
        }
        for (Band& band : bands_) {
            band.heights = {band.heights.nearest_to(band.wanted.low), band.heights.nearest_to(band.wanted.high)};
        }
    }

    /// A leg at the full grade climbs three rungs, unless that would take too many.
    Status set_up_ladder() {
        constexpr double most_rungs = 1024;
        constexpr double most_in_all = 1 << 23;
        rung_ = larger(corridor_.grade * corridor_.spacing / 3, 0.05);
        double total = 0;
        for (const Band& band : bands_) {
            rung_ = larger(rung_, (band.heights.high - band.heights.low) / most_rungs);
            total += band.heights.high - band.heights.low;
        }
        rung_ = larger(rung_, total / most_in_all);
        std::size_t states = 0;
        std::size_t widest = 0;
        for (Band& band : bands_) {
            band.first = floor_of(band.heights.low / rung_) - 1;
            band.count = floor_of(band.heights.high / rung_) + 3 - band.first;
            band.ways = std::exchange(states, states + static_cast<std::size_t>(band.count));
            widest = larger(widest, static_cast<std::size_t>(band.count));
        }
        ELEVATION_TRY(costs_.resize(widest));
        ELEVATION_TRY(arrivals_.resize(widest));
        return ways_.resize(states);
    }

    /// Rounded along the whole road and not leg by leg, so that short legs lose none of the grade.
    [[nodiscard]] std::int32_t climb_to(std::size_t station) const {
        const auto rungs_to = [&](std::size_t i) { return std::floor(bands_[i].rise / rung_); };
        return station == 0 ? 0 : static_cast<std::int32_t>(rungs_to(station) - rungs_to(station - 1));
    }

    /// Windows count as a rung wider each way, so that the narrowest holds one. Returns whether any state is reached.
    bool advance(std::size_t station) {
        const Band& band = bands_[station];
        const Band& last = bands_[station == 0 ? 0 : station - 1];
        for (std::size_t i = 0; i < static_cast<std::size_t>(last.count); ++i) {
            for (const Roadway kind : all_roadways) {
                arrivals_[i][number_of(kind)] = station == 0 ? Arrival{0, kind} : arrive(pricing_, costs_[i], kind);
            }
        }
        std::fill(costs_.begin(), costs_.begin() + band.count, unreached);
        const std::int32_t climb = climb_to(station);
        bool reached = false;
        for (const Window& window : windows_.at(station)) {
            const std::size_t kind = number_of(window.kind);
            const std::int32_t low = larger(-floor_of(-window.heights.low / rung_) - 1, band.first);
            const std::int32_t high = smaller(floor_of(window.heights.high / rung_) + 1, band.first + band.count - 1);
            for (std::int32_t rung = low; rung <= high; ++rung) {
                Arrival best;
                std::int32_t best_rung = 0;
                const std::int32_t end = smaller(rung + climb + 1, last.first + last.count);
                for (std::int32_t from = larger(rung - climb, last.first); from < end; ++from) {
                    if (const Arrival& next = arrivals_[static_cast<std::size_t>(from - last.first)][kind];
                        next.cost < best.cost) {
                        best = next;
                        best_rung = from;
                    }
                }
                if (best.cost >= endless) {
                    continue;
                }
                const auto index = static_cast<std::size_t>(rung - band.first);
                const double cost =
                    best.cost + window.penalty +
                    pricing_.estimate(stakes_[station], window.kind, window.heights.nearest_to(rung * rung_));
                if (cost < costs_[index][kind]) {
                    costs_[index][kind] = cost;
                    ways_[band.ways + index][kind] = {static_cast<std::int8_t>(rung - best_rung), best.from};
                    reached = true;
                }
            }
        }
        return reached;
    }

    void trace_back(Buffer<Choice>& profile) const {
        std::int32_t rung = 0;
        Roadway kind = Roadway::ground;
        double least = endless;
        for (std::int32_t i = 0; i < bands_.back().count; ++i) {
            for (const Roadway last : all_roadways) {
                if (const double cost = costs_[static_cast<std::size_t>(i)][number_of(last)]; cost < least) {
                    least = cost;
                    rung = bands_.back().first + i;
                    kind = last;
                }
            }
        }
        for (std::size_t station = stakes_.size(); station-- > 0;) {
            const Range window = window_near(windows_.at(station), kind, rung * rung_, 1.01 * rung_)->heights;
            profile[station] = {window.nearest_to(rung * rung_), kind, window};
            const Band& band = bands_[station];
            const Way way = ways_[band.ways + static_cast<std::size_t>(rung - band.first)][number_of(kind)];
            rung -= way.climb;
            kind = way.from;
        }
    }

    const Corridor& corridor_;
    std::span<const Stake> stakes_;
    const Windows& windows_;
    const Pricing& pricing_;
    double rung_ = 1; ///< Metres.
    Buffer<Band> bands_;
    Buffer<CostByKind> costs_; ///< For each rung of the station in hand.
    Buffer<std::array<Arrival, all_roadways.size()>> arrivals_;
    Buffer<std::array<Way, all_roadways.size()>> ways_;
};

/// The same search with the heights given: sets the cheapest kinds, and returns their cost, or `endless` if a height
/// is in no window.
inline Result<double> choose_kinds(const Corridor& corridor, const Windows& windows, const Pricing& pricing,
                                   std::span<Choice> profile) {
    Buffer<std::array<Roadway, all_roadways.size()>> came_as{corridor.allocator};
    ELEVATION_TRY(came_as.resize(profile.size()));
    CostByKind costs{};
    for (std::size_t i = 0; i < profile.size(); ++i) {
        const CostByKind before = std::exchange(costs, unreached);
        for (const Roadway kind : all_roadways) {
            if (const Window* const window = window_near(windows.at(i), kind, profile[i].height, window_slack)) {
                const Arrival best = arrive(pricing, before, kind);
                costs[number_of(kind)] =
                    best.cost + window->penalty + pricing.estimate(corridor.stakes[i], kind, profile[i].height);
                came_as[i][number_of(kind)] = best.from;
            }
        }
    }
    const auto cheapest = static_cast<std::size_t>(std::min_element(costs.begin(), costs.end()) - costs.begin());
    Roadway kind = all_roadways[cheapest];
    for (std::size_t i = profile.size(); costs[cheapest] < endless && i-- > 0;) {
        profile[i].kind = kind;
        profile[i].window = window_near(windows.at(i), kind, profile[i].height, window_slack)->heights;
        kind = came_as[i][number_of(kind)];
    }
    return costs[cheapest];
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
