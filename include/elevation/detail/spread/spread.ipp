#pragma once

// The grid is a function of the sources and the terrain. A patch that grows is painted over what is there. One that may
// lose tiles has its bounds cleared, and every patch that overlaps them is painted again.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/grid/changed_cells.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/spread.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace spreading {

using Patches = Slots<SpreadPatch, SpreadId>;

inline constexpr std::int32_t tile_cost = straight_cost;
inline constexpr std::int32_t longest_side = 64;
inline constexpr std::int32_t longest_radius = 1024;
inline constexpr std::string_view signature = "ELEVSPRD";
inline constexpr std::uint64_t slot_bytes = 34;

/// Each clearing looks at every patch. Beyond this many in a call, it is cheaper to clear once and paint more.
inline constexpr std::size_t most_cleared_alone = 128;

inline Status require_source(const SpreadSource& source, Size size) {
    const Rect footprint = source.footprint;
    if (footprint.empty() || footprint.clipped(Rect::of(size)) != footprint) {
        return Error{ErrorCode::invalid_argument, "footprint is ", footprint, ", and must be tiles on the map of ",
                     size};
    }
    ELEVATION_TRY(require_in_range("the footprint's width", footprint.size().width, 1, longest_side));
    ELEVATION_TRY(require_in_range("the footprint's height", footprint.size().height, 1, longest_side));
    ELEVATION_TRY(require_in_range("radius", source.radius, 1, longest_radius));
    ELEVATION_TRY(require_in_range("pace", source.pace, 1, INT32_MAX));
    return require_in_range("kinds", source.kinds, 1, 255);
}

inline Rect bounds_of(const SpreadPatch& patch, Size size) {
    return patch.extent == 0 ? Rect{} : patch.source.footprint.grown(patch.extent / tile_cost).clipped(Rect::of(size));
}

inline std::size_t paint_scratch_bytes(Size footprint, Size window) {
    return Scratch::bytes_for<Tile>(footprint.area()) + Scratch::bytes_for<std::uint16_t>(window.area()) +
           walk_distance_scratch_bytes(window);
}

inline Status paint(const SpreadPatch& patch, const Tiers& tiers, Grid<std::uint8_t> kinds, Workspace& workspace) {
    const Rect window = bounds_of(patch, tiers.size);
    const Rect footprint = seen_from(window, patch.source.footprint);
    Scratch scratch{workspace};
    Tile* const seeds = scratch.take<Tile>(footprint.size().area());
    const Grid<std::uint16_t> distance = scratch.take_grid<std::uint16_t>(window.size());
    ELEVATION_TRY(scratch.status());
    std::size_t count = 0;
    for (std::int32_t y = footprint.y0; y < footprint.y1; ++y) {
        for (std::int32_t x = footprint.x0; x < footprint.x1; ++x) {
            seeds[count++] = {x, y};
        }
    }
    const Tiers part = tiers_within(tiers, window);
    ELEVATION_TRY(
        walk_distance(part, {seeds, count}, distance, workspace, {.limit = static_cast<std::uint32_t>(patch.extent)}));
    for (const Tile seed : std::span{seeds, count}) {
        distance[seed] = part.is_open(seed) ? distance[seed] : unreachable<std::uint16_t>;
    }
    const std::uint8_t bits = patch.source.kinds;
    const Size size = part.size;
    for (std::int32_t y = 0; y < size.height; ++y) {
        std::uint8_t* const row = kinds.row(window.y0 + y) + window.x0;
        const std::uint16_t* const costs = distance.row(y);
        for (std::int32_t x = 0; x < size.width; ++x) {
            row[x] |= costs[x] != unreachable<std::uint16_t> ? bits : std::uint8_t{0};
        }
    }
    return {};
}

inline void clear(Rect area, Patches& patches, Grid<std::uint8_t> kinds) {
    kinds.window(area).fill(0);
    for (Patches::Slot& slot : patches.all()) {
        slot.value.needs_paint |= !bounds_of(slot.value, kinds.size()).clipped(area).empty();
    }
}

/// What a step or an edit does to one patch.
struct Change {
    std::int32_t extent = 0;
    bool may_lose = false;
};

