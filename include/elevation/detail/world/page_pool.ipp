#pragma once

#include <elevation/detail/world/layer_copy.hpp>
#include <elevation/detail/world/page_pool.hpp>
#include <elevation/detail/world/page_record.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail {
inline namespace ELEVATION_ISA {
namespace pooling {

inline constexpr std::int32_t side = page_side + 2 * page_border;

constexpr std::size_t side_of(std::size_t kind) { return kind == index_of(LayerKind::heights) ? side + 1 : side; }

constexpr std::size_t bytes_of(std::size_t kind) {
    return round_up(side_of(kind) * side_of(kind) * cell_bytes(static_cast<LayerKind>(kind)), block_alignment);
}

/// Where each layer starts in a slot that has them all, and then where that ends.
inline constexpr std::array<std::size_t, layer_kinds + 1> offsets = [] {
    std::array<std::size_t, layer_kinds + 1> at{};
    for (std::size_t i = 0; i < layer_kinds; ++i) {
        at[i + 1] = at[i] + bytes_of(i);
    }
    return at;
}();

/// The same in a slot with only some. The basic layers come first, so they never move.
constexpr std::size_t offset_of(std::size_t kind, std::uint32_t room) {
    std::size_t at = offsets[kind];
    for (std::size_t i = index_of(LayerKind::paint); i < kind; ++i) {
        at -= (room >> i & 1U) != 0 ? 0 : offsets[i + 1] - offsets[i];
    }
    return at;
}

constexpr std::size_t slot_bytes(std::uint32_t room) { return offset_of(layer_kinds, room); }

/// The layers that a border with no page behind it repeats from the page's edge.
inline constexpr std::uint32_t repeated_kinds = tier_kinds | bit_of(LayerKind::paint);

template <class Visit>
void for_each_neighbour(PageKey key, Visit visit) {
    for (const Direction direction : all_directions) {
        const Tile place = neighbour({key.x(), key.y()}, direction);
        visit(place, Rect::at({place.x * page_side, place.y * page_side}, {page_side, page_side}));
    }
}

/// `kinds` are the layers that may have changed.
inline void note_change(PageSlot& slot, Rect tiles, std::uint32_t kinds) {
    if ((kinds & bit_of(LayerKind::level)) != 0) {
        // All are zero if the first is, and each equals the next.
        const std::byte* const levels = slot.memory + offsets[index_of(LayerKind::level)];
        slot.has_levels = levels[0] != std::byte{0} || std::memcmp(levels, levels + 1, side * side - 1) != 0;
    }
    const Rect part = tiles.clipped(slot.key.tiles().grown(page_border));
    slot.unreported = slot.unreported.joined(part);
    slot.unindexed = slot.unindexed.joined(part);
}

/// Fills the part of a border that lies in `tiles` from the nearest of the page's `own`. `T` is what the layer holds.
template <class T>
void repeat_edge(const LayerView& layer, Rect own, Rect tiles) {
    const Grid<T> cells = grid_of<T>(layer);
    const Rect part = shifted(layer.cells.clipped(tiles), -layer.cells.x0, -layer.cells.y0);
    const Rect inner = shifted(own, -layer.cells.x0, -layer.cells.y0);
    const Tile edge{clamped(part.x0, inner.x0, inner.x1 - 1), clamped(part.y0, inner.y0, inner.y1 - 1)};
    const std::int32_t east = edge.x == part.x0 ? 1 : 0;
    const std::int32_t north = edge.y == part.y0 ? 1 : 0;
    for (std::int32_t y = 0; y < part.y1 - part.y0; ++y) {
        const T* const from = &cells[{edge.x, edge.y + y * north}];
        T* const to = &cells[{part.x0, part.y0 + y}];
        for (std::int32_t x = 0; x < part.x1 - part.x0; ++x) {
            to[x] = from[x * east];
        }
    }
}

/// Makes holes of the part of a border that lies in `tiles`. They repeat the page's last levels, ramps and paint, which
/// is how a surface treats its own edge, so no wall rises there. The heights under them are never read.
inline void void_border(const PageSlot& slot, Rect tiles, std::uint32_t kinds) {
    const LayerViews layers = slot.layers();
    fill_layer(layers[index_of(LayerKind::holes)].within(tiles), 1);
    fill_layer(layers[index_of(LayerKind::blocked)].within(tiles), blocked_by::hole);
    for (const LayerKind kind : {LayerKind::sight_blockers, LayerKind::unbuildable}) {
        if ((kinds & bit_of(kind)) != 0) {
            fill_layer(layers[index_of(kind)].within(tiles), 0);
        }
    }
    if ((kinds & tier_kinds) != 0) {
        repeat_edge<std::uint8_t>(layers[index_of(LayerKind::level)], slot.key.tiles(), tiles);
        repeat_edge<std::uint8_t>(layers[index_of(LayerKind::ramp)], slot.key.tiles(), tiles);
    }
    if ((kinds & bit_of(LayerKind::paint)) != 0) {
        repeat_edge<Paint>(layers[index_of(LayerKind::paint)], slot.key.tiles(), tiles);
    }
}

} // namespace pooling
} // namespace ELEVATION_ISA

