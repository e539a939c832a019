#pragma once

// At bends, on vertical curves and beside samples that may not move, the triangles under a road miss its profile. Their
// free corners are nudged, one breach at a time, until the triangles keep the road's grade, stay under every deck and
// lie near the profile. Where all three cannot be had, the last gives way.

#include <elevation/detail/network/surveying.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Metres by which the ground may be left over a deck.
inline constexpr double deck_slack = 0.05;

/// Whether a leg is part of a bridge.
[[nodiscard]] inline bool is_deck(const RoadStation& from, const RoadStation& to) {
    return !is_on_ground(from, to) && !is_tunnel(from.kind) && !is_tunnel(to.kind);
}

/// Why the ground cannot carry a piece of road.
enum class Misfit : std::uint8_t {
    none,
    shared, ///< Its corners are wanted at another height by another piece.
    held,   ///< One of them can move no farther.
    steep,  ///< And that leaves it too steep, whatever the profile.
};

class BedFit {
public:
    BedFit(Corridor& corridor, std::span<const RoadStation> stations)
        : corridor_(corridor), stations_(stations), pieces_(corridor.allocator), decks_(corridor.allocator) {}

    /// The bed and the shoulders have been levelled.
    Status run() {
        for (std::size_t leg = 0; leg + 1 < stations_.size(); ++leg) {
            const RoadStation& from = stations_[leg];
            const RoadStation& to = stations_[leg + 1];
            ELEVATION_TRY(is_on_ground(from, to) ? cut_up(from, to, {leg, leg + 1}, pieces_) : Status{});
            if (is_deck(from, to) && is_at_risk(from, to, true)) {
                // A bridge starts half way along the leg from a station on the ground.
                const RoadStation middle = station_at(stations_, (from.distance + to.distance) / 2);
                ELEVATION_TRY(from.kind == Roadway::bridge ? cut_up(from, middle, {leg, leg}, decks_) : Status{});
                ELEVATION_TRY(to.kind == Roadway::bridge ? cut_up(middle, to, {leg + 1, leg + 1}, decks_) : Status{});
            }
        }
        Status status;
        corridor_.for_roads_near(
            corridor_.legs.bounds(), reach_of_works(corridor_), [&](std::uint32_t number, const Road&) {
                const std::span<const RoadStation> other = corridor_.roads.stations_of(number);
                for (std::size_t leg = 0; leg + 1 < other.size(); ++leg) {
                    if (is_deck(other[leg], other[leg + 1]) && is_at_risk(other[leg], other[leg + 1], false)) {
                        keep_failure(status, cut_up(other[leg], other[leg + 1], {no_station, no_station}, decks_));
                    }
                }
            });
        ELEVATION_TRY(status);
        follow_profile();
        // What cannot be had is given up by steps, so that the miss is shared out and no piece takes all its room.
        for (const double share : {0.15, 0.3, 0.5}) {
            settle(20, share);
        }
        settle(80, 0.8);
        settle(400, std::nullopt);
        for (Sample& sample : corridor_.samples.all()) {
            sample.laid = smaller(sample.after, sample.before);
            sample.role = sample.role == Role::none && sample.after != sample.before ? Role::slope : sample.role;
        }
        return {};
    }

    /// Visits `(station, misfit)` where the ground could not be made to carry the road. On a long climb, one sample in
    /// the way drags the whole bed after it, so only the worst cause in each run of misfits is named.
    template <class Visit>
    void for_misfits(const Visit& visit) const {
        for (std::size_t first = 0, end = 1; first < pieces_.size(); first = end++) {
            Misfit worst = misfit_of(pieces_[first]);
            for (; worst != Misfit::none && end < pieces_.size() && misfit_of(pieces_[end]) != Misfit::none &&
                   pieces_[end].station <= pieces_[end - 1].station + 1;
                 ++end) {
                worst = misfit_of(pieces_[end]) > worst ? misfit_of(pieces_[end]) : worst;
            }
            for (std::size_t i = first; worst != Misfit::none && i < end; ++i) {
                if (misfit_of(pieces_[i]) == worst) {
                    visit(pieces_[i].station, worst);
                }
            }
        }
    }

