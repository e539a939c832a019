#pragma once

#include <elevation/core/limits.hpp>
#include <elevation/core/map.hpp>
#include <elevation/detail/edit/journal.hpp>
#include <elevation/detail/world/coarse_page.hpp>
#include <elevation/edit/brush.hpp>
#include <elevation/render/paint_brush.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>
#include <elevation/world/page.hpp>
#include <elevation/world/storage.hpp>
#include <elevation/world/stream_report.hpp>

namespace elevation {

struct WorldOptions {
    std::int32_t map = 0;         ///< Which of the storage's maps this is; 0..1023. A map has one `World` at a time.
    double load_distance = 256;   ///< A page loads when any of it is nearer than this to a focus; 0 to 16,384 tiles.
    std::int32_t max_focuses = 1; ///< 1..256. The pool has room for all of them to be far apart.
    std::size_t history_bytes = std::size_t{16} << 20U; ///< As for `History::create`, or 0 for no undo.
    std::uint8_t locked_by = 0; ///< The `blocked_by` reasons that lock a tile against brushes and holes.
    Limits limits{};            ///< The pool takes about 270 kB a page.

    // Room for more layers in each loaded page. Without it, what a page has stored is kept and not seen.
    bool paint = false;          ///< 140 kB a page.
    bool sight_blockers = false; ///< 17 kB. Without it, `create_page` and `write` pass over those of their source.
    bool unbuildable = false;    ///< Likewise.
};

/// Where `World::read` writes. Leave out the layers that are not wanted. The last three need their `WorldOptions`.
struct WorldGrids {
    CornerGrid<float> smooth{};
    Grid<float> centres{};
    Grid<std::uint8_t> holes{};
    Grid<std::uint8_t> blocked{};
    Grid<std::uint8_t> level{};
    Grid<std::uint8_t> ramp{};
    Grid<std::uint8_t> sight_blockers{};
    Grid<std::uint8_t> unbuildable{};
    Grid<Paint> paint{};
};

/// Reads one coarse page and tests it, as `validate_page` does a page.
[[nodiscard]] ELEVATION_API Status validate_coarse_page(const PageStorage& storage, PageKey first, std::int32_t level);

/// The first hit among the loaded pages.
struct WorldPick : Picked {
    bool crossed_unloaded = false; ///< Before that, the ray passed a page that is not loaded, and might have hit there.
};

/// A finite, sparse map of pages, of which only those near some moving focuses are in memory.
///
/// Tiles and points are the world's, and may be negative. Queries and edits cross page borders without a seam. An edit
/// passes over pages that do not exist, and fails with `not_found`, changing nothing, if it needs one that is not
/// loaded. Edited pages are saved as they unload, and are permanent from the next `commit`.
/// Only `create` and `copy` allocate, apart from what the storage does and a workspace that is still growing.
class World {
public:
    World() = default;

    /// Takes all the memory that the world will use. What `storage` points to must outlive it.
    [[nodiscard]] ELEVATION_API static Result<World> create(const PageStorage& storage,
                                                            const WorldOptions& options = {}, Allocator allocator = {});

    /// What any call here needs of a workspace, with brushes of up to this radius.
    [[nodiscard]] ELEVATION_API static std::size_t scratch_bytes(double brush_radius);

    // Pages

    /// Adds a page to the storage, for `stream` to load. It copies its part of `source`, whose tile (0, 0) lies at
    /// `origin`, and tiles beyond that are holes; with no source it is flat at height 0. Pages that are there already
    /// decide the corners that it shares with them. The scales of `source` must be the storage's.
    /// `paint` is absent or has the source's size, and is stored with or without `WorldOptions::paint`.
    [[nodiscard]] ELEVATION_API Status create_page(PageKey key, const Surface& source = {}, Tile origin = {},
                                                   Grid<const Paint> paint = {});

    /// Removes a page, loaded or not. This cannot be undone, and it clears the history.
    [[nodiscard]] ELEVATION_API Status delete_page(PageKey key);

    /// Both take constant time. `page` is empty unless the page is loaded.
    [[nodiscard]] ELEVATION_API PageState state_of(PageKey key) const;
    [[nodiscard]] ELEVATION_API std::optional<Page> page(PageKey key) const;

    /// Loads pages in range of a focus, nearest first, and unloads those a quarter of a page beyond it, or sooner if
    /// their room is needed. At most `budget` pages come or go. Only a bad argument is an error: a page that cannot be
    /// read or saved is an event.
    [[nodiscard]] ELEVATION_API Result<StreamReport> stream(std::span<const Point2> focuses,
                                                            std::size_t budget = SIZE_MAX);

    /// Hands every edited page to the storage, and commits nothing. A world that is destroyed does not flush, so call
    /// this before replacing one. Call it too before another world commits the same storage.
    [[nodiscard]] ELEVATION_API Status flush();

    /// Flushes, and makes all changes to the storage permanent at once, those of its other maps included. After a
    /// failure the world still has its edits, and it may be called again. Then it stores the coarse pages that edits
    /// have outdated or a `Horizon` has missed, in a second commit. If that alone fails, the next call tries again.
    [[nodiscard]] ELEVATION_API Status commit();

    /// Flushes, and writes the coarse pages that are missing over `area`, so that a `Horizon` need not read every page
    /// in view. It works in squares of 16,384 tiles, and reads each page there at most once. It commits nothing.
    [[nodiscard]] ELEVATION_API Status store_horizon(Rect area = everywhere);

