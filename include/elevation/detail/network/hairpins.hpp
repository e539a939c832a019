#pragma once

// Where a road comes back near itself, at a hairpin or a loop, both parts can lie on the ground only if their heights
// are close (sharing.hpp). The search goes station by station and cannot see that, so it is seen to afterwards.

#include <elevation/detail/network/kinds.hpp>
#include <elevation/detail/network/least_squares.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Which part of a road gives way to the other, at a hairpin or a loop.
enum class Yielding : std::uint8_t { both, earlier, later };

/// Lists the pairs of stations that the grade alone would let drift too far apart, and notes how they crowd each other.
inline Status find_hairpins(Corridor& corridor) {
    const auto point_at = [&](const Stake& stake) {
        return RoadPoint{stake.at, stake.left, corridor.half_width, corridor.grade};
    };
    Status status;
    corridor.hairpins.clear();
    for (std::uint32_t i = 0; i < corridor.stakes.size(); ++i) {
        Stake& earlier = corridor.stakes[i];
        corridor.legs.for_legs_near(earlier.at, earlier.at, corridor.half_width + sharing_reach, [&](std::size_t leg) {
            Stake& later = corridor.stakes[leg + 1];
            const double drift = corridor.grade * (later.distance - earlier.distance);
            const double most_rise = drift > 0 ? most_rise_to(corridor, earlier, point_at(later)) : endless;
            if (drift > most_rise) {
                keep_failure(status, corridor.hairpins.push_back({i, static_cast<std::uint32_t>(leg + 1), most_rise}));
            }
            if (drift > 2 * most_rise) { // Not at a mere bend.
                const double crowding = crowding_by(corridor, earlier, point_at(later));
                earlier.crowding = larger(earlier.crowding, crowding);
                later.crowding = larger(later.crowding, crowding);
            }
        });
    }
    return status;
}

/// The metres by which a pair is too far apart in height. Below 0, it is not.
[[nodiscard]] inline double excess_of(const HairpinPair& pair, std::span<const Choice> profile) {
    const Choice& earlier = profile[pair.earlier];
    const Choice& later = profile[pair.later];
    return earlier.kind == Roadway::ground && later.kind == Roadway::ground
               ? magnitude(later.height - earlier.height) - pair.most_rise
               : -endless;
}

/// Draws each station towards the one that it is most at odds with. The first unknowns are the stations' heights.
inline void add_hairpins(const Corridor& corridor, std::span<const Choice> profile, LeastSquares& problem) {
    const std::span<const HairpinPair> pairs = corridor.hairpins;
    const double margin = corridor.most_miss() / 5;
    for (std::size_t i = 0; i < pairs.size();) {
        const HairpinPair* worst = &pairs[i];
        for (; i < pairs.size() && pairs[i].earlier == worst->earlier; ++i) {
            worst = excess_of(pairs[i], profile) > excess_of(*worst, profile) ? &pairs[i] : worst;
        }
        if (excess_of(*worst, profile) > -endless) {
            const Term rise[]{{worst->earlier, -1}, {worst->later, 1}};
            problem.add_sum(rise,
                            {.allowed = Range::at(0).widened(worst->most_rise - margin), .give = margin * margin / 1e5},
                            worst->earlier);
        }
    }
}

/// If any pair is too far apart, one part takes the other as built, and from now on lies on the ground only near its
/// heights. If both have bent and that was not enough, it is the later. Returns a station of such a pair.
inline std::optional<std::size_t> part_hairpins(Corridor& corridor, std::span<const Choice> profile,
                                                Yielding yielding) {
    const bool later_yields = yielding != Yielding::earlier;
    const std::span<const HairpinPair> pairs = corridor.hairpins;
    const auto clash =
        std::find_if(pairs.begin(), pairs.end(), [&](const HairpinPair& pair) { return excess_of(pair, profile) > 0; });
    if (clash == pairs.end()) {
        return {};
    }
    for (const HairpinPair& pair : pairs) {
        if (const Choice& kept = profile[later_yields ? pair.earlier : pair.later]; kept.kind == Roadway::ground) {
            Range& graded = corridor.stakes[later_yields ? pair.later : pair.earlier].graded;
            graded = graded.within(Range::at(kept.height).widened(pair.most_rise - corridor.most_miss() / 10));
        }
    }
    return clash->later;
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