/// Applies `change_of(patch)` to every patch. All scratch memory is reserved first, so it changes all or nothing.
template <class ChangeOf>
Result<Rect> repaint(Patches& patches, const Tiers& tiers, Grid<std::uint8_t> kinds, Workspace& workspace,
                     ChangeOf change_of) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(require_shape("tiers", tiers.size, tiers.size.width, kinds.size()));
    Size footprint{};
    Size window{};
    const auto cover = [](Size& both, Size one) {
        both = {larger(both.width, one.width), larger(both.height, one.height)};
    };
    for (const Patches::Slot& slot : patches.all()) {
        const SpreadSource& source = slot.value.source;
        cover(footprint, source.footprint.size());
        cover(window, source.footprint.grown(source.radius).clipped(Rect::of(tiers.size)).size());
    }
    ELEVATION_TRY(workspace.reserve(paint_scratch_bytes(footprint, window)));

    Rect dirty{};
    Rect cleared_together{};
    std::size_t losers = 0;
    for (Patches::Slot& slot : patches.all()) {
        SpreadPatch& patch = slot.value;
        const Change change = slot.in_use() ? change_of(patch) : Change{};
        if (change.may_lose) {
            const Rect bounds = bounds_of(patch, tiers.size);
            dirty = dirty.joined(bounds);
            if (++losers <= most_cleared_alone) {
                clear(bounds, patches, kinds);
            } else {
                cleared_together = cleared_together.joined(bounds);
            }
        }
        if (change.extent > patch.extent) {
            patch.extent = change.extent;
            patch.needs_paint = true;
            dirty = dirty.joined(bounds_of(patch, tiers.size));
        }
        patch.extent = change.extent;
    }
    if (!cleared_together.empty()) {
        clear(cleared_together, patches, kinds);
    }
    for (Patches::Slot& slot : patches.all()) {
        SpreadPatch& patch = slot.value;
        if (std::exchange(patch.needs_paint, false) && patch.extent != 0) {
            ELEVATION_TRY(paint(patch, tiers, kinds, workspace));
        }
    }
    return dirty;
}

inline Status read_patches(StateReader& in, Size size, Patches& patches) {
    std::uint32_t slot_count = 0;
    in.get(slot_count);
    ELEVATION_TRY(require_in_range("the number of sources", slot_count, 0, max_spread_sources));
    ELEVATION_TRY(in.require_remaining(slot_count * slot_bytes));
    ELEVATION_TRY(patches.reserve(slot_count));
    for (std::uint32_t i = 0; i < slot_count; ++i) {
        Patches::Slot slot;
        SpreadSource& source = slot.value.source;
        std::uint8_t withdrawing = 0;
        in.get(slot.generation, source.footprint.x0, source.footprint.y0, source.footprint.x1, source.footprint.y1,
               source.radius, source.pace, slot.value.extent, source.kinds, withdrawing);
        slot.value.withdrawing = withdrawing != 0;
        if (slot.in_use()) {
            ELEVATION_TRY(require_source(source, size));
            ELEVATION_TRY(require_in_range("extent", slot.value.extent, 0, source.radius * tile_cost));
            ELEVATION_TRY(require_in_range("withdrawing", withdrawing, 0, 1));
        } else {
            slot.value = {};
        }
        ELEVATION_TRY(patches.append(slot));
    }
    return {};
}

/// A snapshot is this, the grid, and the patches as they lie in memory.
struct SnapshotHead {
    std::array<char, 8> signature;
    Size size;
    std::uint32_t slot_count;
};

inline constexpr std::array<char, 8> snapshot_signature{'S', 'P', 'R', 'D', 'S', 'N', 'A', 'P'};

inline std::size_t snapshot_bytes(Size size, std::size_t slot_count) {
    return sizeof(SnapshotHead) + size.area() + slot_count * sizeof(Patches::Slot);
}

} // namespace spreading
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Spread> Spread::create(Size size, Allocator allocator) {
    ELEVATION_TRY(detail::require_map_size(size));
    Spread spread;
    spread.patches_ = detail::spreading::Patches{allocator};
    ELEVATION_TRY(assign(spread.kinds_, Layer<std::uint8_t>::create(size, 0, allocator)));
    return spread;
}

ELEVATION_API Status Spread::reserve(std::size_t sources) {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    if (sources > max_spread_sources) {
        return Error{ErrorCode::too_large, sources, " sources are over the limit of ", max_spread_sources};
    }
    return patches_.reserve(sources);
}

ELEVATION_API std::size_t Spread::scratch_bytes(const SpreadSource& largest) {
    namespace spreading = detail::spreading;
    const Size sides = largest.footprint.size();
    const Rect footprint = Rect::of({detail::clamped(sides.width, 1, spreading::longest_side),
                                     detail::clamped(sides.height, 1, spreading::longest_side)});
    const std::int32_t radius = detail::clamped(largest.radius, 1, spreading::longest_radius);
    return spreading::paint_scratch_bytes(footprint.size(), footprint.grown(radius).size());
}

ELEVATION_API Result<SpreadId> Spread::add(const SpreadSource& source) {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    ELEVATION_TRY(detail::spreading::require_source(source, size()));
    return patches_.add({source}, max_spread_sources, "sources");
}

ELEVATION_API Status Spread::remove(SpreadId id) {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    detail::SpreadPatch* const patch = patches_.find(id);
    if (patch == nullptr || patch->withdrawing) {
        return Error{ErrorCode::not_found, "source ", static_cast<std::uint64_t>(id),
                     " was removed, or was never in this spread"};
    }
    patch->withdrawing = true;
    return {};
}

