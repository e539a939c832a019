#pragma once

// Weighted least squares, under limits on weighted sums of a few unknowns each. That is a convex quadratic programme,
// solved by a primal-dual interior-point method. Costs are in money. It fits a road's curves (curves.hpp), the ground
// under it (bed_fit.hpp), or both at once.

#include <elevation/detail/network/corridor.hpp>
#include <elevation/detail/network/sparse_system.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

struct Term {
    std::uint32_t unknown = 0;
    double weight = 0;
};

/// What is asked of an unknown, or of a sum: it costs `stiffness` × (value − `target`)² / 2.
struct Wish {
    Range allowed{};
    double target = 0;
    double stiffness = 0;
    double give = 0; ///< To leave `allowed` costs distance² / 2 / `give`. With 0, it may not be left.
};

/// A failure to add something sticks, for `solve` to report.
class LeastSquares {
public:
    explicit LeastSquares(Allocator allocator)
        : unknowns_(allocator), steps_(allocator), rows_(allocator), terms_(allocator), pairs_(allocator),
          system_(allocator) {}

    void clear() {
        unknowns_.clear();
        rows_.clear();
        terms_.clear();
    }

    /// Returns its number, which counts from 0. Its stiffness is above 0. `owner` is for `for_limits`.
    std::uint32_t add_unknown(double guess, const Wish& wish, std::size_t owner = 0) {
        const auto number = static_cast<std::uint32_t>(unknowns_.size());
        const bool is_fixed = wish.allowed.high - wish.allowed.low < 1e-6;
        guess = wish.allowed.nearest_to(guess);
        keep_failure(status_, unknowns_.push_back({guess, is_fixed ? guess : wish.target, wish.stiffness, is_fixed}));
        if (!is_fixed) {
            const Term own{number, 1};
            add_sum({&own, 1}, {wish.allowed}, owner);
        }
        return number;
    }

    /// No unknown is in it twice.
    void add_sum(std::span<const Term> terms, const Wish& wish, std::size_t owner = 0) {
        constexpr double farthest = 1000;
        Row row{.first = terms_.size(), .owner = owner, .stiffness = wish.stiffness, .give = wish.give};
        double start = 0;
        for (std::size_t i = 0; i < terms.size() && status_; ++i) {
            const Unknown& unknown = unknowns_[terms[i].unknown];
            start += terms[i].weight * unknown.value;
            status_ = unknown.is_fixed || terms[i].weight == 0 ? Status{} : terms_.push_back(terms[i]);
        }
        row.end = terms_.size();
        row.is_bound = terms.size() == 1;
        row.target = wish.target - start;
        row.sides[0].bound = smaller(wish.allowed.high - start, farthest + larger(wish.allowed.low - start, 0.0));
        row.sides[1].bound = smaller(start - wish.allowed.low, farthest + larger(start - wish.allowed.high, 0.0));
        for (Side& side : row.sides) {
            side.slack = larger(side.bound, 1.0);
            side.force = first_gap / side.slack;
        }
        keep_failure(status_, row.first == row.end && row.give > 0 ? Status{} : rows_.push_back(row));
    }

    /// Returns whether every limit that has no give is kept. `close_enough` is the money that one may still hold back.
    Result<bool> solve(double close_enough) {
        constexpr std::int32_t most_steps = 100;
        ELEVATION_TRY(status_);
        ELEVATION_TRY(set_up_system());
        double misfit = 1; // The share of the first guess's breaches that is left.
        double gap = first_gap;
        for (std::int32_t step = 0; step < most_steps && !rows_.empty(); ++step) {
            if ((misfit < 1e-10 && gap < close_enough) || gap > 1e18) {
                break;
            }
            // Mehrotra's way: a trial step shows how far the gaps may shrink, and what Newton's equations leave out.
            factorise();
            const double trial = find_step(0, false);
            const double shrink = mean_gap(trial) / gap;
            const double share = find_step(larger(shrink * shrink * shrink * gap, close_enough / 4), true);
            gap = take_step(share);
            misfit *= 1 - share;
        }
        return std::all_of(rows_.begin(), rows_.end(), [](const Row& row) {
            return row.give > 0 || (row.value <= row.sides[0].bound + 1e-7 && -row.value <= row.sides[1].bound + 1e-7);
        });
    }

    [[nodiscard]] double value_of(std::size_t unknown) const { return unknowns_[unknown].value; }

    /// Visits `(owner, is_bound, force)`: how hard each limit holds back the answer, and whether it is on one unknown.
    template <class Visit>
    void for_limits(const Visit& visit) const {
        for (const Row& row : rows_) {
            visit(row.owner, row.is_bound, magnitude(row.sides[0].force - row.sides[1].force));
        }
    }

private:
    struct Unknown {
        double value = 0;
        double target = 0;
        double stiffness = 0;
        bool is_fixed = false;
    };

    /// One side of a limit: ± value + slack = bound + give × force, with slack and force above 0.
    struct Side {
        double bound = 0;
        double slack = 0;
        double force = 0;   ///< Its Lagrange multiplier.
        double inverse = 0; ///< Of slack + give × force, during a step.
        double slack_step = 0;
        double force_step = 0;
    };