ELEVATION_API LayerViews PageSlot::layers() const {
    const Rect tiles = key.tiles().grown(page_border);
    LayerViews all{};
    for (std::size_t i = 0; i < layer_kinds; ++i) {
        const auto kind = static_cast<LayerKind>(i);
        all[i] = {kind, cells_of(kind, tiles), memory + pooling::offset_of(i, room),
                  static_cast<std::ptrdiff_t>(pooling::side_of(i) * cell_bytes(kind))};
    }
    return only(all, room);
}

ELEVATION_API std::uint64_t PagePool::bytes_for(std::uint64_t pages, std::uint32_t room) {
    constexpr std::uint64_t index_bytes = std::uint64_t{3} * pooling::side * pooling::side;
    return (pages + 1) * (pooling::slot_bytes(room) + sizeof(PageSlot) + index_bytes) + max_page_bytes;
}

ELEVATION_API Result<PagePool> PagePool::create(std::size_t pages, std::int32_t map, std::uint32_t room,
                                                Allocator allocator) {
    PagePool pool;
    pool.memory_ = Buffer<std::byte>{allocator};
    pool.record_ = Buffer<std::byte>{allocator};
    pool.changes_ = Buffer<Rect>{allocator};
    pool.table_ = PageTable{allocator};
    pool.count_ = pages;
    pool.map_ = map;
    const std::size_t layers_at = round_up((pages + 1) * sizeof(PageSlot), block_alignment);
    ELEVATION_TRY(pool.memory_.resize(layers_at + pages * pooling::slot_bytes(room) + pooling::slot_bytes(all_kinds)));
    for (std::size_t i = 0; i <= pages; ++i) {
        const PageSlot* const slot = ::new (pool.first_slot() + i)
            PageSlot{pool.memory_.data() + layers_at + i * pooling::slot_bytes(room), i == pages ? all_kinds : room};
        blank_layer(slot->layers()[index_of(LayerKind::paint)]);
    }
    ELEVATION_TRY(pool.record_.resize(max_stored_bytes));
    ELEVATION_TRY(pool.changes_.resize(remembered_changes));
    ELEVATION_TRY(pool.table_.reserve(pages));
    Workspace workspace{allocator};
    for (PageSlot& slot : pool.all()) {
        ELEVATION_TRY(assign(slot.index, PickIndex::create(pool.page_in(slot, {}).surface, workspace, allocator)));
    }
    return pool;
}

ELEVATION_API Page PagePool::page_in(const PageSlot& slot, const WorldScale& scale) const {
    constexpr Size size{pooling::side, pooling::side};
    const auto floats = [&slot](LayerKind kind) {
        return reinterpret_cast<const float*>(slot.memory + pooling::offsets[index_of(kind)]);
    };
    const auto bytes = [this, &slot, size](LayerKind kind) -> Grid<const std::uint8_t> {
        if ((kinds_ & bit_of(kind)) == 0) {
            return {nullptr, size};
        }
        return {reinterpret_cast<const std::uint8_t*>(slot.memory + pooling::offset_of(index_of(kind), slot.room)),
                size};
    };
    const Grid<const std::uint8_t> levels = slot.has_levels ? bytes(LayerKind::level) : Grid<const std::uint8_t>{};
    return {
        slot.key,
        {{size, levels, bytes(LayerKind::ramp), bytes(LayerKind::blocked), blocked_by::anything,
          bytes(LayerKind::sight_blockers), bytes(LayerKind::unbuildable)},
         {floats(LayerKind::heights), size.corners()},
         {floats(LayerKind::centres), size},
         bytes(LayerKind::holes),
         scale.tier_height,
         scale.smooth_scale},
        {(slot.room & bit_of(LayerKind::paint)) != 0
             ? reinterpret_cast<const Paint*>(slot.memory + pooling::offset_of(index_of(LayerKind::paint), slot.room))
             : nullptr,
         size}};
}

