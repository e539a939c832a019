#pragma once

// The costs need not be true distances. It is enough that no move raises one by more than the move costs. An edit that
// closes or slows keeps that; after any other, Dijkstra's algorithm lowers the costs beyond each move that breaks it.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/path/places.hpp>
#include <elevation/detail/path/radix_queue.hpp>
#include <elevation/move/landmarks.hpp>
#include <elevation/move/travel_distance.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

struct LoweredPlace {
    std::uint32_t key;
    std::uint32_t next;
    std::uint32_t previous;
};

/// Lowers the costs from one landmark, or with `Toward`, those toward it.
template <bool Toward>
class LandmarkLowering {
public:
    /// `is_queued` is all false, and is so again after `settle`.
    LandmarkLowering(const Mover& mover, LandmarkCosts* costs, std::size_t landmark, LoweredPlace* nodes,
                     bool* is_queued)
        : mover_(mover), costs_(costs), column_(landmark + (Toward ? LandmarkCosts::landmarks : 0)),
          queue_(lists_, nodes), is_queued_(is_queued) {}

    /// Makes a move keep the rule. It leads away from the landmark, from `nearer` to `further`.
    void relax(std::uint32_t nearer, std::uint32_t further, std::uint32_t price) {
        if (const std::uint32_t cost = cost_at(nearer); cost != LandmarkCosts::no_way) {
            lower(further, smaller<std::uint32_t>(cost + price, LandmarkCosts::no_way - 1));
        }
    }

    void settle() {
        for (std::uint32_t number = queue_.pop(); number != RadixLists::end; number = queue_.pop()) {
            is_queued_[number] = false;
            for (const Move move : moves_beyond(mover_.place_at(number))) {
                relax(number, mover_.number_of(move.place), move.cost);
            }
        }
    }

private:
    void lower(std::uint32_t number, std::uint32_t cost) {
        if (cost < cost_at(number)) {
            costs_[number].of[column_] = Toward ? -static_cast<std::int32_t>(cost) : static_cast<std::int32_t>(cost);
            if (std::exchange(is_queued_[number], true)) {
                queue_.remove(number);
            }
            queue_.push(number, cost);
        }
    }

    [[nodiscard]] std::uint32_t cost_at(std::uint32_t number) const {
        return static_cast<std::uint32_t>(magnitude(costs_[number].of[column_]));
    }

    [[nodiscard]] Moves<Toward> moves_beyond(Place place) const {
        if constexpr (Toward) {
            return moves_into(mover_, place);
        } else {
            return moves_from(mover_, place);
        }
    }

    const Mover& mover_;
    LandmarkCosts* costs_;
    std::size_t column_;
    RadixLists lists_{};
    RadixQueue<LoweredPlace> queue_;
    bool* is_queued_;
};

/// Calls `visit(from, to, cost)` for each step out of `area`, and each link with an end there.
template <class Visit>
void for_each_move_at(const Mover& mover, Rect area, const Visit& visit) {
    for_each_place(mover, area, [&](Place place) {
        const std::uint32_t number = mover.number_of(place);
        for (const Move move : moves_from(mover, place)) {
            visit(number, mover.number_of(move.place), move.cost);
        }
        if (mover.links != nullptr) {
            for (const Move move : Moves<true>{mover, place, 0, mover.links->into(place)}) {
                visit(mover.number_of(move.place), number, move.cost);
            }
        }
        return true;
    });
}

/// The first place of the largest set that a flood reaches, or `no_place` if there is nowhere to stand.
[[nodiscard]] inline std::uint32_t seed_of_mainland(const Mover& mover, std::uint32_t* waiting, bool* is_seen) {
    std::fill_n(is_seen, mover.place_count(), false);
    std::uint32_t best = no_place;
    std::size_t most = 0;
    std::uint32_t seed = 0;
    for_each_place(mover, everywhere, [&](Place place) {
        if (!is_seen[seed] && mover.can_stand(place)) {
            std::size_t count = 0;
            const auto add = [&](std::uint32_t number) {
                if (!std::exchange(is_seen[number], true)) {
                    waiting[count++] = number;
                }
            };
            add(seed);
            for (std::size_t i = 0; i < count; ++i) {
                for_each_successor(mover, waiting[i], mover.place_at(waiting[i]), add);
            }
            best = count > most ? seed : best;
            most = larger(most, count);
        }
        ++seed;
        return true;
    });
    return best;
}

/// Returns the place for the next landmark: the furthest from the nearest of those so far.
[[nodiscard]] inline std::uint32_t store_landmark(std::span<LandmarkCosts> costs, std::size_t landmark,
                                                  std::span<const std::uint32_t> from,
                                                  std::span<const std::uint32_t> toward) {
    const auto narrowed = [](std::uint32_t cost) {
        return cost == unreachable<std::uint32_t>
                   ? LandmarkCosts::no_way
                   : static_cast<std::int32_t>(smaller<std::uint32_t>(cost, LandmarkCosts::no_way - 1));
    };
    std::size_t furthest = 0;
    std::int32_t most = -1;
    for (std::size_t number = 0; number < costs.size(); ++number) {
        std::int32_t* const of = costs[number].of;
        of[landmark] = narrowed(from[number]);
        of[LandmarkCosts::landmarks + landmark] = -narrowed(toward[number]);
        const std::int32_t nearest = *std::min_element(of, of + landmark + 1);
        if (nearest > most && nearest != LandmarkCosts::no_way) {
            most = nearest;
            furthest = number;
        }
    }
    return static_cast<std::uint32_t>(furthest);
}

