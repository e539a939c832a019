#pragma once

// What buildings would do to the regions, tried on copies of the chunks around them.

#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/regions/region_search.hpp>

namespace elevation::detail::inline ELEVATION_ISA::region_table {

inline std::size_t trial_scratch_bytes(Size chunks) {
    return Scratch::bytes_for<RegionChunk>(chunks.area()) +
           Scratch::bytes_for<std::uint16_t>(chunks.area() * region_chunk_area);
}

/// Closes the tiles of `footprints` that lie in a chunk, and returns whether it holds any.
inline bool close_tiles(RegionChunk& chunk, Tile at, std::span<const Rect> footprints) {
    const Rect tiles = tiles_of(at);
    bool touched = false;
    for (const Rect footprint : footprints) {
        const Rect part = footprint.clipped(tiles);
        if (part.empty()) {
            continue;
        }
        const std::uint64_t columns =
            region_runs::up_to(region_runs::bit(part.x1 - 1 - tiles.x0)) & ~(region_runs::bit(part.x0 - tiles.x0) - 1);
        for (std::int32_t y = part.y0; y < part.y1; ++y) {
            chunk.open[y - tiles.y0] &= ~columns;
        }
        touched = true;
    }
    return touched;
}

/// Blocks `footprints`, and returns `ask(identity_of)`, which tells the regions that tiles would then be in.
/// False if none of them is on the map.
template <class Ask>
Result<bool> try_blocking(const RegionView& view, std::span<const Rect> footprints, Size map, Scratch& scratch,
                          const Ask& ask) {
    Rect bounds{};
    for (const Rect footprint : footprints) {
        bounds = bounds.joined(footprint.clipped(Rect::of(map)));
    }
    if (bounds.empty()) {
        return false;
    }
    const Rect closed = chunks_under(bounds);
    const Rect copied = closed.grown(1).clipped(Rect::of(view.chunks.size()));
    const Grid<RegionChunk> copies = scratch.take_grid<RegionChunk>(copied.size());
    std::uint16_t* runs = scratch.take<std::uint16_t>(closed.size().area() * region_chunk_area);
    PieceSearch search{view, closed, scratch};
    ELEVATION_TRY(scratch.status());

    for (std::int32_t y = copied.y0; y < copied.y1; ++y) {
        for (std::int32_t x = copied.x0; x < copied.x1; ++x) {
            RegionChunk* const copy = ::new (&copies[{x - copied.x0, y - copied.y0}]) RegionChunk{view.chunks[{x, y}]};
            if (closed.contains({x, y}) && close_tiles(*copy, {x, y}, footprints)) {
                copy->piece_of_run = std::exchange(runs, runs + region_chunk_area);
                region_runs::label(*copy);
            }
        }
    }
    match_borders(copies, seen_from(copied, closed));
    const ChunkOverlay after{view.chunks, copies, {copied.x0, copied.y0}};
    search.start();
    search.run(after);
    return ask([&](Tile tile) { return search.identity_of(after, tile); });
}

/// The region of a tile beside a footprint, before it is blocked and after.
struct RimTile {
    std::uint32_t before;
    std::uint64_t after;
};

inline std::size_t rim_length(Size footprint) {
    return 2 * (static_cast<std::size_t>(footprint.width) + static_cast<std::size_t>(footprint.height));
}

/// Calls `visit` with each tile of the map that shares a side with a footprint.
template <class Visit>
void for_each_rim_tile(std::span<const Rect> footprints, Size map, const Visit& visit) {
    const auto offer = [&](Tile tile) {
        if (map.contains(tile)) {
            visit(tile);
        }
    };
    for (const Rect whole : footprints) {
        const Rect footprint = whole.clipped(Rect::of(map));
        for (std::int32_t x = footprint.x0; x < footprint.x1; ++x) {
            offer({x, footprint.y0 - 1});
            offer({x, footprint.y1});
        }
        for (std::int32_t y = footprint.y0; y < footprint.y1; ++y) {
            offer({footprint.x0 - 1, y});
            offer({footprint.x1, y});
        }
    }
}

/// Every part of a region that footprints have split touches one of them, so the tiles beside them tell.
/// `rim` has room for the map's `rim_length`. Where they touch more regions than that, it takes a range of names at a
/// time, so that the memory does not depend on how many footprints there are.
template <class IdentityOf>
bool splits_a_region(const RegionView& before, const IdentityOf& after, std::span<const Rect> footprints, Size map,
                     RimTile* rim) {
    const std::size_t capacity = rim_length(map);
    std::size_t count = 0;
    bool is_split = false;
    const auto keep_one_a_region = [&] {
        std::sort(rim, rim + count, [](RimTile a, RimTile b) { return a.before < b.before; });
        const auto parted = [](RimTile a, RimTile b) { return a.before == b.before && a.after != b.after; };
        is_split |= std::adjacent_find(rim, rim + count, parted) != rim + count;
        const auto together = [](RimTile a, RimTile b) { return a.before == b.before; };
        count = static_cast<std::size_t>(std::unique(rim, rim + count, together) - rim);
    };
    for (std::uint64_t lowest = 0; lowest <= UINT32_MAX && !is_split;) {
        std::uint32_t highest = UINT32_MAX;
        count = 0;
        for_each_rim_tile(footprints, map, [&](Tile tile) {
            if (count == capacity) {
                keep_one_a_region();
                if (count > capacity / 2) {
                    count = capacity / 2;
                    highest = rim[count - 1].before;
                }
            }
            const RimTile seen{name_at(before, tile), after(tile)};
            if (seen.after != 0 && seen.before >= lowest && seen.before <= highest) {
                rim[count++] = seen;
            }
        });
        keep_one_a_region();
        lowest = std::uint64_t{highest} + 1;
    }
    return is_split;
}

} // namespace elevation::detail::inline ELEVATION_ISA::region_table
