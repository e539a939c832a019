#pragma once

// Solves symmetric, positive definite equations in which each unknown is tied to few others. They are eliminated with
// the least tied first, so along a road, with its branches and loops, the work is in proportion to their number.

#include <elevation/detail/network/legs.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Call `reset`, then `tie` and `settle_order`. After that, `zero`, fill in, `factorise` and `solve` it at will.
class SparseSystem {
public:
    explicit SparseSystem(Allocator allocator)
        : lists_(allocator), ties_(allocator), order_(allocator), entries_(allocator), column_(allocator) {}

    Status reset(std::size_t unknowns) {
        lists_.clear();
        ties_.clear();
        order_.clear();
        ELEVATION_TRY(order_.reserve(unknowns));
        ELEVATION_TRY(column_.resize(unknowns));
        return lists_.resize(unknowns);
    }

    /// Gives two different unknowns an entry in the matrix.
    Status tie(std::uint32_t a, std::uint32_t b) {
        if (place_in(a, b) != absent) {
            return {};
        }
        ELEVATION_TRY(append(a, b));
        return append(b, a);
    }

    Status settle_order() {
        for (std::size_t most_ties = 2; order_.size() < lists_.size(); most_ties += 1 + most_ties / 8) {
            for (std::uint32_t unknown = 0; unknown < lists_.size(); ++unknown) {
                if (!lists_[unknown].is_eliminated && lists_[unknown].count <= most_ties) {
                    ELEVATION_TRY(eliminate(unknown));
                }
            }
        }
        return entries_.resize(lists_.size() + ties_.size());
    }

    /// Where in `entries` that of two tied unknowns is. The diagonal comes first, in the order of the unknowns.
    [[nodiscard]] std::size_t entry_of(std::uint32_t a, std::uint32_t b) const {
        return lists_.size() + smaller(place_in(a, b), place_in(b, a));
    }

    [[nodiscard]] std::span<double> entries() { return {entries_.data(), entries_.size()}; }

    void zero() { std::fill(entries_.begin(), entries_.end(), 0.0); }

    /// Turns the entries into what `solve` needs. An unknown whose pivot rounding has eaten will get 0.
    void factorise() {
        double* const diagonal = entries_.data();
        double* const beside = diagonal + lists_.size();
        for (const std::uint32_t own : order_) {
            const List list = lists_[own];
            const double inverse = diagonal[own] < 1e-9 ? 0 : 1 / diagonal[own];
            for (std::size_t i = list.first; i < list.end(); ++i) {
                column_[ties_[i]] = beside[i];
            }
            for (std::size_t i = list.first; i < list.end(); ++i) {
                const std::uint32_t other = ties_[i];
                beside[i] *= inverse;
                diagonal[other] -= beside[i] * column_[other];
                for (std::size_t j = lists_[other].first; j < lists_[other].end(); ++j) {
                    beside[j] -= beside[i] * column_[ties_[j]];
                }
            }
            for (std::size_t i = list.first; i < list.end(); ++i) {
                column_[ties_[i]] = 0;
            }
            diagonal[own] = inverse;
        }
    }

    /// Turns the right-hand side into the answer.
    void solve(std::span<double> values) const {
        const double* const beside = entries_.data() + lists_.size();
        for (const std::uint32_t own : order_) {
            const double value = values[own];
            for (std::size_t i = lists_[own].first; i < lists_[own].end(); ++i) {
                values[ties_[i]] -= beside[i] * value;
            }
            values[own] = value * entries_[own];
        }
        for (std::size_t step = order_.size(); step-- > 0;) {
            const std::uint32_t own = order_[step];
            for (std::size_t i = lists_[own].first; i < lists_[own].end(); ++i) {
                values[own] -= beside[i] * values[ties_[i]];
            }
        }
    }

private:
    static constexpr std::size_t absent = SIZE_MAX;

    /// An unknown's share of `ties_`. In the end it holds only those that are eliminated after it.
    struct List {
        std::size_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t room = 0;
        bool is_eliminated = false;

        [[nodiscard]] std::size_t end() const { return first + count; }
    };

    [[nodiscard]] std::size_t place_in(std::uint32_t unknown, std::uint32_t other) const {
        for (std::size_t i = lists_[unknown].first; i < lists_[unknown].end(); ++i) {
            if (ties_[i] == other) {
                return i;
            }
        }
        return absent;
    }

    /// A full list moves to the end, with twice the room.
    Status append(std::uint32_t unknown, std::uint32_t other) {
        List& list = lists_[unknown];
        if (list.count == list.room) {
            const std::size_t first = ties_.size();
            list.room = larger(2 * list.room, 4U);
            for (std::size_t i = 0; i < list.room; ++i) {
                ELEVATION_TRY(ties_.push_back(i < list.count ? std::uint32_t{ties_[list.first + i]} : 0));
            }
            list.first = first;
        }
        ties_[list.first + list.count++] = other;
        return {};
    }

    /// That ties all of its neighbours to each other.
    Status eliminate(std::uint32_t unknown) {
        List& list = lists_[unknown];
        list.is_eliminated = true;
        for (std::size_t i = list.first; i < list.end(); ++i) {
            List& neighbour = lists_[ties_[i]];
            ties_[place_in(ties_[i], unknown)] = ties_[neighbour.end() - 1];
            --neighbour.count;
            for (std::size_t j = list.first; j < i; ++j) {
                ELEVATION_TRY(tie(ties_[i], ties_[j]));
            }
        }
        return order_.push_back(unknown);
    }

    Buffer<List> lists_;
    Buffer<std::uint32_t> ties_;
    Buffer<std::uint32_t> order_;
    Buffer<double> entries_; ///< The diagonal, and then one for each place in `ties_`.
    Buffer<double> column_;  ///< The one in hand, by unknown; otherwise all 0.
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