    /// A sum, with its limits from above and from below. All are measured from its first guess.
    struct Row {
        std::size_t first = 0; ///< In `terms_`, which leaves out those that are fixed.
        std::size_t end = 0;
        std::size_t owner = 0;
        bool is_bound = false;
        double value = 0;
        double step = 0;
        double target = 0;
        double stiffness = 0;
        double give = 0;
        std::array<Side, 2> sides{};
    };

    /// Two terms of a row: their entry in the matrix, and the product of their weights.
    struct Pair {
        std::size_t entry = 0;
        double weight = 0;
    };

    static constexpr double first_gap = 1e6;
    static constexpr std::array<double, 2> signs{1, -1};

    template <class Visit>
    Status for_pairs(const Visit& visit) const {
        for (const Row& row : rows_) {
            for (std::size_t a = row.first; a < row.end; ++a) {
                for (std::size_t b = row.first; b < a; ++b) {
                    ELEVATION_TRY(visit(terms_[a], terms_[b]));
                }
            }
        }
        return {};
    }

    Status set_up_system() {
        ELEVATION_TRY(steps_.resize(unknowns_.size()));
        ELEVATION_TRY(system_.reset(unknowns_.size()));
        ELEVATION_TRY(for_pairs([this](Term a, Term b) { return system_.tie(a.unknown, b.unknown); }));
        ELEVATION_TRY(system_.settle_order());
        pairs_.clear();
        return for_pairs([this](Term a, Term b) {
            return pairs_.push_back({system_.entry_of(a.unknown, b.unknown), a.weight * b.weight});
        });
    }

    /// Of each slack times its force, after a share of the step.
    [[nodiscard]] double mean_gap(double share) const {
        double sum = 0;
        for (const Row& row : rows_) {
            for (const Side& side : row.sides) {
                sum += (side.slack + share * side.slack_step) * (side.force + share * side.force_step);
            }
        }
        return sum / static_cast<double>(2 * rows_.size());
    }

    /// The matrix of Newton's equations.
    void factorise() {
        system_.zero();
        const std::span<double> entries = system_.entries();
        for (std::size_t i = 0; i < unknowns_.size(); ++i) {
            entries[i] = unknowns_[i].stiffness;
        }
        const Pair* pair = pairs_.data();
        for (Row& row : rows_) {
            double stiffness = row.stiffness;
            for (Side& side : row.sides) {
                side.inverse = 1 / (side.slack + row.give * side.force);
                stiffness += side.force * side.inverse;
            }
            for (std::size_t a = row.first; a < row.end; ++a) {
                entries[terms_[a].unknown] += terms_[a].weight * terms_[a].weight * stiffness;
                for (std::size_t b = row.first; b < a; ++b, ++pair) {
                    entries[pair->entry] += pair->weight * stiffness;
                }
            }
        }
        system_.factorise();
    }

    /// Finds the step to where each slack times its force is `gap`, less the product of their last steps if it
    /// `corrects`. Returns the share of it that keeps them all above 0.
    double find_step(double gap, bool corrects) {
        for (std::size_t i = 0; i < unknowns_.size(); ++i) {
            steps_[i] = unknowns_[i].stiffness * (unknowns_[i].target - unknowns_[i].value);
        }
        for (Row& row : rows_) {
            double push = row.stiffness * (row.target - row.value);
            for (std::size_t i = 0; i < 2; ++i) {
                // These two are what the step would be if the sum did not move.
                Side& side = row.sides[i];
                const double aim = corrects ? gap - side.slack_step * side.force_step : gap;
                side.slack_step = side.bound - signs[i] * row.value - side.slack;
                side.force_step = (aim - side.force * side.slack_step) * side.inverse;
                push -= signs[i] * side.force_step;
            }
            for (std::size_t a = row.first; a < row.end; ++a) {
                steps_[terms_[a].unknown] += terms_[a].weight * push;
            }
        }
        system_.solve(steps_);
        double overshoot = 0.99;
        for (Row& row : rows_) {
            double step = 0;
            for (std::size_t a = row.first; a < row.end; ++a) {
                step += terms_[a].weight * steps_[terms_[a].unknown];
            }
            row.step = step;
            for (std::size_t i = 0; i < 2; ++i) {
                Side& side = row.sides[i];
                const double force = side.force_step + signs[i] * step * side.force * side.inverse;
                side.slack_step += row.give * force - signs[i] * step;
                side.force_step = force - side.force;
                if (-side.slack_step > overshoot * side.slack) {
                    overshoot = -side.slack_step / side.slack;
                }
                if (-side.force_step > overshoot * side.force) {
                    overshoot = -side.force_step / side.force;
                }
            }
        }
        return 0.99 / overshoot;
    }

    /// Returns the mean gap after it.
    double take_step(double share) {
        double gaps = 0;
        for (Row& row : rows_) {
            row.value += share * row.step;
            for (Side& side : row.sides) {
                side.slack = larger(side.slack + share * side.slack_step, 1e-30);
                side.force = larger(side.force + share * side.force_step, 1e-30);
                gaps += side.slack * side.force;
            }
        }
        for (std::size_t i = 0; i < unknowns_.size(); ++i) {
            unknowns_[i].value += share * steps_[i];
        }
        return gaps / static_cast<double>(2 * rows_.size());
    }

    Buffer<Unknown> unknowns_;
    Buffer<double> steps_;
    Buffer<Row> rows_;
    Buffer<Term> terms_;
    Buffer<Pair> pairs_; ///< In the order of `for_pairs`.
    SparseSystem system_;
    Status status_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
