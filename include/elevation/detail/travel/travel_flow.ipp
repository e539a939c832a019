#pragma once

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/travel/route_starts.hpp>
#include <elevation/detail/travel/travel_flow_job.hpp>
#include <elevation/move/travel_flow.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/travel/travel_flow_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Which of its place's links a byte names: the bytes of two bits or more stand for them in order.
constexpr std::ptrdiff_t link_rank_of(unsigned byte) {
    return static_cast<std::ptrdiff_t>(byte) - 1 - static_cast<std::ptrdiff_t>(std::bit_width(byte));
}

constexpr std::uint8_t byte_of_link(std::ptrdiff_t rank) {
    auto byte = static_cast<unsigned>(rank) + 3;
    while (link_rank_of(byte) < rank) {
        ++byte;
    }
    return static_cast<std::uint8_t>(byte);
}

static_assert(byte_of_link(1) == 5 && byte_of_link(max_flow_links - 1) == TravelFlowJob::undecided - 1);

/// Gives a link to each undecided place whose distance one accounts for. A link is taken only once its far end is
/// decided or nearer, so that links which cost nothing cannot lead round in a ring.
inline Status flow_along_links(const Mover& mover, std::span<const std::uint32_t> distance, std::uint8_t* flow,
                               Place* decided) {
    const Links& links = *mover.links;
    std::size_t waiting = 0;
    const auto try_link = [&](const Link& link) -> Status {
        const std::uint32_t from = mover.number_of(link.from);
        if (flow[from] != TravelFlowJob::undecided) {
            return {};
        }
        const std::uint32_t to = mover.number_of(link.to);
        if (std::uint64_t{distance[to]} + link.cost != distance[from] ||
            (link.cost == 0 && flow[to] == TravelFlowJob::undecided) || !mover.can_stand(link.from) ||
            !mover.can_stand(link.to)) {
            return {};
        }
        const std::span<const Link> choices = links.from(link.from);
        const std::ptrdiff_t rank = std::find(choices.begin(), choices.end(), link) - choices.begin();
        if (rank >= max_flow_links) {
            return Error{ErrorCode::too_large,        choices.size(), " links start at ", link.from.tile,
                         ", and a flow field names ", max_flow_links};
        }
        flow[from] = byte_of_link(rank);
        decided[waiting++] = link.from;
        return {};
    };
    for (const Link& link : links.all()) {
        ELEVATION_TRY(try_link(link));
    }
    while (waiting > 0) {
        for (const Link& link : links.into(decided[--waiting])) {
            ELEVATION_TRY(try_link(link));
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status bake_travel_flow(const Mover& mover, std::span<const Place> goals,
                                      std::span<const std::uint32_t> distance, std::span<std::uint8_t> out,
                                      Workspace& workspace) {
    using detail::TravelFlowJob;
    ELEVATION_TRY(validate(mover));
    ELEVATION_TRY(detail::require_one_a_place("distance", distance.size(), mover));
    ELEVATION_TRY(detail::require_output("out", out, mover));
    ELEVATION_TRY(detail::require_own_grid("out", detail::as_row(out), "distance", detail::as_row(distance)));
    ELEVATION_TRY(detail::require_places("goal", goals, mover));
    detail::Scratch scratch{workspace};
    std::uint8_t* const flow = scratch.take<std::uint8_t>(out.size());
    Place* const decided = scratch.take<Place>(detail::link_count(mover));
    ELEVATION_TRY(scratch.status());

    for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
        const Floor& on = mover.floor_of(deck);
        detail::dispatch(workspace.backend(),
                         TravelFlowJob{on, on.tiers.level.empty() ? 0 : mover.climb_cost,
                                       mover.grid_of(distance.data(), deck), mover.grid_of(flow, deck)});
    }
    detail::for_each_start(mover, goals, true, [&](detail::RouteStart start) {
        const std::uint32_t number = mover.number_of(start.place);
        if (flow[number] == TravelFlowJob::undecided && distance[number] == start.cost) {
            flow[number] = 0;
        }
    });
    if (mover.links != nullptr) {
        ELEVATION_TRY(detail::flow_along_links(mover, distance, flow, decided));
    }
    if (const void* const stranded = std::memchr(flow, TravelFlowJob::undecided, out.size())) {
        const auto number = static_cast<std::uint32_t>(static_cast<const std::uint8_t*>(stranded) - flow);
        return Error{ErrorCode::invalid_argument,
                     "no move accounts for the distance of ",
                     distance[number],
                     " at ",
                     mover.place_at(number).tile,
                     ": it must be travel_distance_toward these goals, for this mover as it is"};
    }
    std::memcpy(out.data(), flow, out.size());
    return {};
}

ELEVATION_API std::size_t bake_travel_flow_scratch_bytes(const Mover& mover) {
    return detail::Scratch::bytes_for<std::uint8_t>(mover.place_count()) +
           detail::Scratch::bytes_for<Place>(detail::link_count(mover));
}

ELEVATION_API std::optional<Move> next_move(const Mover& mover, std::span<const std::uint8_t> flow, Place place) {
    const std::uint32_t number = mover.number_of(place);
    const std::uint8_t byte = number < flow.size() ? flow[number] : 0;
    if (byte == 0) {
        return std::nullopt;
    }
    Moves<false> moves;
    if ((byte & (byte - 1)) == 0) {
        const Floor& on = mover.floor_of(place.deck);
        moves = {
            mover, place, static_cast<std::uint8_t>(steps_from(on.exits, on.local(place.tile)).exits() & byte), {}};
    } else if (mover.links != nullptr) {
        const std::span<const Link> links = mover.links->from(place);
        const auto rank = static_cast<std::size_t>(detail::link_rank_of(byte));
        moves = {mover, place, 0, rank < links.size() ? links.subspan(rank, 1) : links.first(0)};
    }
    return moves.empty() ? std::nullopt : std::optional{*moves};
}

} // namespace elevation
