#pragma once

// Gives a profile its vertical curves: least squares under limits on each height, each grade and each change of grade.

#include <elevation/detail/network/least_squares.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// What is asked of one station.
struct Pull {
    Wish wish{};
    double height = 0; ///< A first guess, and then the answer.
    double strain = 0; ///< Where there is no answer: how hard its limits hold it back.
};

class CurveFit {
public:
    explicit CurveFit(const Corridor& corridor) : corridor_(corridor), problem_(corridor.allocator) {}

    /// Starts a problem whose first unknowns are the stations' heights. More may be added to it before `solve`.
    LeastSquares& set_up(std::span<const Pull> pulls) {
        // Grades and their changes are measured in their own limits. A hair of room lets a road be exactly at one.
        constexpr Range limit{-1 - 2e-8, 1 + 2e-8};
        const std::span<const Stake> stakes = corridor_.stakes;
        const double bending = bending_cost();
        problem_.clear();
        for (std::uint32_t i = 0; i < pulls.size(); ++i) {
            problem_.add_unknown(pulls[i].height, pulls[i].wish, i);
            if (i == 0) {
                continue;
            }
            const double run = stakes[i].distance - stakes[i - 1].distance;
            const Term grade[]{{i - 1, -1 / (run * corridor_.grade)}, {i, 1 / (run * corridor_.grade)}};
            problem_.add_sum(grade, {limit}, i - 1);
            if (i > 1) {
                const double last_run = stakes[i - 1].distance - stakes[i - 2].distance;
                const double scale = 2 * corridor_.standard.curve_radius / (run + last_run);
                const Term curve[]{
                    {i - 2, scale / last_run}, {i - 1, -scale / last_run - scale / run}, {i, scale / run}};
                problem_.add_sum(curve, {.allowed = limit, .stiffness = bending * (run + last_run)}, i - 2);
            }
        }
        return problem_;
    }

    /// Returns nothing once it has set the heights. Otherwise it sets each `strain`, and returns the station with the
    /// most, or if fixed heights are to blame, where the other limits pull hardest.
    Result<std::optional<std::size_t>> solve(std::span<Pull> pulls) {
        const Result<bool> holds = problem_.solve(1);
        ELEVATION_TRY(holds);
        if (*holds) {
            for (std::size_t i = 0; i < pulls.size(); ++i) {
                pulls[i].height = pulls[i].wish.allowed.nearest_to(problem_.value_of(i));
            }
            return std::optional<std::size_t>{};
        }
        std::pair<double, std::size_t> hardest{};
        problem_.for_limits([&](std::size_t station, bool is_bound, double force) {
            pulls[station].strain += is_bound ? force : 0;
            hardest = force > hardest.first ? std::pair{force, station} : hardest;
        });
        const auto strained = std::max_element(pulls.begin(), pulls.end(),
                                               [](const Pull& a, const Pull& b) { return a.strain < b.strain; });
        return std::optional{strained->strain > hardest.first / 1000
                                 ? static_cast<std::size_t>(strained - pulls.begin())
                                 : hardest.second};
    }

private:
    /// Of a metre of the tightest curve, which keeps the road from wandering: a twentieth of the pavement's price, and
    /// more where the cells are too wide for the ground to follow such a curve.
    [[nodiscard]] double bending_cost() const {
        const RoadStandard& standard = corridor_.standard;
        const double coarseness = larger(corridor_.cell * corridor_.cell / 2 / standard.curve_radius, 1.0);
        return corridor_.options.prices.pavement * standard.width / 20 * smaller(coarseness * coarseness, 1e4);
    }

    const Corridor& corridor_;
    LeastSquares problem_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
