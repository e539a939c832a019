#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/detail/edit/layer_view.hpp>
#include <elevation/detail/world/page_table.hpp>
#include <elevation/surface/pick_index.hpp>
#include <elevation/world/page.hpp>
#include <elevation/world/storage.hpp>

namespace elevation::detail {

/// A page in range that is still to be loaded.
struct WantedPage {
    double distance_squared;
    PageKey key;
};

/// Of a point seen from above.
[[nodiscard]] constexpr double squared_distance_to(Rect tiles, Point2 point) {
    const double east = clamped(larger(tiles.x0 - point.x, point.x - tiles.x1), 0.0, 1e9);
    const double north = clamped(larger(tiles.y0 - point.y, point.y - tiles.y1), 0.0, 1e9);
    return east * east + north * north;
}

/// The layers that every slot has room for. It has the rest only if its world asks for them.
inline constexpr std::uint32_t basic_kinds = height_kinds | hole_kinds | tier_kinds;

/// Room for one page and its border.
struct PageSlot {
    enum class State : std::uint8_t {
        free,
        loaded,
        damaged, ///< It keeps a page that failed to load from being read again every frame.
        deleted, ///< Its page is gone, and the caller has yet to hear of it.
    };

    std::byte* memory = nullptr;
    std::uint32_t room = 0; ///< The layers that `memory` holds. The page's others stay in the storage.
    PageKey key{};
    State state = State::free;
    bool unsaved = false;
    bool fresh = false;      ///< Loaded by the call of `stream` that is under way.
    bool has_levels = false; ///< Some tile, its own or of its border, is above level 0.
    std::uint32_t kinds = 0; ///< The page's own part of every other layer is blank.
    Rect unreported{};       ///< Changed tiles of the world, which may lie in the border.
    Rect unindexed{};        ///< The same, for `index`.
    PickIndex index{};

    /// With the border, and without.
    [[nodiscard]] ELEVATION_API LayerViews layers() const;
    [[nodiscard]] LayerViews own_layers(Rect tiles = everywhere) const {
        return layers_within(layers(), tiles.clipped(key.tiles()));
    }
};

/// The loaded pages of one map, whose borders it keeps true to their neighbours.
class PagePool {
public:
    PagePool() = default;
    PagePool(const PagePool&) = delete;
    PagePool& operator=(const PagePool&) = delete;
    PagePool(PagePool&&) = default;

    PagePool& operator=(PagePool&& other) noexcept {
        PagePool taken{std::move(other)};
        std::swap(memory_, taken.memory_);
        std::swap(record_, taken.record_);
        std::swap(table_, taken.table_);
        std::swap(changes_, taken.changes_);
        std::swap(change_count_, taken.change_count_);
        std::swap(lacking_, taken.lacking_);
        std::swap(count_, taken.count_);
        std::swap(map_, taken.map_);
        std::swap(kinds_, taken.kinds_);
        return *this;
    }

    ~PagePool() {
        for (std::size_t i = 0; !memory_.empty() && i <= count_; ++i) {
            first_slot()[i].~PageSlot();
        }
    }

    /// What counts against the limits. Passing on layers that have no room takes a fixed 0.35 MB more, which is left
    /// out so that a limit admits the same pool in every release.
    [[nodiscard]] ELEVATION_API static std::uint64_t bytes_for(std::uint64_t pages, std::uint32_t room);
    [[nodiscard]] ELEVATION_API static Result<PagePool> create(std::size_t pages, std::int32_t map, std::uint32_t room,
                                                               Allocator allocator);

    [[nodiscard]] std::span<PageSlot> all() const { return {first_slot(), memory_.empty() ? 0 : count_}; }

    /// One more slot, with every layer and no border or index, through which a page that is not loaded can pass.
    [[nodiscard]] PageSlot& spare() const { return first_slot()[count_]; }

    /// A slot that is loaded or damaged, or null.
    [[nodiscard]] PageSlot* find(PageKey key) const {
        const std::uint32_t index = table_.find(key);
        return index == PageTable::absent ? nullptr : first_slot() + index;
    }