ELEVATION_API Status PagePool::read(const PageStorage& storage, PageKey key, PageSlot& slot) {
    const Result<std::span<const std::byte>> record = storage.read(storage.context, key);
    ELEVATION_TRY(record);
    std::uint32_t kinds = 0;
    ELEVATION_TRY(assign(kinds, inspect_page(key, *record)));
    slot.key = key;
    const LayerViews layers = slot.layers();
    for (const LayerView& layer : layers) {
        if ((slot.kinds & ~kinds & bit_of(layer.kind)) != 0) {
            blank_layer(layer);
        }
    }
    decode_page(key, *record, kinds, layers);
    slot.kinds = kinds;
    return {};
}

ELEVATION_API Status PagePool::save(const PageStorage& storage, PageSlot& slot) {
    LayerViews layers = slot.layers();
    if ((slot.kinds & ~slot.room) != 0) {
        ELEVATION_TRY(read(storage, slot.key, spare()));
        for (const LayerView& stored : spare().layers()) {
            if ((slot.room & bit_of(stored.kind)) == 0) {
                layers[index_of(stored.kind)] = stored;
            }
        }
    }
    ELEVATION_TRY(outdate_coarse_pages(storage, slot.key));
    ELEVATION_TRY(storage.write(storage.context, slot.key, encode_page(slot.key, layers, slot.kinds, record_)));
    slot.unsaved = false;
    if (&slot == &spare()) {
        remember_change(slot.key.tiles());
    }
    return {};
}

ELEVATION_API Status PagePool::erase(const PageStorage& storage, PageKey key) {
    ELEVATION_TRY(outdate_coarse_pages(storage, key));
    ELEVATION_TRY(storage.erase(storage.context, key));
    remember_change(key.tiles());
    return {};
}

ELEVATION_API void PagePool::occupy(PageSlot& slot, PageKey key, PageSlot::State state) {
    slot.key = key;
    slot.state = state;
    slot.unsaved = false;
    slot.unindexed = {};
    table_.set(key, static_cast<std::uint32_t>(&slot - first_slot()));
    if (state != PageSlot::State::loaded) {
        return;
    }
    kinds_ |= slot.kinds & slot.room;
    const LayerViews whole = slot.layers();
    const LayerViews own = slot.own_layers();
    pooling::for_each_neighbour(key, [&](Tile place, Rect tiles) {
        PageSlot* const other = loaded(place.x, place.y);
        if (other == nullptr) {
            return pooling::void_border(slot, tiles, kinds_);
        }
        const LayerViews others = other->layers();
        copy_overlap(layers_within(others, tiles), whole, kinds_);
        copy_overlap(own, others, kinds_);
        pooling::note_change(*other, key.tiles(), kinds_);
    });
    pooling::note_change(slot, everywhere, kinds_);
    slot.unreported = {};
}

ELEVATION_API void PagePool::vacate(PageSlot& slot) {
    table_.erase(slot.key);
    if (std::exchange(slot.state, PageSlot::State::free) != PageSlot::State::loaded) {
        return;
    }
    pooling::for_each_neighbour(slot.key, [&](Tile place, Rect /*tiles*/) {
        if (PageSlot* const other = loaded(place.x, place.y)) {
            pooling::void_border(*other, slot.key.tiles(), kinds_);
            pooling::note_change(*other, slot.key.tiles(), kinds_);
        }
    });
}

ELEVATION_API void PagePool::edited(PageSlot& slot, Rect tiles, std::uint32_t kinds) {
    slot.unsaved = true;
    slot.kinds |= kinds;
    kinds_ |= kinds;
    pooling::note_change(slot, tiles, kinds);
    constexpr std::uint32_t shaping = bit_of(LayerKind::heights) | bit_of(LayerKind::holes) | bit_of(LayerKind::level);
    if (const Rect own = tiles.grown(1).clipped(slot.key.tiles()); (kinds & shaping) != 0 && !own.empty()) {
        remember_change(own);
    }
    const LayerViews changed = only(layers_within(slot.own_layers(), tiles), kinds);
    pooling::for_each_neighbour(slot.key, [&](Tile place, Rect others) {
        if (tiles.grown(page_border + 1).clipped(others).empty()) {
            return;
        }
        if (PageSlot* const other = loaded(place.x, place.y)) {
            copy_overlap(changed, other->layers(), kinds);
            pooling::note_change(*other, tiles, kinds);
        } else if ((kinds & pooling::repeated_kinds) != 0) {
            pooling::void_border(slot, others, kinds_);
            pooling::note_change(slot, tiles.grown(page_border), kinds);
        }
    });
}

} // namespace elevation::detail
