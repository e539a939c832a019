#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/regions/region_queries.hpp>
#include <elevation/tiers/regions.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/regions/regions_kernel.hpp>
#endif

namespace elevation {

ELEVATION_API Result<Regions> Regions::allocate(Size size, Allocator allocator) {
    const std::size_t chunks = detail::region_table::chunks_for(size).area();
    Regions regions;
    regions.size_ = size;
    regions.chunks_ = Buffer<detail::RegionChunk>{allocator};
    regions.places_ = Buffer<detail::RegionChunkPlace>{allocator};
    regions.piece_of_run_ = Buffer<std::uint16_t>{allocator};
    regions.region_of_piece_ = Buffer<std::uint32_t>{allocator};
    // A stride of a power of two would put the start of every chunk's runs in one set of the cache.
    constexpr std::size_t stride = detail::region_chunk_area + 224;
    ELEVATION_TRY(regions.region_of_piece_.reserve(chunks * detail::region_chunk_area));
    ELEVATION_TRY(regions.piece_of_run_.reserve(chunks * stride));
    ELEVATION_TRY(regions.chunks_.resize(chunks));
    ELEVATION_TRY(regions.places_.resize(chunks));
    for (std::size_t i = 0; i < chunks; ++i) {
        regions.chunks_[i].piece_of_run = regions.piece_of_run_.data() + i * stride;
        regions.places_[i].chunk = &regions.chunks_[i];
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
    const detail::region_table::Chunks chunks = sheet().chunks;

    detail::Scratch scratch{workspace};
    Grid<std::uint8_t> baked;
    if (exits.empty()) {
        // Baked before any chunk changes, so that a failure loses nothing.
        const Rect rows = Rect{area.x0 * side, stale.y0, area.x1 * side + 1, stale.y1 + 1}.clipped(map);
        ELEVATION_TRY(assign(baked, detail::exits_within(tiers, rows, scratch, workspace)));
    }
    bool changed = dirty == map;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        const Rect band =
            Rect{area.x0 * side, y * side, area.x1 * side, (y + 1) * side}.clipped({0, stale.y0, map.x1, stale.y1});
        const Grid<const std::uint8_t> band_exits =
            exits.empty() ? baked.window(Rect::at({0, band.y0 - stale.y0}, band.size())) : exits.window(band);
        detail::dispatch(workspace.backend(),
                         detail::RegionsJob{band_exits, tiers.blocked.window(band), tiers.stops, !exits.empty(),
                                            chunks[{area.x0, y}].chunk, band.y0 % side, &changed});
    }
    changed |= detail::region_table::link(chunks, area);
    if (changed) {
        count_ = detail::region_table::number(chunks, region_of_piece_.data());
    }
    return {};
}

ELEVATION_API std::size_t Regions::scratch_bytes(Size size) {
    if (!detail::require_map_size(size)) {
        return 0;
    }
    return detail::larger(detail::exits_within_scratch_bytes(size),
                          detail::region_table::trial_scratch_bytes(size) +
                              detail::Scratch::bytes_for<std::uint64_t>(detail::region_table::rim_length(size)));
}

ELEVATION_API detail::RegionSheet Regions::sheet() const {
    return {{places_.data(), detail::region_table::chunks_for(size_)}, region_of_piece_.data()};
}

ELEVATION_API std::uint32_t Regions::region_at(Tile tile) const {
    return size().contains(tile) ? detail::region_table::region_at(sheet(), tile) : no_region;
}

ELEVATION_API std::optional<Tile> Regions::nearest_reachable(Tile from, Tile target) const {
    const std::uint32_t region = region_at(from);
    if (region == no_region) {
        return std::nullopt;
    }
    return region_at(target) == region ? target : detail::region_table::NearestSearch{sheet(), region, target}.run();
}

ELEVATION_API Result<bool> Regions::would_seal(Rect footprint, Workspace& workspace) const {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    footprint = footprint.clipped(Rect::of(size()));
    if (footprint.empty()) {
        return false;
    }
    detail::Scratch scratch{workspace};
    std::uint64_t* const rim = scratch.take<std::uint64_t>(detail::region_table::rim_length(footprint.size()));
    const Result<detail::RegionSheet> after = detail::region_table::trial(sheet(), footprint, scratch);
    ELEVATION_TRY(after);
    return detail::region_table::splits_a_region(sheet(), *after, footprint, size_, rim);
}

ELEVATION_API Result<bool> Regions::would_seal(Rect footprint, Tile from, Tile to, Workspace& workspace) const {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    footprint = footprint.clipped(Rect::of(size()));
    if (footprint.empty() || !can_reach(from, to)) {
        return false;
    }
    detail::Scratch scratch{workspace};
    const Result<detail::RegionSheet> after = detail::region_table::trial(sheet(), footprint, scratch);
    ELEVATION_TRY(after);
    const std::uint32_t region = detail::region_table::region_at(*after, from);
    return region == no_region || region != detail::region_table::region_at(*after, to);
}

ELEVATION_API Status Regions::write(Grid<std::uint32_t> out, Workspace& workspace) const {
    ELEVATION_TRY(detail::require_made("Regions", size()));
    ELEVATION_TRY(detail::require_grid("out", out, size()));
    detail::dispatch(workspace.backend(), detail::RegionNumbersJob{sheet(), out});
    return {};
}

} // namespace elevation
