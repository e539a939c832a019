#pragma once

// Gives a profile its vertical curves: weighted least squares under limits on each height, each grade and each change
// of grade. That is a convex quadratic programme, solved by a primal-dual interior-point method. No limit ties more
// than three stations together, so each step is one pass of a banded Cholesky factorisation.

#include <elevation/detail/network/corridor.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// What is asked of one station: it costs `stiffness` × (height − `target`)² / 2.
struct Pull {
    double distance = 0;
    double target = 0;
    double stiffness = 1; ///< Above 0.
    Range allowed{};
    double height = 0; ///< A first guess, and then the answer.
    double strain = 0; ///< Where there is no answer: how hard `allowed` holds it back.
};

class CurveFit {
public:
    /// `grade` is a fraction. A metre of the tightest curve costs `bending`, which keeps the road from wandering.
    CurveFit(double grade, double radius, double bending, Allocator allocator)
        : grade_(grade), radius_(radius), bending_(bending), rows_(allocator), unknowns_(allocator) {}

    Status reserve(std::size_t stations) {
        ELEVATION_TRY(rows_.reserve(3 * stations));
        return unknowns_.resize(stations + 2);
    }

    /// Returns nothing once it has set the heights. Otherwise it sets each `strain`, and returns the station with the
    /// most, or if fixed heights are to blame, where the other limits pull hardest.
    [[nodiscard]] std::optional<std::size_t> fit(std::span<Pull> pulls) {
        constexpr std::int32_t most_steps = 100;
        constexpr double close_enough = 1; // Money that one limit may still hold back.
        set_up(pulls);
        double misfit = 1; // The share of the first guess's breaches that is left.
        double target = 0.3;
        for (std::int32_t step = 0; step < most_steps; ++step) {
            const double gap = mean_gap();
            if ((misfit < 1e-10 && gap < close_enough) || gap > 1e18) {
                break;
            }
            assemble(pulls, larger(target * gap, close_enough / 4));
            solve(pulls.size());
            const double share = take_step(larger(target * gap, close_enough / 4));
            misfit *= 1 - share;
            target = share > 0.9 ? 0.1 : 0.3;
        }
        const Row* hardest = nullptr;
        bool holds = true;
        for (const Row& row : rows_) {
            const double value = value_of(row, &Unknown::move);
            holds &= value <= row.sides[0].bound + 1e-7 && -value <= row.sides[1].bound + 1e-7;
            hardest = hardest == nullptr || force_on(row) > force_on(*hardest) ? &row : hardest;
        }
        if (!holds) {
            for (const Row& row : rows_) {
                pulls[row.first].strain += row.weights[1] == 0 ? magnitude(row.sides[0].force - row.sides[1].force) : 0;
            }
            const auto strained = std::max_element(pulls.begin(), pulls.end(),
                                                   [](const Pull& a, const Pull& b) { return a.strain < b.strain; });
            return strained->strain > force_on(*hardest) / 1000 ? static_cast<std::size_t>(strained - pulls.begin())
                                                                : hardest->first;
        }
        for (std::size_t i = 0; i < pulls.size(); ++i) {
            pulls[i].height = pulls[i].allowed.nearest_to(pulls[i].height + unknowns_[i].move);
        }
        return {};
    }

private:
    /// One side of a limit: ± value + slack = bound, with slack above 0.
    struct Side {
        double bound = 0;
        double slack = 0;
        double force = 0;   ///< Its Lagrange multiplier.
        double inverse = 0; ///< Of `slack`, during a step.
        double slack_step = 0;
        double force_step = 0;
    };

    /// A limit on a weighted sum of the moves of three stations in a row, from above and from below.
    struct Row {
        std::size_t first = 0;
        std::array<double, 3> weights{};
        double start = 0;     ///< The same sum of the first guesses.
        double stiffness = 0; ///< On the two sums together.
        std::array<Side, 2> sides{};
    };

    struct Unknown {
        double move = 0; ///< From the first guess.
        double step = 0;
        std::array<double, 3> band{}; ///< Its row of the matrix, from the diagonal on.
        bool is_fixed = false;
    };

    static constexpr std::array<double, 2> signs{1, -1};

    [[nodiscard]] static double force_on(const Row& row) { return row.sides[0].force + row.sides[1].force; }

    [[nodiscard]] double value_of(const Row& row, double Unknown::*field) const {
        const Unknown* const at = &unknowns_[row.first];
        return row.weights[0] * at[0].*field + row.weights[1] * at[1].*field + row.weights[2] * at[2].*field;
    }

    void add_row(std::size_t first, std::array<double, 3> weights, double start, Range allowed, double stiffness) {
        Row row{first, weights, start, stiffness, {{{allowed.high - start}, {start - allowed.low}}}};
        for (Side& side : row.sides) {
            side.slack = larger(side.bound, 1.0);
            side.force = 1e4 / side.slack;
        }
        static_cast<void>(rows_.push_back(row)); // `reserve` made room.
    }