ELEVATION_API Result<Rect> Spread::step(const Tiers& tiers, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    const auto grow = [](const detail::SpreadPatch& patch) {
        const std::int32_t goal = patch.withdrawing ? 0 : patch.source.radius * detail::spreading::tile_cost;
        const std::int32_t gain = detail::clamped(goal - patch.extent, -patch.source.pace, patch.source.pace);
        return detail::spreading::Change{patch.extent + gain, gain < 0};
    };
    Result<Rect> dirty = detail::spreading::repaint(patches_, tiers, kinds_, workspace, grow);
    ELEVATION_TRY(dirty);
    for (detail::spreading::Patches::Slot& slot : patches_.all()) {
        if (slot.value.withdrawing && slot.value.extent == 0) {
            patches_.remove(slot);
        }
    }
    return dirty;
}

ELEVATION_API Result<Rect> Spread::update(const Tiers& tiers, Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    return detail::spreading::repaint(patches_, tiers, kinds_, workspace, [&](const detail::SpreadPatch& patch) {
        const bool touched = !detail::spreading::bounds_of(patch, tiers.size).clipped(dirty).empty();
        return detail::spreading::Change{patch.extent, touched};
    });
}

ELEVATION_API Result<Buffer<std::byte>> Spread::save(Allocator allocator) const {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    detail::StateWriter out{detail::spreading::signature, size(), allocator};
    out.put(static_cast<std::uint32_t>(patches_.all().size()));
    for (const detail::spreading::Patches::Slot& slot : patches_.all()) {
        const SpreadSource source = slot.in_use() ? slot.value.source : SpreadSource{{}, 0, 0, 0};
        out.put(slot.generation, source.footprint.x0, source.footprint.y0, source.footprint.x1, source.footprint.y1,
                source.radius, source.pace, slot.value.extent, source.kinds,
                static_cast<std::uint8_t>(slot.value.withdrawing));
    }
    return out.finish();
}

ELEVATION_API Result<Spread> Spread::restore(std::span<const std::byte> saved, const Tiers& tiers, Workspace& workspace,
                                             Allocator allocator) {
    ELEVATION_TRY(validate(tiers));
    Result<detail::StateReader> in =
        detail::StateReader::open(saved, detail::spreading::signature, "spread", tiers.size);
    ELEVATION_TRY(in);
    Spread spread;
    ELEVATION_TRY(assign(spread, create(tiers.size, allocator)));
    if (const Status status = detail::spreading::read_patches(*in, tiers.size, spread.patches_); !status) {
        return detail::as_damage(status.error(), "spread");
    }
    for (const detail::spreading::Patches::Slot& slot : spread.patches_.all()) {
        if (slot.value.extent != 0) {
            ELEVATION_TRY(detail::spreading::paint(slot.value, tiers, spread.kinds_, workspace));
        }
    }
    return spread;
}

ELEVATION_API std::size_t Spread::snapshot_bytes() const {
    return size().empty() ? 0 : detail::spreading::snapshot_bytes(size(), patches_.all().size());
}

ELEVATION_API Status Spread::snapshot(std::span<std::byte> out) const {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    if (out.size() < snapshot_bytes()) {
        return Error{ErrorCode::size_mismatch, "out has ", out.size(), " bytes, and the spread's snapshot takes ",
                     snapshot_bytes()};
    }
    const detail::spreading::SnapshotHead head{detail::spreading::snapshot_signature, size(),
                                               static_cast<std::uint32_t>(patches_.all().size())};
    std::byte* next = out.data();
    for (const std::span<const std::byte> part : std::initializer_list<std::span<const std::byte>>{
             std::as_bytes(std::span{&head, 1}), std::as_bytes(kinds_.cells()), std::as_bytes(patches_.all())}) {
        next = std::copy_n(part.data(), part.size(), next);
    }
    return {};
}

ELEVATION_API Result<Rect> Spread::restore(std::span<const std::byte> snapshot) {
    ELEVATION_TRY(detail::require_made("Spread", size()));
    detail::spreading::SnapshotHead head{};
    if (snapshot.size() >= sizeof head) {
        std::memcpy(&head, snapshot.data(), sizeof head);
    }
    if (head.signature != detail::spreading::snapshot_signature || head.slot_count > max_spread_sources ||
        snapshot.size() < detail::spreading::snapshot_bytes(head.size, head.slot_count)) {
        return Error{ErrorCode::corrupt, "these ", snapshot.size(), " bytes are not a whole snapshot of a spread"};
    }
    if (head.size != size()) {
        return Error{ErrorCode::size_mismatch, "the snapshot's spread is ", head.size, ", and this one is ", size()};
    }
    ELEVATION_TRY(patches_.resize(head.slot_count));
    const std::byte* const grid = snapshot.data() + sizeof head;
    const std::span<std::byte> patches = std::as_writable_bytes(patches_.all());
    std::copy_n(grid + size().area(), patches.size(), patches.data());
    Rect changed{};
    detail::copy_changed_cells(grid, kinds_.grid(), [&](Rect cells) { changed = changed.joined(cells); });
    return changed;
}

} // namespace elevation
