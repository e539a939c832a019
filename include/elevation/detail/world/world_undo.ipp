#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/world/world.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Calls `visit(key, tiles)` for each page that holds a cell of the stroke, with the tiles that change there, in order
/// of key and until it fails. Each page costs a pass over the stroke's blocks, and so no list of them is needed.
template <class Visit>
Status for_each_page_of(const Journal::Stroke& stroke, std::int32_t map, Visit visit) {
    for (std::uint64_t least = 0;;) {
        std::uint64_t next = UINT64_MAX;
        Rect tiles{};
        for (std::span<const std::byte> rest = stroke.changes; !rest.empty();) {
            const Rect touched = Journal::take_change(rest).tiles(1);
            const Rect pages = pages_under(touched);
            for (std::int32_t i = 0; i < static_cast<std::int32_t>(pages.size().area()); ++i) {
                const std::int32_t columns = pages.size().width;
                const std::uint32_t key = page_key(map, pages.x0 + i % columns, pages.y0 + i / columns).bits();
                if (key >= least && key <= next) {
                    tiles = key == next ? tiles.joined(touched) : touched;
                    next = key;
                }
            }
        }
        if (next == UINT64_MAX) {
            return {};
        }
        ELEVATION_TRY(visit(PageKey::from_bits(static_cast<std::uint32_t>(next)), tiles));
        least = next + 1;
    }
}

} // namespace detail::inline ELEVATION_ISA

/// Pages in storage go first, since only they can fail, and those already done are then put back as they were.
ELEVATION_API Result<Rect> World::replay(const detail::Journal::Stroke& stroke, double from, double to) {
    ELEVATION_TRY(require_writable());
    std::size_t rewritten = 0;
    const auto rewrite_stored = [&](std::optional<double> amount, std::size_t most) {
        rewritten = 0;
        return detail::for_each_page_of(stroke, options_.map, [&](PageKey key, Rect /*tiles*/) -> Status {
            const PageState state = state_of(key);
            if (rewritten == most || state == PageState::absent || state == PageState::loaded) {
                return {};
            }
            detail::PageSlot& slot = pool_.spare();
            ELEVATION_TRY(detail::PagePool::read(storage_, key, slot));
            if (amount) {
                detail::Journal::replay(stroke, *amount, slot.own_sheets());
            }
            slot.kinds |= stroke.kinds;
            ELEVATION_TRY(pool_.save(storage_, slot));
            ++rewritten;
            return {};
        });
    };
    // Saving them unchanged finds a damaged page or a full disk while nothing is yet at stake. Storage that copies on
    // write then has room, since each later save frees the one before.
    ELEVATION_TRY(rewrite_stored(std::nullopt, SIZE_MAX));
    if (const Status status = rewrite_stored(to, SIZE_MAX); !status) {
        if (!rewrite_stored(from, rewritten)) {
            half_replayed_ = true;
            return status.error().within("the last stroke is left half undone, until undo or blend succeeds");
        }
        return status.error();
    }
    half_replayed_ = false;
    ELEVATION_TRY(detail::for_each_page_of(stroke, options_.map, [&](PageKey key, Rect tiles) -> Status {
        if (detail::PageSlot* const slot = pool_.loaded(key.x(), key.y())) {
            detail::Journal::replay(stroke, to, slot->own_sheets());
            pool_.edited(*slot, tiles, stroke.kinds);
        }
        return {};
    }));
    return stroke.tiles.clipped(world_bounds);
}

ELEVATION_API Status World::require_whole() const {
    if (half_replayed_) {
        return Error{ErrorCode::busy, "the storage failed with the last stroke half undone: undo or blend it again"};
    }
    return {};
}

ELEVATION_API void World::end_stroke() { journal_.close_stroke(1); }

ELEVATION_API Result<Rect> World::undo() {
    end_stroke();
    Result<Rect> changed = replay(journal_.previous(), journal_.blend(), 0);
    if (changed) {
        journal_.step_back();
    }
    return changed;
}

ELEVATION_API Result<Rect> World::redo() {
    end_stroke();
    ELEVATION_TRY(require_whole());
    ELEVATION_TRY(journal_.require_settled());
    const detail::Journal::Stroke stroke = journal_.next();
    Result<Rect> changed = replay(stroke, 0, 1);
    if (changed || half_replayed_) {
        journal_.step_forward();
    }
    return changed;
}

ELEVATION_API Result<Rect> World::blend(double amount) {
    ELEVATION_TRY(detail::require_between("amount", amount, 0, 1));
    end_stroke();
    Result<Rect> changed = replay(journal_.previous(), journal_.blend(), amount);
    if (changed) {
        journal_.set_blend(amount);
    }
    return changed;
}

} // namespace elevation