[[nodiscard]] inline Status require_landmark_places(const Landmarks& landmarks, const Mover& mover) {
    if (mover.place_count() != landmarks.place_count()) {
        return Error{ErrorCode::size_mismatch, "landmarks are for ", landmarks.place_count(),
                     " places, and the mover has ", mover.place_count()};
    }
    return {};
}

[[nodiscard]] inline Status require_landmark_snapshot(const Landmarks& landmarks, std::size_t bytes) {
    if (bytes < landmarks.snapshot_bytes()) {
        return Error{ErrorCode::size_mismatch, "the snapshot has ", bytes, " bytes, and one of these landmarks takes ",
                     landmarks.snapshot_bytes()};
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Landmarks> Landmarks::create(const Mover& mover, Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(validate(mover));
    Landmarks made;
    made.costs_ = Buffer<detail::LandmarkCosts>{allocator};
    ELEVATION_TRY(made.costs_.resize(mover.place_count()));
    ELEVATION_TRY(made.rebuild(mover, workspace));
    made.revision_ = 0;
    return made;
}

ELEVATION_API Status Landmarks::rebuild(const Mover& mover, Workspace& workspace) {
    using detail::LandmarkCosts;
    ELEVATION_TRY(validate(mover));
    ELEVATION_TRY(detail::require_landmark_places(*this, mover));
    const std::uint32_t places = place_count();
    detail::Scratch scratch{workspace};
    const std::span<std::uint32_t> from{scratch.take<std::uint32_t>(places), places};
    const std::span<std::uint32_t> toward{scratch.take<std::uint32_t>(places), places};
    bool* const is_seen = scratch.take<bool>(places);
    ELEVATION_TRY(scratch.status());

    LandmarkCosts cut_off{};
    std::fill_n(cut_off.of, LandmarkCosts::landmarks, LandmarkCosts::no_way);
    std::fill_n(cut_off.of + LandmarkCosts::landmarks, LandmarkCosts::landmarks, -LandmarkCosts::no_way);
    std::fill(costs_.begin(), costs_.end(), cut_off);
    ++revision_;
    std::uint32_t next = detail::seed_of_mainland(mover, from.data(), is_seen);
    for (std::size_t i = 0; i < LandmarkCosts::landmarks && next != no_place; ++i) {
        const Place landmark = mover.place_at(next);
        ELEVATION_TRY(travel_distance_from(mover, {&landmark, 1}, from, workspace));
        ELEVATION_TRY(travel_distance_toward(mover, {&landmark, 1}, toward, workspace));
        next = detail::store_landmark(costs_, i, from, toward);
    }
    return {};
}

ELEVATION_API Status Landmarks::snapshot(std::span<std::byte> out) const {
    ELEVATION_TRY(detail::require_landmark_snapshot(*this, out.size()));
    const std::uint32_t head[]{place_count(), revision_};
    std::memcpy(out.data(), head, sizeof head);
    std::copy_n(reinterpret_cast<const std::byte*>(costs_.data()), memory_bytes(), out.data() + sizeof head);
    return {};
}

ELEVATION_API Status Landmarks::restore(std::span<const std::byte> snapshot) {
    ELEVATION_TRY(detail::require_landmark_snapshot(*this, snapshot.size()));
    std::uint32_t head[2]{};
    std::memcpy(head, snapshot.data(), sizeof head);
    if (head[0] != place_count()) {
        return Error{ErrorCode::size_mismatch, "the snapshot has ", head[0], " places, and these landmarks have ",
                     place_count()};
    }
    revision_ = head[1];
    std::copy_n(snapshot.data() + sizeof head, memory_bytes(), reinterpret_cast<std::byte*>(costs_.data()));
    return {};
}

ELEVATION_API Status Landmarks::update(const Mover& mover, Rect dirty, Workspace& workspace) {
    using detail::LandmarkCosts;
    ELEVATION_TRY(validate(mover, dirty));
    ELEVATION_TRY(detail::require_landmark_places(*this, mover));
    // A tile's exits depend on the unit's footprint and what borders it.
    const Rect area = dirty.grown(mover.side);
    bool holds = true;
    detail::for_each_move_at(mover, area, [&](std::uint32_t from, std::uint32_t to, std::uint32_t cost) {
        holds = holds && estimate(from, to) <= cost && !rules_out(from, to);
    });
    if (holds) {
        return {};
    }

    detail::Scratch scratch{workspace};
    auto* const nodes = scratch.take<detail::LoweredPlace>(place_count());
    bool* const is_queued = scratch.take<bool>(place_count());
    ELEVATION_TRY(scratch.status());
    std::fill_n(is_queued, place_count(), false);
    for (std::size_t i = 0; i < LandmarkCosts::landmarks; ++i) {
        detail::LandmarkLowering<false> outward{mover, costs_.data(), i, nodes, is_queued};
        detail::for_each_move_at(mover, area, [&](std::uint32_t from, std::uint32_t to, std::uint32_t cost) {
            outward.relax(from, to, cost);
        });
        outward.settle();
        detail::LandmarkLowering<true> inward{mover, costs_.data(), i, nodes, is_queued};
        detail::for_each_move_at(mover, area, [&](std::uint32_t from, std::uint32_t to, std::uint32_t cost) {
            inward.relax(to, from, cost);
        });
        inward.settle();
    }
    ++revision_;
    return {};
}

ELEVATION_API std::size_t Landmarks::scratch_bytes(const Mover& mover) {
    using detail::Scratch;
    const std::size_t places = mover.place_count();
    const std::size_t to_create =
        2 * Scratch::bytes_for<std::uint32_t>(places) + travel_distance_scratch_bytes(mover, 1);
    return detail::larger(to_create, Scratch::bytes_for<detail::LoweredPlace>(places)) +
           Scratch::bytes_for<bool>(places);
}

} // namespace elevation