    [[nodiscard]] std::size_t pool_pages() const { return pool_.all().size(); }
    [[nodiscard]] const WorldScale& scale() const { return storage_.scale; }

    // Queries

    /// As for a `Surface`. `Height::footing` tells ground, a hole, off the world and not loaded apart.
    [[nodiscard]] ELEVATION_API Height height_at(Point2 point) const;
    [[nodiscard]] ELEVATION_API Float3 normal_at(Point2 point) const;

    /// As for `Tiers`. Holes are `blocked_by::hole`, and no step touches a page that is not loaded.
    [[nodiscard]] ELEVATION_API bool can_step(Tile from, Tile to, std::uint8_t stops = blocked_by::anything) const;

    /// As for a `Surface`. It is not const, because a page's pick index catches up only when a ray reaches it.
    [[nodiscard]] ELEVATION_API WorldPick pick(const Ray& ray, Workspace& workspace, const PickOptions& options = {});

    /// Copies a loaded rectangle into grids of its size. Off the world they get blocked holes with missing heights.
    [[nodiscard]] ELEVATION_API Status read(Rect area, const WorldGrids& out) const;

    /// The same as a new map whose tile (0, 0) is the first of `area`. It has every layer but paint, and
    /// `sight_blockers` and `unbuildable` only with their `WorldOptions`.
    [[nodiscard]] ELEVATION_API Result<Map> copy(Rect area, Allocator allocator = {}) const;

    // Edits. Each joins the open stroke, and returns the tiles that it may have changed.

    /// Gives the bits that the same dab gives on one large grid.
    [[nodiscard]] ELEVATION_API Result<Rect> sculpt(const Brush& brush, Workspace& workspace);

    /// Likewise, for a world with `WorldOptions::paint`. A brush that stops at cliffs needs all the pages under it.
    [[nodiscard]] ELEVATION_API Result<Rect> paint_material(const PaintBrush& brush, Workspace& workspace);

    /// Sets the paint of the tiles from `origin` on, locked or not. `source` must not be a `Page`'s of this world.
    [[nodiscard]] ELEVATION_API Result<Rect> write_paint(Grid<const Paint> source, Tile origin);

    [[nodiscard]] ELEVATION_API Result<Rect> punch_holes(Rect area);
    [[nodiscard]] ELEVATION_API Result<Rect> repair_holes(Rect area);

    /// Writes the layers that `source` has, with its tile (0, 0) at `origin`, locked or not: how to set levels, ramps
    /// and blocking, or to put back a rectangle that was read. Without centres, each takes the mean of its corners.
    /// A tile that loses a height is blocked as a hole, and one that becomes ground again is opened, also just outside
    /// the rectangle. Writing back an unchanged copy changes nothing. `source` must not be a `Page` of this world:
    /// `copy` that first.
    [[nodiscard]] ELEVATION_API Result<Rect> write(const Surface& source, Tile origin);

    /// As for `History`. They reach pages that are no longer loaded through the storage. After a failure, call
    /// again: if the storage left the stroke half done, edits and `flush` are `busy` until one of the three succeeds.
    ELEVATION_API void end_stroke();
    [[nodiscard]] ELEVATION_API Result<Rect> undo();
    [[nodiscard]] ELEVATION_API Result<Rect> redo();
    [[nodiscard]] ELEVATION_API Result<Rect> blend(double amount);
    [[nodiscard]] std::size_t undo_count() const { return journal_.done(); }
    [[nodiscard]] std::size_t redo_count() const { return journal_.undone(); }

private:
    friend class Horizon;

    [[nodiscard]] ELEVATION_API Status require_made() const;
    [[nodiscard]] ELEVATION_API Status require_writable() const;
    [[nodiscard]] ELEVATION_API Status require_consistent() const;
    [[nodiscard]] ELEVATION_API static Status require_room(bool has_room, const char* layer);
    [[nodiscard]] ELEVATION_API Status require_own(PageKey key) const;
    [[nodiscard]] ELEVATION_API Status require_loaded(Rect tiles) const;
    [[nodiscard]] ELEVATION_API Status begin_edit(Rect tiles, std::uint32_t kinds);
    ELEVATION_API void finish_edit(Rect tiles, std::uint32_t kinds);
    [[nodiscard]] ELEVATION_API Result<Rect> set_holes(Rect area, bool open);
    [[nodiscard]] ELEVATION_API Result<Rect> replay(const detail::Journal::Stroke& stroke, double from, double to);
    [[nodiscard]] ELEVATION_API Result<Rect> settle(double amount);

    PageStorage storage_{};
    WorldOptions options_{};
    detail::PagePool pool_;
    detail::Journal journal_;
    bool half_replayed_ = false; ///< Some pages are from before a stroke, and some from after it.
    bool half_redone_ = false;   ///< That stroke is the first undone, and not the last done.
    Buffer<PageEvent> events_;
    Buffer<detail::WantedPage> wanted_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/world.ipp>
#include <elevation/detail/world/world_edits.ipp>
#include <elevation/detail/world/world_paint.ipp>
#include <elevation/detail/world/world_pick.ipp>
#include <elevation/detail/world/world_queries.ipp>
#include <elevation/detail/world/world_streaming.ipp>
#endif