    /// Visits `(station, depth)` where the road's own deck is left under the ground.
    template <class Visit>
    void for_buried(const Visit& visit) const {
        for (const Piece& piece : decks_) {
            const double depth = larger(miss_of(piece, 0), miss_of(piece, 1));
            if (piece.station != no_station && depth > deck_slack) {
                visit(piece.station, depth);
            }
        }
    }

private:
    /// As a fraction: how much steeper than the road's limit the triangles under it may be left.
    static constexpr double grade_slack = 0.001;

    /// The centreline within one triangle and one leg.
    struct Piece {
        std::array<std::size_t, 3> corners{};           ///< In the table of samples.
        std::array<std::array<double, 3>, 2> weights{}; ///< Of each corner, at each end.
        std::array<double, 2> heights{};                ///< Of the road; for a deck, the most for the ground.
        double run = 0;                                 ///< Metres.
        std::size_t station = 0;                        ///< The nearest, or `no_station` on an earlier road.
    };

    /// Whether the ground may come up through a leg of a bridge. An earlier one is clear but for the new earthworks.
    [[nodiscard]] bool is_at_risk(const RoadStation& from, const RoadStation& to, bool is_new) const {
        bool at_risk = false;
        for_samples(samples_around(corridor_.heights, from.at, to.at, 1), [&](Tile at) {
            const Sample* const sample = corridor_.samples.find(at);
            const float height = corridor_.heights.cells()[at];
            at_risk |= (sample != nullptr && sample->role != Role::none) ||
                       (is_new && !is_missing(height) && height > smaller(from.height, to.height));
        });
        return at_risk;
    }

    /// `owners` are the stations that its two halves belong to.
    Status cut_up(const RoadStation& from, const RoadStation& to, std::array<std::size_t, 2> owners,
                  Buffer<Piece>& pieces) {
        const std::array<Point2, 2> line{from.at, to.at};
        const Result<Buffer<Station>> cuts =
            ground_profile(corridor_.heights, corridor_.cell, line, corridor_.allocator);
        ELEVATION_TRY(cuts);
        const double length = cuts->back().distance;
        const auto height_at = [&](const Station& cut) {
            const double height = blend(from.height, to.height, cut.distance / length);
            return owners[0] == no_station ? larger(height, cut.height) : height;
        };
        for (std::size_t i = 0; i + 1 < cuts->size(); ++i) {
            const Station& start = (*cuts)[i];
            const Station& end = (*cuts)[i + 1];
            Piece piece{.heights = {height_at(start), height_at(end)},
                        .run = end.distance - start.distance,
                        .station = owners[start.distance + end.distance < length ? 0 : 1]};
            take_corners(start.at, end.at, piece);
            ELEVATION_TRY(corridor_.samples.status());
            ELEVATION_TRY(pieces.push_back(piece));
        }
        return {};
    }

    void take_corners(Point2 start, Point2 end, Piece& piece) {
        const Point2 middle = part_way(start, end, 0.5);
        std::size_t count = 0;
        for_samples(samples_around(corridor_.heights, middle, middle, 1), [&](Tile at) {
            if (weight_at(at, middle) > 1e-6 && count < 3) {
                const Sample& sample = surveyed(corridor_, at);
                if (corridor_.samples.status()) {
                    piece.corners[count] = static_cast<std::size_t>(&sample - corridor_.samples.all().data());
                    piece.weights[0][count] = weight_at(at, start);
                    piece.weights[1][count++] = weight_at(at, end);
                }
            }
        });
    }

    [[nodiscard]] Misfit misfit_of(const Piece& piece) const {
        const double excess = magnitude(excess_of(piece));
        if (excess <= 2 * grade_slack &&
            larger(magnitude(miss_of(piece, 0)), magnitude(miss_of(piece, 1))) <= room_for(piece)) {
            return Misfit::none;
        }
        for (std::size_t i = 0; i < 3; ++i) {
            const Sample& sample = corridor_.samples.all()[piece.corners[i]];
            if (piece.weights[0][i] + piece.weights[1][i] > 0 &&
                (sample.after == sample.limits.low || sample.after == sample.limits.high)) {
                return excess > 10 * grade_slack ? Misfit::steep : Misfit::held;
            }
        }
        return Misfit::shared;
    }

