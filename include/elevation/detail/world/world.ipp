#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/world/coarse_page.hpp>
#include <elevation/detail/world/ground_gaps.hpp>
#include <elevation/detail/world/page_record.hpp>
#include <elevation/tiers/direction.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// No fewer than the pages that lie nearer than `distance` to one point, wherever that is in its own page.
inline std::uint64_t most_pages_within(double distance) {
    const double reach = distance / page_side;
    const auto row = [reach](double gap) {
        return static_cast<std::uint64_t>(std::ceil(2 * std::sqrt(reach * reach - gap * gap))) + 1;
    };
    std::uint64_t pages = row(0);
    for (std::int32_t gap = 0; gap < reach; ++gap) {
        pages += 2 * row(gap);
    }
    return pages;
}

inline std::uint32_t room_for(const WorldOptions& options) {
    return basic_kinds | (options.paint ? bit_of(LayerKind::paint) : 0) |
           (options.sight_blockers ? bit_of(LayerKind::sight_blockers) : 0) |
           (options.unbuildable ? bit_of(LayerKind::unbuildable) : 0);
}

/// Gives a new page the corners that it shares with a page that exists, and moves the centres beside them in step.
inline Status adopt_edge(const PageStorage& storage, const PagePool& pool, PageKey other, const LayerViews& layers) {
    std::array<float, page_side + 1> line{};
    const LayerView heights = layers[index_of(LayerKind::heights)];
    const Rect shared = heights.cells.clipped(cells_of(LayerKind::heights, other.tiles()));
    const LayerView edge =
        LayerView::of(LayerKind::heights, Grid<float>{line.data(), shared.size()}, {shared.x0, shared.y0});
    if (const PageSlot* const slot = pool.loaded(other.x(), other.y())) {
        copy_overlap(slot->layers()[index_of(LayerKind::heights)], edge);
    } else {
        const Result<std::span<const std::byte>> record = storage.read(storage.context, other);
        ELEVATION_TRY(record);
        ELEVATION_TRY(inspect_page(other, *record));
        decode_corners(other, *record, edge);
    }
    for (std::int32_t y = shared.y0; y < shared.y1; ++y) {
        for (std::int32_t x = shared.x0; x < shared.x1; ++x) {
            if (std::memcmp(heights.at(x, y), edge.at(x, y), sizeof(float)) != 0) {
                std::memcpy(heights.at(x, y), edge.at(x, y), sizeof(float));
                centre_on_corners(layers, {x - 1, y - 1, x + 1, y + 1});
            }
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status validate_coarse_page(const PageStorage& storage, PageKey first, std::int32_t level) {
    if (storage.coarse.read == nullptr) {
        return Error{ErrorCode::invalid_argument, "storage.coarse.read is null"};
    }
    ELEVATION_TRY(detail::require_in_range("level", level, 1, coarse_levels));
    ELEVATION_TRY(detail::read_coarse_page(storage, first, level));
    return {};
}

ELEVATION_API Result<World> World::create(const PageStorage& storage, const WorldOptions& options,
                                          Allocator allocator) {
    if (storage.contains == nullptr || storage.read == nullptr) {
        return Error{ErrorCode::invalid_argument, "the storage lacks contains or read"};
    }
    if ((storage.write == nullptr) != (storage.erase == nullptr) ||
        (storage.write == nullptr) != (storage.commit == nullptr)) {
        return Error{ErrorCode::invalid_argument, "the storage must have all of write, erase and commit, or none"};
    }
    if (const CoarseStorage& coarse = storage.coarse;
        coarse.contains != nullptr ? coarse.read == nullptr || (storage.write != nullptr &&
                                                                (coarse.write == nullptr || coarse.erase == nullptr))
                                   : coarse.write != nullptr) {
        return Error{ErrorCode::invalid_argument,
                     "storage.coarse must have contains and read, and write and erase if the storage does; or none"};
    }
    ELEVATION_TRY(validate(storage.scale));
    ELEVATION_TRY(PageKey::create(options.map, 0, 0));
    ELEVATION_TRY(detail::require_between("load_distance", options.load_distance, 0, 16384));
    ELEVATION_TRY(detail::require_in_range("max_focuses", options.max_focuses, 1, 256));
    const std::uint64_t wanted =
        detail::most_pages_within(options.load_distance) * static_cast<std::uint64_t>(options.max_focuses);
    const std::uint32_t room = detail::room_for(options);
    const Limits limits{.max_bytes = detail::smaller<std::uint64_t>(options.limits.max_bytes, PTRDIFF_MAX)};
    if (const Status fits = detail::admit_bytes(limits, detail::PagePool::bytes_for(wanted, room)); !fits) {
        return fits.error().within("a pool of ", wanted, " pages");
    }
    const auto pages = static_cast<std::size_t>(wanted);
    World world;
    world.storage_ = storage;
    world.options_ = options;
    if (options.history_bytes != 0 && storage.write != nullptr) {
        ELEVATION_TRY(world.journal_.reserve(options.history_bytes, allocator));
    }
    world.events_ = Buffer<PageEvent>{allocator};
    world.wanted_ = Buffer<detail::WantedPage>{allocator};
    // In one call a slot loses a page and gains one, or its page changes; and one save may fail.
    ELEVATION_TRY(world.events_.reserve(2 * pages + 1));
    ELEVATION_TRY(world.wanted_.reserve(pages));
    ELEVATION_TRY(assign(world.pool_, detail::PagePool::create(pages, options.map, room, allocator)));
    return world;
}

ELEVATION_API Status World::require_made() const {
    if (pool_pages() == 0) {
        return Error{ErrorCode::invalid_argument, "the world was moved from, or not made by World::create"};
    }
    return {};
}

ELEVATION_API Status World::require_writable() const {
    ELEVATION_TRY(require_made());
    if (storage_.write == nullptr) {
        return Error{ErrorCode::unsupported, "the world's storage is only for reading"};
    }
    return {};
}

ELEVATION_API Status World::require_room(bool has_room, const char* layer) {
    if (!has_room) {
        return Error{ErrorCode::unsupported, "the world has no room for ", layer, ": set WorldOptions::", layer};
    }
    return {};
}

ELEVATION_API Status World::require_own(PageKey key) const {
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_consistent());
    if (key.map() != options_.map) {
        return detail::page_error(ErrorCode::invalid_argument, key, " is not of this world's map, ", options_.map);
    }
    return {};
}

ELEVATION_API Status World::require_loaded(Rect tiles) const {
    const Rect pages = detail::pages_under(tiles);
    for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
        for (std::int32_t x = pages.x0; x < pages.x1; ++x) {
            const PageKey key = detail::page_key(options_.map, x, y);
            if (const PageState state = state_of(key); state == PageState::stored || state == PageState::damaged) {
                return detail::page_error(ErrorCode::not_found, key, " is not loaded",
                                          state == PageState::damaged ? ", because it is damaged" : "");
            }
        }
    }
    return {};
}

ELEVATION_API PageState World::state_of(PageKey key) const {
    if (const detail::PageSlot* const slot = pool_.find(key)) {
        return slot->state == detail::PageSlot::State::loaded ? PageState::loaded : PageState::damaged;
    }
    const bool exists = pool_pages() != 0 && key.map() == options_.map && storage_.contains(storage_.context, key);
    return exists ? PageState::stored : PageState::absent;
}

ELEVATION_API std::optional<Page> World::page(PageKey key) const {
    const detail::PageSlot* const slot = key.map() == options_.map ? pool_.loaded(key.x(), key.y()) : nullptr;
    return slot != nullptr ? std::optional{pool_.page_in(*slot, storage_.scale)} : std::nullopt;
}

ELEVATION_API Status World::create_page(PageKey key, const Surface& source, Tile origin, Grid<const Paint> paint) {
    ELEVATION_TRY(require_own(key));
    if (state_of(key) != PageState::absent) {
        return detail::page_error(ErrorCode::invalid_argument, key, " exists already");
    }
    if (source.size() != Size{} || detail::has_layers(source)) {
        ELEVATION_TRY(detail::require_source(source, origin, storage_.scale));
        if (const Rect tiles = Rect::at(origin, source.size()); tiles.clipped(key.tiles()).empty()) {
            return detail::page_error(ErrorCode::invalid_argument, key, " has none of the source's tiles, ", tiles);
        }
    }
    ELEVATION_TRY(detail::allow_grid("paint", paint, source.size()));
    detail::PageSlot& slot = pool_.spare();
    slot.key = key;
    slot.kinds = detail::all_kinds;
    const detail::LayerViews layers = slot.own_layers();
    Surface kept = source;
    kept.tiers.sight_blockers = options_.sight_blockers ? source.tiers.sight_blockers : Grid<const std::uint8_t>{};
    kept.tiers.unbuildable = options_.unbuildable ? source.tiers.unbuildable : Grid<const std::uint8_t>{};
    detail::fill_new_page(kept, origin, layers);
    detail::copy_overlap(detail::ConstLayerView::of(detail::LayerKind::paint, paint, origin),
                         layers[index_of(detail::LayerKind::paint)]);
    Status adopted;
    const auto adopt_edges = [&] {
        for (const Direction direction : all_directions) {
            const Tile place = neighbour({key.x(), key.y()}, direction);
            const Result<PageKey> other = PageKey::create(key.map(), place.x, place.y);
            if (adopted && other && state_of(*other) != PageState::absent) {
                adopted = detail::adopt_edge(storage_, pool_, *other, layers);
            }
        }
    };
    detail::GroundTiles{layers, key.tiles()}.follow(adopt_edges, key.tiles());
    ELEVATION_TRY(adopted);
    return pool_.save(storage_, slot);
}

ELEVATION_API Status World::delete_page(PageKey key) {
    ELEVATION_TRY(require_own(key));
    if (state_of(key) == PageState::absent) {
        return detail::page_error(ErrorCode::not_found, key, " does not exist");
    }
    ELEVATION_TRY(pool_.erase(storage_, key));
    if (detail::PageSlot* const slot = pool_.find(key)) {
        const bool was_loaded = slot->state == detail::PageSlot::State::loaded;
        pool_.vacate(*slot);
        slot->state = was_loaded ? detail::PageSlot::State::deleted : slot->state;
    }
    journal_.clear();
    return {};
}

ELEVATION_API Status World::flush() {
    ELEVATION_TRY(require_writable());
    ELEVATION_TRY(require_consistent());
    for (detail::PageSlot& slot : pool_.all()) {
        if (slot.state == detail::PageSlot::State::loaded && slot.unsaved) {
            ELEVATION_TRY(pool_.save(storage_, slot));
        }
    }
    return {};
}

ELEVATION_API Status World::commit() {
    ELEVATION_TRY(flush());
    ELEVATION_TRY(storage_.commit(storage_.context));
    // The edits are safe first, and stay so if there is no room for what can always be made again.
    if (detail::stores_coarse_pages(storage_) && pool_.wants_coarse_pages() &&
        pool_.store_wanted_coarse_pages(storage_)) {
        static_cast<void>(storage_.commit(storage_.context));
    }
    return {};
}

ELEVATION_API Status World::store_horizon(Rect area) {
    ELEVATION_TRY(require_writable());
    if (!detail::stores_coarse_pages(storage_)) {
        return Error{ErrorCode::unsupported, "the world's storage has no place for coarse pages"};
    }
    ELEVATION_TRY(flush());
    const Rect pages = detail::pages_under(area);
    constexpr std::int32_t stride = 1 << coarse_levels;
    for (std::int32_t y = pages.y0 & -stride; y < pages.y1; y += stride) {
        for (std::int32_t x = pages.x0 & -stride; x < pages.x1; x += stride) {
            pool_.want_coarse_pages(detail::page_key(options_.map, x, y));
        }
    }
    return pool_.store_wanted_coarse_pages(storage_);
}

} // namespace elevation
