#pragma once

#include <elevation/detail/edit/journal.hpp>
#include <elevation/edit/editable_ground.hpp>

namespace elevation {

class History;

namespace detail {

/// Changes no stroke, and after it `History::restore` cannot fail: for rolling back several things, all or none.
[[nodiscard]] ELEVATION_API Status prepare_restore(History& history, std::span<const std::byte> snapshot);

} // namespace detail

/// Undo and redo for every layer of one `EditableGround`, by stroke and bit for bit. A stroke is every edit from one
/// `end_stroke` to the next, such as all the dabs of one drag of the mouse. Each call takes the ground, which may move
/// in memory but must keep its size.
///
/// A closed stroke costs 8 bytes for each height that it changed, 16 for each tile's paint, 2 for each byte, and about
/// 24 for each 8 × 8 block that holds one. An open one costs 544 bytes for each block of heights that it has touched,
/// 1,056 for one of paint, and 160 for one of bytes.
class History {
public:
    History() = default;

    /// Takes `budget` bytes, from 4 KiB to 2 GiB, and no edit allocates more. When they run out it forgets the oldest
    /// strokes. An edit that would make the open stroke alone too large for them fails with `too_large`.
    [[nodiscard]] ELEVATION_API static Result<History> create(std::size_t budget = std::size_t{16} << 20U,
                                                              Allocator allocator = {});

    /// Call this before changing the tiles of `area`, their corners included, by your own means. The library's edits
    /// call it themselves when they are given a history. With levels it also records the cliff faces next to `area`,
    /// since those go with their cliffs.
    ///
    /// The budget need only hold heights, holes, blocking and paint. If a map's other layers then do not fit, or would
    /// push out over an eighth of it, the history allocates room for them and keeps it: about twice the budget at most.
    [[nodiscard]] ELEVATION_API Status remember(const EditableGround& ground, Rect area);

    /// The same for some layers only, which never goes over the budget. `smooth` stands for heights and centres.
    [[nodiscard]] ELEVATION_API Status remember(const EditableGround& ground, Rect area, const MapLayers& layers);
    [[nodiscard]] ELEVATION_API Status remember_paint(const EditableGround& ground, Rect area);

    /// Closes the stroke, and drops those that were undone. A stroke that changed nothing is not kept, and drops none.
    [[nodiscard]] ELEVATION_API Status end_stroke(const EditableGround& ground);

    /// These end an open stroke first, and return the tiles that they changed: none if no stroke is left.
    /// Locks do not stop them. Of `blocked`, they touch only the bits that the stroke changed.
    [[nodiscard]] ELEVATION_API Result<Rect> undo(const EditableGround& ground);
    [[nodiscard]] ELEVATION_API Result<Rect> redo(const EditableGround& ground);

    /// Sets the ground between its state before the last stroke (0) and after it (1); integers switch at 0.5.
    /// To animate an undo, blend from 1 towards 0 and then `undo`. To animate a redo, `redo` and blend from 0 to 1.
    /// Until one of those ends is reached, edits and `redo` fail with `busy`.
    [[nodiscard]] ELEVATION_API Result<Rect> blend(const EditableGround& ground, double amount);

    /// How many closed strokes can be undone, and redone.
    [[nodiscard]] std::size_t undo_count() const { return journal_.done(); }
    [[nodiscard]] std::size_t redo_count() const { return journal_.undone(); }
    [[nodiscard]] std::size_t bytes_used() const { return journal_.bytes_used(); }

    /// Forgets every stroke, after which the history may serve another ground.
    ELEVATION_API void clear();

    /// What `snapshot` writes now, which is little over `bytes_used`; and the most, unless the history allocates.
    [[nodiscard]] ELEVATION_API std::size_t snapshot_bytes() const;
    [[nodiscard]] ELEVATION_API std::size_t max_snapshot_bytes() const;

    /// For rolling back with the ground, as `Fog` does it: every stroke, the open one too. The bytes are for this
    /// process only, and those after the snapshot are ignored. `restore` takes those of any history with the same
    /// budget, and allocates only if that one had and this one has not.
    [[nodiscard]] ELEVATION_API Status snapshot(std::span<std::byte> out) const;
    [[nodiscard]] ELEVATION_API Status restore(std::span<const std::byte> snapshot);

private:
    friend ELEVATION_API Status detail::prepare_restore(History& history, std::span<const std::byte> snapshot);

    [[nodiscard]] ELEVATION_API Status note(const EditableGround& ground, Rect area, std::uint32_t kinds);
    [[nodiscard]] ELEVATION_API Status require_memory() const;
    [[nodiscard]] ELEVATION_API Status require_fit(const EditableGround& ground, std::uint32_t kinds) const;
    [[nodiscard]] ELEVATION_API Result<Rect> replay(const EditableGround& ground, const detail::Journal::Stroke& stroke,
                                                    double amount) const;

    detail::Journal journal_;
    Size tiles_{}; ///< Of the ground that the strokes belong to.
    Placement placement_ = Placement::corners;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/history.ipp>
#include <elevation/detail/edit/history_snapshot.ipp>
#endif
