#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/regions/region_search.hpp>
#include <elevation/detail/regions/region_trial.hpp>
#include <elevation/detail/walk/two_way_job.hpp>
#include <elevation/tiers/regions.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/regions/regions_kernel.hpp>
#include <elevation/detail/walk/two_way_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace region_table {

/// Searches rings of chunks around a target, until a ring lies farther off than the best tile so far.
class NearestSearch {
public:
    NearestSearch(const RegionView& view, std::uint32_t name, Tile target)
        : view_(view), name_(name), target_(target) {}

    [[nodiscard]] Tile run() {
        const Rect all = Rect::of(view_.chunks.size());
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
        for (std::uint32_t piece = 0; piece < view_.chunks[chunk].pieces_before[region_chunk_side]; ++piece) {
            if (name_of(view_, chunk, piece) == name_) {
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
            for_each_run(view_, chunk, y - tiles.y0, [&](std::int32_t first, std::int32_t end, std::uint32_t name) {
                if (name == name_) {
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

    RegionView view_;
    std::uint32_t name_;
    Tile target_;
    Tile best_{};
    std::uint64_t best_distance_ = UINT64_MAX;
};

/// Tests the steps into and out of `area`, which is on the map.
inline Status require_two_way(Grid<const std::uint8_t> exits, Rect area, Backend backend) {
    const Rect around = area.grown(1).clipped(Rect::of(exits.size()));
    OddStep odd;
    dispatch(backend, TwoWayJob{exits.window(around), &odd});
    if (odd.kind == OddStep::Kind::none) {
        return {};
    }
    const Tile from{around.x0 + odd.from.x, around.y0 + odd.from.y};
    const char* const fault = odd.kind == OddStep::Kind::one_way ? " and none back" : " that cuts a corner";
    return Error{ErrorCode::invalid_argument,
                 "exits has a step from ",
                 from,
                 " to ",
                 neighbour(from, odd.direction),
                 fault,
                 ", which regions cannot follow: use walk_distance"};
}

} // namespace region_table
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Regions> Regions::allocate(Size size, Allocator allocator) {
    const Size chunks = detail::region_table::chunks_for(size);
    const auto bands = static_cast<std::size_t>(chunks.height);
    Regions regions;
    regions.size_ = size;
    detail::RegionState& state = regions.state_;
    state.piece_of_run = Buffer<std::uint16_t>{allocator};
    state.name_of_piece = Buffer<std::uint32_t>{allocator};
    state.first_of_label = Buffer<std::uint32_t>{allocator};
    state.before_band = Buffer<std::uint32_t>{allocator};
    state.before_row = Buffer<std::uint32_t>{allocator};
    state.before_chunk = Buffer<std::uint16_t>{allocator};
    // A stride of a power of two would put the start of every chunk's runs in one set of the cache.
    constexpr std::size_t stride = detail::region_chunk_area + 96;
    ELEVATION_TRY(state.name_of_piece.reserve(chunks.area() * detail::region_chunk_area));
    ELEVATION_TRY(state.piece_of_run.reserve(chunks.area() * stride));
    ELEVATION_TRY(state.first_of_label.reserve(chunks.area() * detail::region_table::labels_per_chunk));
    ELEVATION_TRY(state.before_band.resize(bands + 1));
    ELEVATION_TRY(state.before_row.resize(bands * detail::region_chunk_side));
    ELEVATION_TRY(state.before_chunk.resize(chunks.area() * detail::region_chunk_side));
    ELEVATION_TRY(assign(state.chunks, Layer<detail::RegionChunk>::create(chunks, {}, allocator)));
    for (std::size_t i = 0; i < chunks.area(); ++i) {
        state.chunks.cells()[i].piece_of_run = state.piece_of_run.data() + i * stride;
    }
    return regions;
}

ELEVATION_API Result<Regions> Regions::create(const Tiers& tiers, Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(validate(tiers));
    Regions regions;
    ELEVATION_TRY(assign(regions, allocate(tiers.size, allocator)));
    regions.stops_ = tiers.stops;
    ELEVATION_TRY(regions.update(tiers, everywhere, workspace));
    return regions;
}

ELEVATION_API Result<Regions> Regions::create(Grid<const std::uint8_t> exits, Workspace& workspace,
                                              Allocator allocator) {
    ELEVATION_TRY(detail::require_map_size(exits.size()));
    Regions regions;
    ELEVATION_TRY(assign(regions, allocate(exits.size(), allocator)));
    ELEVATION_TRY(regions.update(exits, everywhere, workspace));
    return regions;
}

ELEVATION_API Status Regions::update(const Tiers& tiers, Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_shape("tiers", tiers.size, tiers.size.width, size()));
    if (!stops_) {
        return Error{ErrorCode::invalid_argument, "these regions were made from exits, and must be updated from exits"};
    }
    if (*stops_ != tiers.stops) {
        return Error{ErrorCode::invalid_argument, "stops is ", tiers.stops, ", and these regions were made with ",
                     *stops_};
    }
    return refresh(tiers, {}, dirty, workspace);
}

ELEVATION_API Status Regions::update(Grid<const std::uint8_t> exits, Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    ELEVATION_TRY(detail::require_grid("exits", exits, size()));
    if (stops_) {
        return Error{ErrorCode::invalid_argument, "these regions were made from tiers, and must be updated from tiers"};
    }
    ELEVATION_TRY(detail::region_table::require_two_way(exits, dirty.clipped(Rect::of(size_)), workspace.backend()));
    return refresh({}, exits, dirty, workspace);
}

/// Reads `exits` if it is present, and otherwise `tiers`.
ELEVATION_API Status Regions::refresh(const Tiers& tiers, Grid<const std::uint8_t> exits, Rect dirty,
                                      Workspace& workspace) {
    constexpr std::int32_t side = detail::region_chunk_side;
    const Rect map = Rect::of(size_);
    dirty = dirty.clipped(map);
    if (dirty.empty()) {
        return {};
    }
    // A step belongs to the tile on its west or south.
    const Rect stale = Rect{dirty.x0 - 1, dirty.y0 - 1, dirty.x1, dirty.y1}.clipped(map);
    const Rect area = detail::region_table::chunks_under(stale);
    const Grid<detail::RegionChunk> chunks = state_.chunks.grid();

    detail::Scratch scratch{workspace};
    Grid<std::uint8_t> baked;
    if (exits.empty()) {
        // Baked before any chunk changes, so that a failure loses nothing.
        const Rect rows = Rect{area.x0 * side, stale.y0, area.x1 * side + 1, stale.y1 + 1}.clipped(map);
        ELEVATION_TRY(assign(baked, detail::exits_within(tiers, rows, scratch, workspace)));
    }
    // After an edit to most of the map, it is quicker to start again.
    std::optional<detail::region_table::PieceSearch> search;
    if (2 * area.size().area() <= chunks.size().area()) {
        search.emplace(state_.view(), area, scratch);
        ELEVATION_TRY(scratch.status());
        search->start();
    }
    bool changed = dirty == map;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        const Rect band =
            Rect{area.x0 * side, y * side, area.x1 * side, (y + 1) * side}.clipped({0, stale.y0, map.x1, stale.y1});
        const Grid<const std::uint8_t> band_exits =
            exits.empty() ? baked.window(Rect::at({0, band.y0 - stale.y0}, band.size())) : exits.window(band);
        detail::dispatch(workspace.backend(),
                         detail::RegionsJob{band_exits, tiers.blocked.window(band), tiers.stops, !exits.empty(),
                                            &chunks[{area.x0, y}], band.y0 % side, &changed});
    }
    changed |= detail::region_table::match_borders(chunks, area);
    if (changed && search) {
        search->run({chunks});
        search->apply(state_);
    } else if (changed) {
        detail::region_table::name_all(state_);
    }
    return {};
}

ELEVATION_API std::size_t Regions::scratch_bytes(Size size) {
    if (!detail::require_map_size(size)) {
        return 0;
    }
    namespace table = detail::region_table;
    const Size chunks = table::chunks_for(size);
    return table::PieceSearch::scratch_bytes(chunks) +
           detail::larger(detail::exits_within_scratch_bytes(size),
                          table::trial_scratch_bytes(chunks) +
                              detail::Scratch::bytes_for<table::RimTile>(table::rim_length(size)));
}

ELEVATION_API std::uint32_t Regions::region_at(Tile tile) const {
    return size().contains(tile) ? detail::region_table::region_at(state_.view(), tile) : no_region;
}

ELEVATION_API std::uint32_t Regions::name_at(Tile tile) const {
    return size().contains(tile) ? detail::region_table::name_at(state_.view(), tile) : no_region;
}

ELEVATION_API std::optional<Tile> Regions::nearest_reachable(Tile from, Tile target) const {
    const std::uint32_t name = name_at(from);
    if (name == no_region) {
        return std::nullopt;
    }
    return name_at(target) == name ? target : detail::region_table::NearestSearch{state_.view(), name, target}.run();
}

ELEVATION_API Result<bool> Regions::would_seal(Rect footprint, Workspace& workspace) const {
    return would_part_any({&footprint, 1}, workspace);
}

ELEVATION_API Result<bool> Regions::would_seal(Rect footprint, Tile from, Tile to, Workspace& workspace) const {
    return would_part({&footprint, 1}, from, to, workspace);
}

ELEVATION_API Result<bool> Regions::would_part_any(std::span<const Rect> footprints, Workspace& workspace) const {
    namespace table = detail::region_table;
    ELEVATION_TRY(detail::require_made("Regions", size()));
    detail::Scratch scratch{workspace};
    table::RimTile* const rim = scratch.take<table::RimTile>(table::rim_length(size_));
    return table::try_blocking(state_.view(), footprints, size_, scratch, [&](const auto& identity_of) {
        return table::splits_a_region(state_.view(), identity_of, footprints, size_, rim);
    });
}

ELEVATION_API Result<bool> Regions::would_part(std::span<const Rect> footprints, Tile from, Tile to,
                                               Workspace& workspace) const {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    if (!can_reach(from, to)) {
        return false;
    }
    detail::Scratch scratch{workspace};
    return detail::region_table::try_blocking(state_.view(), footprints, size_, scratch, [&](const auto& identity_of) {
        return identity_of(from) == no_region || identity_of(from) != identity_of(to);
    });
}

ELEVATION_API Status Regions::write(Grid<std::uint32_t> out, Workspace& workspace) const {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    ELEVATION_TRY(detail::require_grid("out", out, size()));
    detail::dispatch(workspace.backend(), detail::RegionNumbersJob{state_.view(), out});
    return {};
}

} // namespace elevation
