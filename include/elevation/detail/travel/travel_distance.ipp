#pragma once

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/travel/route_starts.hpp>
#include <elevation/move/travel_distance.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/travel/travel_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// How many blocks a floor has, and its grid of slack. An odd number of cache lines a row spreads a block over the
/// cache.
struct FloorLayout {
    Size blocks;
    Size slack;

    explicit FloorLayout(Size tiles)
        : blocks{larger(divide_up(tiles.width - 1, travel_pitch), 1),
                 larger(divide_up(tiles.height - 1, travel_pitch), 1)},
          slack{round_up(blocks.width * travel_pitch + 1, 16) | 16, (blocks.height + 1) * travel_pitch} {}
};

/// The sums over a mover's floors. A need that a 32-bit `size_t` cannot hold becomes one that any allocator refuses.
struct TravelLayout {
    std::size_t floors;
    std::size_t links;
    std::size_t blocks = 0;
    std::size_t bands = 0;
    std::size_t cells = 0;

    explicit TravelLayout(const Mover& mover) : floors(mover.decks.size() + 1), links(link_count(mover)) {
        for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
            const FloorLayout layout{mover.floor_of(deck).tiers.size};
            blocks += layout.blocks.area();
            bands += static_cast<std::size_t>(layout.blocks.height) + 1;
            cells = smaller(cells + layout.slack.area(), SIZE_MAX / 8);
        }
    }
};

inline void take_heap(TravelJob& job, Scratch& scratch, std::size_t items) {
    job.heap_entries = scratch.take<std::uint64_t>(items);
    job.heap_positions = scratch.take<std::uint32_t>(items);
}

inline std::size_t heap_bytes(std::size_t items) {
    return Scratch::bytes_for<std::uint64_t>(items) + Scratch::bytes_for<std::uint32_t>(items);
}

/// Sorts the open links by the block where the search enters them.
inline void sort_by_block(const TravelJob& job, BlockLink* sorted) {
    const auto for_each_open = [&](const auto& visit) {
        for (const Link& link : job.toward ? job.mover->links->all_by_end() : job.mover->links->all()) {
            if (job.mover->can_stand(link.from) && job.mover->can_stand(link.to)) {
                const Place from = job.toward ? link.to : link.from;
                const Place to = job.toward ? link.from : link.to;
                const BlockedFloor& on = job.floors[from.deck];
                const Tile tile = on.floor.local(from.tile);
                visit(job.blocks[on.block_of(tile)],
                      BlockLink{&on.slack[tile], {job.floors[to.deck].floor.local(to.tile), to.deck}, link.cost});
            }
        }
    };
    for_each_open([](TravelBlock& block, const BlockLink& /*link*/) { ++block.first_link; });
    for (std::uint32_t block = 0; block < job.block_count; ++block) {
        job.blocks[block + 1].first_link += job.blocks[block].first_link;
    }
    for_each_open([&](TravelBlock& block, const BlockLink& link) { sorted[--block.first_link] = link; });
}

inline Status search_by_blocks(TravelJob job, Workspace& workspace) {
    const Mover& mover = *job.mover;
    const TravelLayout sums{mover};
    Scratch scratch{workspace};
    BlockedFloor* const floors = scratch.take<BlockedFloor>(sums.floors);
    BlockLink* const links = scratch.take<BlockLink>(sums.links);
    bool* cleared = scratch.take<bool>(sums.bands);
    std::int32_t* cells = scratch.take<std::int32_t>(sums.cells);
    job.blocks = scratch.take<TravelBlock>(sums.blocks + 1);
    take_heap(job, scratch, sums.blocks);
    ELEVATION_TRY(scratch.status());

    std::fill_n(cleared, sums.bands, false);
    std::uint32_t* out = job.out;
    for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
        const Floor& on = mover.floor_of(deck);
        const FloorLayout layout{on.tiers.size};
        floors[deck] = {on, layout.blocks, job.block_count, {cells, layout.slack}, cleared, out};
        cells += layout.slack.area();
        cleared += layout.blocks.height + 1;
        out += on.tiers.size.area();
        for (std::int32_t y = 0; y < layout.blocks.height; ++y) {
            for (std::int32_t x = 0; x < layout.blocks.width; ++x) {
                job.blocks[job.block_count++] = {0, static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y),
                                                 static_cast<std::uint16_t>(deck), false};
            }
        }
    }
    job.blocks[job.block_count] = {};
    job.floors = floors;
    job.floor_count = mover.floor_count();
    job.links = links;
    if (sums.links != 0) {
        sort_by_block(job, links);
    }
    dispatch(workspace.backend(), job);
    return {};
}

