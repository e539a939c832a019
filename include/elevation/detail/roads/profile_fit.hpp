#pragma once

// Least squares under a limit on the grade, solved exactly by dynamic programming.
//
// Let cost(z) be the least error of a road that has come as far as this station and is at height z. It is convex, so
// its derivative is a rising, piecewise linear function. Moving on by one station opens a level piece at the minimum,
// as wide as the road may climb and fall, and then adds the new station's own error, which is linear. The joints
// below the minimum all move down together and those above it up, so each side is a stack with one shared offset.

#include <elevation/core/buffer.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

class ProfileCost {
public:
    ProfileCost(double start, Allocator allocator)
        : below_(allocator), above_(allocator), lowest_(start), highest_(start), best_(start) {}

    /// The heights that the road can have at the next station, if it may climb or fall by `rise` on the way.
    [[nodiscard]] double lowest_after(double rise) const { return lowest_ - rise; }
    [[nodiscard]] double highest_after(double rise) const { return highest_ + rise; }

    /// The cheapest height at the current station.
    [[nodiscard]] double best() const { return best_; }

    /// Moves to a station where the road must lie from `lowest` to `highest`, which are within its reach.
    Status advance(double rise, double ground, double weight, double lowest, double highest) {
        spread_ += rise;
        lowest_ = lowest;
        highest_ = highest;
        Piece piece{weight * (best_ - ground), weight};
        const bool climbs = zero_of(piece) > best_;
        Buffer<Joint>& ahead = climbs ? above_ : below_;
        Buffer<Joint>& behind = climbs ? below_ : above_;
        const double sign = climbs ? 1 : -1;

        Piece before = piece;
        for (;;) {
            const double target = zero_of(piece);
            const double next = ahead.empty() ? target : ahead.back().at + sign * spread_;
            if (sign * (target - next) <= 0) {
                move_to(target, piece);
                before = piece;
                break;
            }
            const Joint joint = ahead.back();
            ahead.pop_back();
            move_to(next, piece);
            before = piece;
            piece = {piece.value + joint.change.value, piece.slope + joint.change.slope};
            if (sign * (zero_of(piece) - best_) <= 0) {
                break; // The derivative jumps across zero here.
            }
            ELEVATION_TRY(behind.push_back({best_ + sign * spread_, {-joint.change.value, -joint.change.slope}}));
        }
        ELEVATION_TRY(behind.push_back({best_ + sign * spread_, before}));
        ELEVATION_TRY(ahead.push_back({best_ - sign * spread_, piece}));
        if (best_ <= lowest_) {
            below_.clear();
        }
        if (best_ >= highest_) {
            above_.clear();
        }
        return {};
    }

private:
    /// The derivative of the cost at `best_`, and how fast it grows with height.
    struct Piece {
        double value;
        double slope;
    };

    struct Joint {
        double at;    ///< Its height, less the spread of its side.
        Piece change; ///< On crossing it, away from the minimum.
    };

    [[nodiscard]] double zero_of(Piece piece) const {
        return clamped(best_ - piece.value / piece.slope, lowest_, highest_);
    }

    void move_to(double height, Piece& piece) {
        piece.value += piece.slope * (height - best_);
        best_ = height;
    }

    Buffer<Joint> below_;
    Buffer<Joint> above_;
    double spread_ = 0;
    double lowest_;
    double highest_;
    double best_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
