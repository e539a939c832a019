#pragma once

// A stroke of the surface's `History` belongs to one stroke here. That one forgets only while an edit is noted, so its
// count across `end_stroke` says whether a stroke has a surface, and its count afterwards which are lost.

#include <elevation/detail/underground/columns.hpp>
#include <elevation/detail/underground/dig_log.hpp>
#include <elevation/underground/dig_history.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::underground {

inline Status reserve_replay(RunStore& store, std::span<const DigLog::Change> changes, bool forward) {
    std::size_t runs = 0;
    for (const DigLog::Change& change : changes) {
        runs += forward ? change.after : change.before;
    }
    return changes.empty() ? Status{} : store.reserve(changes.size(), runs);
}

} // namespace detail::inline ELEVATION_ISA::underground

ELEVATION_API Result<DigHistory> DigHistory::create(std::size_t budget, Allocator allocator) {
    DigHistory made;
    ELEVATION_TRY(assign(made.surface_, History::create(budget, allocator)));
    made.log_ = {.strokes = Buffer<detail::DigLog::Stroke>{allocator},
                 .changes = Buffer<detail::DigLog::Change>{allocator},
                 .runs = Buffer<detail::StoredRun>{allocator},
                 .budget = budget};
    return made;
}

ELEVATION_API Status DigHistory::end_stroke(const EditableGround& ground) {
    using namespace detail::underground;
    ELEVATION_TRY(make_room(log_.strokes, 1));
    const std::size_t older = detail::smaller(surface_.undo_count(), log_.surface_seen);
    ELEVATION_TRY(surface_.end_stroke(ground));
    log_.surface_seen = surface_.undo_count();

    detail::DigLog::Stroke stroke = std::exchange(log_.open, {});
    stroke.surface_strokes = log_.surface_seen - older;
    const auto has_surface = [](const detail::DigLog::Stroke& undone) { return undone.surface_strokes != 0; };
    if (stroke.count != 0 || stroke.surface_strokes != 0) {
        drop_undone(log_);
        stroke.number = ++log_.last_number;
        stroke.first = log_.changes.size() - stroke.count;
        ELEVATION_TRY(log_.strokes.push_back(stroke));
        log_.surface_done += stroke.surface_strokes;
        ++log_.done;
    } else if (surface_.redo_count() == 0 &&
               std::any_of(log_.strokes.begin() + log_.done, log_.strokes.end(), has_surface)) {
        drop_undone(log_);
    }
    forget_oldest(log_, log_.surface_seen);
    return {};
}

ELEVATION_API Result<Rect> DigHistory::replay(Underground& underground, const EditableGround& ground, bool forward) {
    using namespace detail::underground;
    ELEVATION_TRY(require_fit(underground.internal(), ground.heights));
    ELEVATION_TRY(end_stroke(ground));
    if ((forward ? redo_count() : undo_count()) == 0) {
        return Rect{};
    }
    const detail::DigLog::Stroke& stroke = log_.strokes[forward ? log_.done : log_.done - 1];
    const std::span<const detail::DigLog::Change> changes{log_.changes.data() + stroke.first, stroke.count};
    detail::RunStore& store = underground.internal().blocks;
    if (!changes.empty()) {
        ELEVATION_TRY(require_in_step(store, forward ? stroke.hash_before : stroke.hash_after));
        ELEVATION_TRY(reserve_replay(store, changes, forward));
    }
    Rect tiles = stroke.tiles;
    for (std::size_t i = 0; i < stroke.surface_strokes; ++i) {
        const Result<Rect> changed = forward ? surface_.redo(ground) : surface_.undo(ground);
        ELEVATION_TRY(changed);
        tiles = tiles.joined(*changed);
    }
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const detail::DigLog::Change& change = changes[forward ? i : changes.size() - 1 - i];
        store.put(change.key, {log_.runs.data() + change.first + (forward ? change.before : 0),
                               forward ? change.after : change.before});
    }
    log_.done = forward ? log_.done + 1 : log_.done - 1;
    log_.surface_done =
        forward ? log_.surface_done + stroke.surface_strokes : log_.surface_done - stroke.surface_strokes;
    log_.surface_seen = surface_.undo_count();
    return tiles;
}

ELEVATION_API Result<Rect> DigHistory::undo(Underground& underground, const EditableGround& ground) {
    return replay(underground, ground, false);
}

ELEVATION_API Result<Rect> DigHistory::redo(Underground& underground, const EditableGround& ground) {
    return replay(underground, ground, true);
}

ELEVATION_API Result<Rect> DigHistory::cancel_stroke(Underground& underground, const EditableGround& ground) {
    using namespace detail::underground;
    const std::uint64_t closed = log_.last_number;
    ELEVATION_TRY(require_fit(underground.internal(), ground.heights));
    // Room for the undo comes first: once the stroke is closed, a second call would find nothing to cancel.
    const std::span<const detail::DigLog::Change> open =
        std::span{log_.changes.data(), log_.changes.size()}.last(log_.open.count);
    ELEVATION_TRY(reserve_replay(underground.internal().blocks, open, false));
    ELEVATION_TRY(end_stroke(ground));
    Result<Rect> changed = log_.last_number == closed ? Rect{} : undo(underground, ground);
    if (changed && log_.last_number != closed) {
        drop_undone(log_);
    }
    return changed;
}

} // namespace elevation