inline Status search_by_places(TravelJob job, Workspace& workspace) {
    Scratch scratch{workspace};
    job.costs = scratch.take<std::uint32_t>(job.mover->place_count());
    take_heap(job, scratch, job.mover->place_count());
    ELEVATION_TRY(scratch.status());
    run_scalar(job);
    return {};
}

inline Status search_travel(const Mover& mover, std::span<const Place> sources, bool toward,
                            std::span<std::uint32_t> out, Workspace& workspace, const TravelOptions& options) {
    ELEVATION_TRY(validate(mover));
    ELEVATION_TRY(require_output("out", out, mover));
    ELEVATION_TRY(require_places(toward ? "goal" : "source", sources, mover));
    const Place* const stop_at = options.stop_at ? &*options.stop_at : nullptr;
    if (stop_at != nullptr && !mover.contains(*stop_at)) {
        return Error{ErrorCode::invalid_argument,   "stop_at is ", stop_at->tile, " on deck ", stop_at->deck,
                     ", and there is no such place"};
    }

    std::size_t count = 0;
    for_each_start(mover, sources, toward, [&](RouteStart /*start*/) { ++count; });
    Scratch scratch{workspace};
    RouteStart* const starts = scratch.take<RouteStart>(count);
    ELEVATION_TRY(scratch.status());
    count = 0;
    for_each_start(mover, sources, toward, [&](RouteStart start) {
        starts[count] = start;
        count += start.cost <= options.limit ? 1 : 0;
    });

    TravelOutcome outcome = TravelOutcome::beyond_lanes;
    const TravelJob job{&mover, starts, count, toward, options.limit, stop_at, out.data(), &outcome};
    if (workspace.backend() != Backend::scalar) {
        ELEVATION_TRY(search_by_blocks(job, workspace));
    }
    if (outcome == TravelOutcome::beyond_lanes) {
        ELEVATION_TRY(search_by_places(job, workspace));
    }
    if (outcome == TravelOutcome::overflowed) {
        return Error{ErrorCode::too_large, "a route costs more than the ", UINT32_MAX - 1,
                     " that a distance can hold: set a limit, or lower the costs"};
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status travel_distance_from(const Mover& mover, std::span<const Place> sources,
                                          std::span<std::uint32_t> out, Workspace& workspace,
                                          const TravelOptions& options) {
    return detail::search_travel(mover, sources, false, out, workspace, options);
}

ELEVATION_API Status travel_distance_toward(const Mover& mover, std::span<const Place> goals,
                                            std::span<std::uint32_t> out, Workspace& workspace,
                                            const TravelOptions& options) {
    return detail::search_travel(mover, goals, true, out, workspace, options);
}

ELEVATION_API std::size_t travel_distance_scratch_bytes(const Mover& mover, std::size_t sources) {
    using detail::Scratch;
    if (!validate(mover, Rect{})) {
        return 0;
    }
    const detail::TravelLayout sums{mover};
    const std::size_t by_blocks =
        Scratch::bytes_for<detail::BlockedFloor>(sums.floors) + Scratch::bytes_for<detail::BlockLink>(sums.links) +
        Scratch::bytes_for<bool>(sums.bands) + Scratch::bytes_for<std::int32_t>(sums.cells) +
        Scratch::bytes_for<detail::TravelBlock>(sums.blocks + 1) + detail::heap_bytes(sums.blocks);
    const std::size_t by_places =
        Scratch::bytes_for<std::uint32_t>(mover.place_count()) + detail::heap_bytes(mover.place_count());
    return Scratch::bytes_for<detail::RouteStart>(9 * sources) + detail::larger(by_blocks, by_places);
}

} // namespace elevation