    /// Null unless the page at this column and row, which may be off the world, is loaded.
    [[nodiscard]] PageSlot* loaded(std::int32_t x, std::int32_t y) const {
        PageSlot* const slot = pages_under(world_bounds).contains({x, y}) ? find(page_key(map_, x, y)) : nullptr;
        return slot != nullptr && slot->state == PageSlot::State::loaded ? slot : nullptr;
    }

    template <class Visit>
    void for_each_loaded(Rect tiles, Visit visit) const {
        const Rect pages = pages_under(tiles);
        for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
            for (std::int32_t x = pages.x0; x < pages.x1; ++x) {
                if (PageSlot* const slot = loaded(x, y)) {
                    visit(*slot);
                }
            }
        }
    }

    [[nodiscard]] ELEVATION_API Page page_in(const PageSlot& slot, const WorldScale& scale) const;

    /// These move the page's own tiles alone, and change nothing if they fail.
    [[nodiscard]] ELEVATION_API static Status read(const PageStorage& storage, PageKey key, PageSlot& slot);
    [[nodiscard]] ELEVATION_API Status save(const PageStorage& storage, PageSlot& slot);
    [[nodiscard]] ELEVATION_API Status erase(const PageStorage& storage, PageKey key);

    /// Makes a free slot loaded or damaged, and back.
    ELEVATION_API void occupy(PageSlot& slot, PageKey key, PageSlot::State state);
    ELEVATION_API void vacate(PageSlot& slot);

    /// Call after changing some layers of a loaded page's own tiles.
    ELEVATION_API void edited(PageSlot& slot, Rect tiles, std::uint32_t kinds);

    /// The last changes to the shape of the ground, for horizons to follow: some tiles of one page each, by number.
    [[nodiscard]] std::uint64_t change_count() const { return change_count_; }
    [[nodiscard]] Rect change(std::uint64_t number) const {
        return changes_[static_cast<std::size_t>(number % remembered_changes)];
    }
    [[nodiscard]] bool remembers_changes_from(std::uint64_t number) const {
        return number <= change_count_ && change_count_ - number <= remembered_changes;
    }

    /// Notes that the storage lacks some of the coarse pages under the coarsest that is over `page`.
    void want_coarse_pages(PageKey page) {
        const Tile place{(page.x() >> coarse_levels) + 8, (page.y() >> coarse_levels) + 8};
        lacking_[static_cast<std::size_t>(place.y)] |= 1U << place.x;
    }
    [[nodiscard]] bool wants_coarse_pages() const { return lacking_ != decltype(lacking_){}; }

    /// Writes those, once no page is unsaved.
    [[nodiscard]] ELEVATION_API Status store_wanted_coarse_pages(const PageStorage& storage);

    [[nodiscard]] std::int32_t map() const { return map_; }
    [[nodiscard]] std::span<std::byte> record() { return record_; }

private:
    static constexpr std::size_t remembered_changes = 1024;

    void remember_change(Rect tiles) {
        changes_[static_cast<std::size_t>(change_count_++ % remembered_changes)] = tiles;
    }
    [[nodiscard]] ELEVATION_API Status outdate_coarse_pages(const PageStorage& storage, PageKey key);

    [[nodiscard]] PageSlot* first_slot() const {
        return reinterpret_cast<PageSlot*>(const_cast<std::byte*>(memory_.data()));
    }

    Buffer<std::byte> memory_; ///< The slots, then their layers.
    Buffer<std::byte> record_; ///< A page on its way to storage.
    PageTable table_;
    Buffer<Rect> changes_;
    std::uint64_t change_count_ = 0;
    std::array<std::uint32_t, 16> lacking_{}; ///< A bit for each of the 16 × 16 coarsest pages.
    std::size_t count_ = 0;
    std::int32_t map_ = 0;
    std::uint32_t kinds_ = height_kinds | hole_kinds; ///< The others cost nothing until a page has had some.
};

} // namespace elevation::detail

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/page_pool.ipp>
#endif