    /// A road inherits the miss of those beside it, and adds only a little.
    [[nodiscard]] double room_for(const Piece& piece) const {
        const double own = corridor_.most_miss();
        return larger(own, corridor_.stakes[piece.station].give + own / 2);
    }

    /// How far the ground lies over the road at one end.
    [[nodiscard]] double miss_of(const Piece& piece, std::size_t end) const {
        double miss = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            miss += piece.weights[end][i] * (corridor_.samples.all()[piece.corners[i]].after - piece.heights[end]);
        }
        return miss;
    }

    /// How much steeper than the limit the ground is, with the sign of its slope. Rounding rules a sliver.
    [[nodiscard]] double excess_of(const Piece& piece) const {
        const double slope = (piece.heights[1] + miss_of(piece, 1) - piece.heights[0] - miss_of(piece, 0)) / piece.run;
        return piece.run < 1e-4 * corridor_.cell ? 0 : slope - clamped(slope, -corridor_.grade, corridor_.grade);
    }

    /// Moves the free corners as little as lowers a weighted sum of them by `amount`. `damping` holds back a move for
    /// which they have little leverage. With less than `least`, it would make a pit or a spike, and is not made.
    bool nudge(const Piece& piece, const std::array<double, 3>& weights, double amount, double damping, double least) {
        const std::span<Sample> samples = corridor_.samples.all();
        double leverage = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            const Sample& sample = samples[piece.corners[i]];
            const double stop = weights[i] * amount > 0 ? sample.limits.low : sample.limits.high;
            leverage += sample.after == stop ? 0 : weights[i] * weights[i];
        }
        for (std::size_t i = 0; i < 3 && leverage > least; ++i) {
            Sample& sample = samples[piece.corners[i]];
            sample.after = sample.limits.nearest_to(sample.after - amount * weights[i] / (leverage + damping));
        }
        return leverage > least;
    }

    void follow_profile() {
        for (std::int32_t sweep = 1; sweep <= 6; ++sweep) {
            for (const Piece& piece : pieces_) {
                for (const std::size_t end : {0U, 1U}) {
                    nudge(piece, piece.weights[end], miss_of(piece, end) / (2 * sweep), 0.25, 0);
                }
            }
        }
    }

    /// Each piece is kept within `share` of its room, if that is given.
    void settle(std::int32_t sweeps, std::optional<double> share) {
        constexpr double overshoot = 1.5; // A long climb at the limit passes a change along too slowly without it.
        bool moved = true;
        for (std::int32_t sweep = 0; sweep < sweeps && moved; ++sweep) {
            moved = false;
            for (const Piece& piece : pieces_) {
                for (std::size_t end = 0; end < 2 && share; ++end) {
                    const double miss = miss_of(piece, end);
                    const double room = *share * room_for(piece);
                    moved |= magnitude(miss) > 1.05 * room &&
                             nudge(piece, piece.weights[end], miss - clamped(miss, -room, room), 0.1, 0.05);
                }
                if (const double excess = excess_of(piece); magnitude(excess) > grade_slack / 2) {
                    std::array<double, 3> gradient{};
                    for (std::size_t i = 0; i < 3; ++i) {
                        gradient[i] = (piece.weights[1][i] - piece.weights[0][i]) * corridor_.cell / piece.run;
                    }
                    moved |= nudge(piece, gradient, overshoot * excess * corridor_.cell, 0.02, 0);
                }
            }
            for (const Piece& piece : decks_) {
                for (const std::size_t end : {0U, 1U}) {
                    const double depth = miss_of(piece, end);
                    moved |= depth > deck_slack / 4 && nudge(piece, piece.weights[end], depth, 0.02, 0.02);
                }
            }
        }
    }

    Corridor& corridor_;
    std::span<const RoadStation> stations_;
    Buffer<Piece> pieces_; ///< On the ground.
    Buffer<Piece> decks_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
