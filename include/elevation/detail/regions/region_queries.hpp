#pragma once

// The two questions about regions that take a search: the nearest tile of one, and what a blocker would do to them.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/regions/region_table.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace region_table {

/// Searches rings of chunks around a target, until a ring lies farther off than the best tile so far.
class NearestSearch {
public:
    NearestSearch(const RegionSheet& sheet, std::uint32_t region, Tile target)
        : sheet_(sheet), region_(region), target_(target) {}

    [[nodiscard]] Tile run() {
        const Rect all = Rect::of(sheet_.chunks.size());
        const Tile middle{clamped(target_.x / region_chunk_side, 0, all.x1 - 1),
                          clamped(target_.y / region_chunk_side, 0, all.y1 - 1)};
        bool in_range = true;
        for (std::int32_t ring = 0; in_range; ++ring) {
            in_range = false;
            const Rect square = Rect::at(middle).grown(ring);
            for (std::int32_t y = square.y0; y < square.y1; ++y) {
                const std::int32_t step = y == square.y0 || y == square.y1 - 1 ? 1 : 2 * ring;
                for (std::int32_t x = square.x0; x < square.x1; x += step) {
                    if (all.contains({x, y}) && squared_distance(nearest_in(tiles_of({x, y}))) <= best_distance_) {
                        in_range = true;
                        search({x, y});
                    }
                }
            }
        }
        return best_;
    }

private:
    [[nodiscard]] Tile nearest_in(Rect area) const {
        return {clamped(target_.x, area.x0, area.x1 - 1), clamped(target_.y, area.y0, area.y1 - 1)};
    }

    [[nodiscard]] std::uint64_t squared_distance(Tile tile) const {
        const std::int64_t dx = std::int64_t{tile.x} - target_.x;
        const std::int64_t dy = std::int64_t{tile.y} - target_.y;
        return static_cast<std::uint64_t>(dx * dx) + static_cast<std::uint64_t>(dy * dy);
    }

    [[nodiscard]] bool holds_region(Tile chunk) const {
        for (std::uint32_t piece = 0; piece < sheet_.chunks[chunk]->pieces_before[region_chunk_side]; ++piece) {
            if (region_of(sheet_, chunk, piece) == region_) {
                return true;
            }
        }
        return false;
    }

    void search(Tile chunk) {
        if (!holds_region(chunk)) {
            return;
        }
        const Rect tiles = tiles_of(chunk);
        for (std::int32_t y = tiles.y0; y < tiles.y1; ++y) {
            for_each_run(sheet_, chunk, y - tiles.y0, [&](std::int32_t first, std::int32_t end, std::uint32_t region) {
                if (region == region_) {
                    consider(nearest_in({tiles.x0 + first, y, tiles.x0 + end, y + 1}));
                }
            });
        }
    }

    void consider(Tile tile) {
        const std::uint64_t distance = squared_distance(tile);
        const bool earlier = tile.y != best_.y ? tile.y < best_.y : tile.x < best_.x;
        if (distance < best_distance_ || (distance == best_distance_ && earlier)) {
            best_ = tile;
            best_distance_ = distance;
        }
    }

    RegionSheet sheet_;
    std::uint32_t region_;
    Tile target_;
    Tile best_{};
    std::uint64_t best_distance_ = UINT64_MAX;
};

inline std::size_t trial_scratch_bytes(Size tiles) {
    const std::size_t chunks = chunks_for(tiles).area();
    return Scratch::bytes_for<RegionChunkPlace>(chunks) + Scratch::bytes_for<RegionChunk>(chunks) +
           Scratch::bytes_for<std::uint16_t>(chunks * region_chunk_area) +
           Scratch::bytes_for<std::uint32_t>(chunks * region_chunk_area);
}

/// Closes the tiles of `footprint` that lie in a chunk, whose runs then live in `piece_of_run`.
inline bool close_tiles(RegionChunk& chunk, Tile at, Rect footprint, std::uint16_t* piece_of_run) {
    const Rect tiles = tiles_of(at);
    const Rect part = footprint.clipped(tiles);
    const std::uint64_t columns =
        region_runs::up_to(region_runs::bit(part.x1 - 1 - tiles.x0)) & ~(region_runs::bit(part.x0 - tiles.x0) - 1);
    for (std::int32_t y = part.y0; y < part.y1; ++y) {
        chunk.open[y - tiles.y0] &= ~columns;
    }
    chunk.piece_of_run = piece_of_run;
    return region_runs::label(chunk);
}

/// The regions as they would be with `footprint` blocked, which is on the map and not empty. They live in `scratch`.
inline Result<RegionSheet> trial(const RegionSheet& sheet, Rect footprint, Scratch& scratch) {
    const Size size = sheet.chunks.size();
    const Rect closed = chunks_under(footprint);
    const Rect copied{larger(closed.x0 - 1, 0), larger(closed.y0 - 1, 0), closed.x1, closed.y1};
    const Grid<RegionChunkPlace> chunks = scratch.take_grid<RegionChunkPlace>(size);
    RegionChunk* copy = scratch.take<RegionChunk>(copied.size().area());
    std::uint16_t* runs = scratch.take<std::uint16_t>(closed.size().area() * region_chunk_area);
    ELEVATION_TRY(scratch.status());

    bool changed = false;
    std::size_t most_pieces = 0;
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            RegionChunk*& chunk = chunks[{x, y}].chunk;
            chunk = sheet.chunks[{x, y}].chunk;
            if (copied.contains({x, y})) {
                chunk = ::new (copy++) RegionChunk{*chunk};
            }
            if (closed.contains({x, y})) {
                changed |= close_tiles(*chunk, {x, y}, footprint, runs);
                runs += region_chunk_area;
            }
            most_pieces = larger<std::size_t>(most_pieces, chunk->pieces_before[region_chunk_side]);
        }
    }
    changed |= link(chunks, closed);
    if (!changed) {
        return RegionSheet{chunks, sheet.region_of_piece};
    }
    std::uint32_t* const table = scratch.take<std::uint32_t>(most_pieces * size.area());
    ELEVATION_TRY(scratch.status());
    number(chunks, table);
    return RegionSheet{chunks, table};
}

inline std::size_t rim_length(Size footprint) {
    return 2 * (static_cast<std::size_t>(footprint.width) + static_cast<std::size_t>(footprint.height));
}

/// Every part of a region that a footprint has split touches the footprint, so the tiles beside it tell.
/// `rim` has room for `rim_length`.
inline bool splits_a_region(const RegionSheet& before, const RegionSheet& after, Rect footprint, Size map,
                            std::uint64_t* rim) {
    std::uint64_t* end = rim;
    const auto note = [&](Tile tile) {
        if (map.contains(tile)) {
            *end++ = std::uint64_t{region_at(before, tile)} << 32U | region_at(after, tile);
        }
    };
    for (std::int32_t x = footprint.x0; x < footprint.x1; ++x) {
        note({x, footprint.y0 - 1});
        note({x, footprint.y1});
    }
    for (std::int32_t y = footprint.y0; y < footprint.y1; ++y) {
        note({footprint.x0 - 1, y});
        note({footprint.x1, y});
    }
    std::sort(rim, end);
    const auto parted = [](std::uint64_t a, std::uint64_t b) { return a != b && a >> 32U == b >> 32U; };
    return std::adjacent_find(rim, end, parted) != end;
}

} // namespace region_table
} // namespace elevation::detail::inline ELEVATION_ISA
