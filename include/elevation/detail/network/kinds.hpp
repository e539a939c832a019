#pragma once

// What carries each station of a profile, once its heights are known.

#include <elevation/detail/network/windows.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// One station of a profile.
struct Choice {
    double height = 0;
    Roadway kind = Roadway::ground;
    Range window{};     ///< The one that it lies in.
    double penalty = 0; ///< Of that window.
};

using CostByKind = std::array<double, all_roadways.size()>;

inline constexpr CostByKind unreached{endless, endless, endless, endless};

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

/// The metres by which a height on a ladder misses a window, if the narrowest window counts as one rung wide.
[[nodiscard]] inline double stray_from(Range window, double height, double rung) {
    const double spare = larger(rung - (window.high - window.low), 0.0) / 2;
    return larger(magnitude(window.nearest_to(height) - height) - spare, 0.0);
}

/// For given heights, sets the cheapest kinds and returns their cost, or `endless` if a height is more than `slack`
/// from every window. It moves each height into its window. Heights from a ladder have its `rung`.
inline Result<double> choose_kinds(const Corridor& corridor, const Windows& windows, const Pricing& pricing,
                                   std::span<Choice> profile, double slack = window_slack, double rung = 0) {
    Buffer<std::array<Roadway, all_roadways.size()>> came_as{corridor.allocator};
    ELEVATION_TRY(came_as.resize(profile.size()));
    CostByKind costs{};
    for (std::size_t i = 0; i < profile.size(); ++i) {
        const Stake& stake = corridor.stakes[i];
        const CostByKind before = std::exchange(costs, unreached);
        for (const Roadway kind : all_roadways) {
            const Window* const window = window_near(windows.at(i), kind, profile[i].height, slack);
            if (window == nullptr) {
                continue;
            }
            const double own = window->penalty +
                               pricing.estimate(stake, kind, window->heights.nearest_to(profile[i].height)) +
                               pricing.straying(stake) * stray_from(window->heights, profile[i].height, rung);
            for (const Roadway from : all_roadways) {
                const double cost = before[number_of(from)] + pricing.change_at(stake, from, kind) + own;
                if (cost < costs[number_of(kind)]) {
                    costs[number_of(kind)] = cost;
                    came_as[i][number_of(kind)] = from;
                }
            }
        }
    }
    const auto cheapest = static_cast<std::size_t>(std::min_element(costs.begin(), costs.end()) - costs.begin());
    Roadway kind = all_roadways[cheapest];
    for (std::size_t i = profile.size(); costs[cheapest] < endless && i-- > 0;) {
        profile[i].kind = kind;
        const Window& window = *window_near(windows.at(i), kind, profile[i].height, slack);
        profile[i].window = window.heights;
        profile[i].penalty = window.penalty;
        profile[i].height = profile[i].window.nearest_to(profile[i].height);
        kind = came_as[i][number_of(kind)];
    }
    return costs[cheapest];
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
