#pragma once

// A heuristic for A* that knows about cliffs, weights and links (Goldberg and Harrelson's ALT, 2005).

#include <elevation/move/moves.hpp>

namespace elevation {

class Landmarks;

namespace detail {

/// A place's costs from each landmark, and then its costs toward each, negated. No move raises any of them by more than
/// the move costs, so the most that one rises between two places is a lower bound on the route.
struct LandmarkCosts {
    static constexpr std::size_t landmarks = 6;
    static constexpr std::int32_t no_way = INT32_MAX; ///< A cost that is merely high stops one short of this.

    std::int32_t of[2 * landmarks];

    [[nodiscard]] ELEVATION_INLINE std::uint32_t rise_to(const LandmarkCosts& end) const {
        std::int32_t most = 0;
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1 // Unrolled, it is not vectorised.
#endif
        for (std::size_t i = 0; i < 2 * landmarks; ++i) {
            most = larger(most, end.of[i] - of[i]);
        }
        return static_cast<std::uint32_t>(most);
    }

    [[nodiscard]] ELEVATION_INLINE bool is_cut_off_from(const LandmarkCosts& end) const {
        for (std::size_t i = 0; i < landmarks; ++i) {
            if ((of[i] != no_way && end.of[i] == no_way) ||
                (of[landmarks + i] == -no_way && end.of[landmarks + i] != -no_way)) {
                return true;
            }
        }
        return false;
    }
};

inline const LandmarkCosts* costs_of(const Landmarks& landmarks);

} // namespace detail

/// One mover's costs from and toward six far-flung places. A route cannot cost less than the difference between those
/// of its ends, and on a map of cliffs and mud that bound is far tighter than `walk_estimate`.
///
/// It takes 48 bytes a place. The landmarks lie in the largest connected part of the map, and tell nothing about a trip
/// within another. A default or moved-from object has no places.
class Landmarks {
public:
    static constexpr std::size_t bytes_per_place = sizeof(detail::LandmarkCosts);

    Landmarks() = default;

    /// It fails, as `travel_distance_from` does, if a route from or toward a landmark costs over 4,294,967,294.
    [[nodiscard]] static ELEVATION_API Result<Landmarks> create(const Mover& mover, Workspace& workspace,
                                                                Allocator allocator = {});

    /// Follows an edit to the exits, weights, levels or links of `dirty`, so that estimates stay admissible.
    ///
    /// An edit that only closes tiles or raises costs, as a building does, takes the time of its rectangle, and so does
    /// undoing it. One that opens a shorter way takes the time of the places that it brings nearer. Unlike a rebuild,
    /// it never raises a cost, so estimates do not learn of new walls: `rebuild` once those have reshaped the map.
    [[nodiscard]] ELEVATION_API Status update(const Mover& mover, Rect dirty, Workspace& workspace);

    /// Makes what `create` would, in the memory that it has. If it fails, estimates are weaker and still admissible.
    [[nodiscard]] ELEVATION_API Status rebuild(const Mover& mover, Workspace& workspace);

    /// For rolling back, as `Fog` does it. Estimates depend on the edits that led to them, so `update` cannot take them
    /// back. The bytes are for this process only, and those after the snapshot are ignored. Neither call allocates.
    [[nodiscard]] std::size_t snapshot_bytes() const { return 2 * sizeof(std::uint32_t) + memory_bytes(); }
    [[nodiscard]] ELEVATION_API Status snapshot(std::span<std::byte> out) const;
    [[nodiscard]] ELEVATION_API Status restore(std::span<const std::byte> snapshot);

    /// What `create`, `update` and `rebuild` need of a workspace.
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes(const Mover& mover);

    [[nodiscard]] std::uint32_t place_count() const { return static_cast<std::uint32_t>(costs_.size()); }
    [[nodiscard]] std::size_t memory_bytes() const { return costs_.size() * bytes_per_place; }

    /// A cost that no route between two places is below. They are given by `Mover::number_of`; 0 if one does not exist.
    /// It is consistent, so A* expands no place twice. Over open ground `travel_estimate` may be higher: take the
    /// larger.
    [[nodiscard]] std::uint32_t estimate(std::uint32_t from, std::uint32_t to) const {
        return from < place_count() && to < place_count() ? costs_[from].rise_to(costs_[to]) : 0;
    }

    /// True only if there is no route. False promises nothing.
    [[nodiscard]] bool rules_out(std::uint32_t from, std::uint32_t to) const {
        return from >= place_count() || to >= place_count() || costs_[from].is_cut_off_from(costs_[to]);
    }

    /// Rises with each `rebuild`, and each `update` that changes an estimate. A search begun before then is stale.
    [[nodiscard]] std::uint32_t revision() const { return revision_; }

private:
    friend const detail::LandmarkCosts* detail::costs_of(const Landmarks& landmarks);

    Buffer<detail::LandmarkCosts> costs_;
    std::uint32_t revision_ = 0;
};

inline const detail::LandmarkCosts* detail::costs_of(const Landmarks& landmarks) { return landmarks.costs_.data(); }

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/path/landmarks.ipp>
#endif