    /// Grades and their changes are measured in their own limits. A hair of room lets a road be exactly at its limit.
    void set_up(std::span<Pull> pulls) {
        constexpr Range limit{-1 - 2e-8, 1 + 2e-8};
        constexpr double farthest = 1000;
        rows_.clear();
        std::fill(unknowns_.begin(), unknowns_.end(), Unknown{});
        for (std::size_t i = 0; i < pulls.size(); ++i) {
            Pull& pull = pulls[i];
            pull.height = pull.allowed.nearest_to(pull.height);
            unknowns_[i].is_fixed = pull.allowed.high - pull.allowed.low < 1e-6;
            if (!unknowns_[i].is_fixed) {
                add_row(i, {1, 0, 0}, pull.height,
                        pull.allowed.within({pull.height - farthest, pull.height + farthest}), 0);
            }
            if (i == 0) {
                continue;
            }
            const double run = pull.distance - pulls[i - 1].distance;
            const double slope = (pull.height - pulls[i - 1].height) / run;
            add_row(i - 1, {-1 / (run * grade_), 1 / (run * grade_), 0}, slope / grade_, limit, 0);
            if (i > 1) {
                const double last_run = pulls[i - 1].distance - pulls[i - 2].distance;
                const double last_slope = (pulls[i - 1].height - pulls[i - 2].height) / last_run;
                const double scale = 2 * radius_ / (run + last_run);
                add_row(i - 2, {scale / last_run, -scale / last_run - scale / run, scale / run},
                        scale * (slope - last_slope), limit, bending_ * (run + last_run));
            }
        }
    }

    [[nodiscard]] double mean_gap() const {
        double sum = 0;
        for (const Row& row : rows_) {
            sum += row.sides[0].slack * row.sides[0].force + row.sides[1].slack * row.sides[1].force;
        }
        return sum / static_cast<double>(2 * rows_.size());
    }

    /// Newton's equations for the point at which each slack times its force is `gap`.
    void assemble(std::span<const Pull> pulls, double gap) {
        for (std::size_t i = 0; i < unknowns_.size(); ++i) {
            const Pull pull = i < pulls.size() ? pulls[i] : Pull{};
            unknowns_[i].band = {pull.stiffness, 0, 0};
            unknowns_[i].step = pull.stiffness * (pull.target - pull.height - unknowns_[i].move);
        }
        for (Row& row : rows_) {
            const double value = value_of(row, &Unknown::move);
            double stiffness = row.stiffness;
            double push = -row.stiffness * (row.start + value);
            for (std::size_t i = 0; i < 2; ++i) {
                Side& side = row.sides[i];
                side.inverse = 1 / side.slack;
                stiffness += side.force * side.inverse;
                push -= signs[i] * (gap + side.force * (signs[i] * value + side.slack - side.bound)) * side.inverse;
            }
            for (std::size_t a = 0; a < 3; ++a) {
                Unknown& unknown = unknowns_[row.first + a];
                unknown.step += row.weights[a] * push;
                for (std::size_t b = a; b < 3; ++b) {
                    unknown.band[b - a] += row.weights[a] * row.weights[b] * stiffness;
                }
            }
        }
    }

    /// A fixed station is left out, and so is one whose pivot rounding has eaten.
    void solve(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            Unknown& own = unknowns_[i];
            if (own.is_fixed || own.band[0] < 1e-9) {
                own.band = {};
                own.step = 0;
                continue;
            }
            const std::array<double, 3> row = own.band;
            const double step = own.step;
            own.band = {1, row[1] / row[0], row[2] / row[0]};
            own.step = step / row[0];
            unknowns_[i + 1].band[0] -= own.band[1] * row[1];
            unknowns_[i + 1].band[1] -= own.band[1] * row[2];
            unknowns_[i + 1].step -= own.band[1] * step;
            unknowns_[i + 2].band[0] -= own.band[2] * row[2];
            unknowns_[i + 2].step -= own.band[2] * step;
        }
        for (std::size_t i = count; i-- > 0;) {
            Unknown& own = unknowns_[i];
            own.step -= own.band[1] * unknowns_[i + 1].step + own.band[2] * unknowns_[i + 2].step;
        }
    }

    /// Goes as far as keeps every slack and force above 0, and returns that share of the whole step.
    double take_step(double gap) {
        double overshoot = 0;
        for (Row& row : rows_) {
            const double value = value_of(row, &Unknown::move) + value_of(row, &Unknown::step);
            for (std::size_t i = 0; i < 2; ++i) {
                Side& side = row.sides[i];
                side.slack_step = side.bound - signs[i] * value - side.slack;
                side.force_step = (gap - side.force * side.slack_step) * side.inverse - side.force;
                overshoot = larger(overshoot, -side.slack_step * side.inverse);
                if (-side.force_step > overshoot * side.force) {
                    overshoot = -side.force_step / side.force;
                }
            }
        }
        const double share = overshoot > 0.99 ? 0.99 / overshoot : 1;
        for (Row& row : rows_) {
            for (Side& side : row.sides) {
                side.slack = larger(side.slack + share * side.slack_step, 1e-30);
                side.force = larger(side.force + share * side.force_step, 1e-30);
            }
        }
        for (Unknown& unknown : unknowns_) {
            unknown.move += share * unknown.step;
        }
        return share;
    }

    double grade_;
    double radius_;
    double bending_;
    Buffer<Row> rows_;
    Buffer<Unknown> unknowns_; ///< With two more, which never move.
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
