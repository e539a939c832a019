#pragma once

#include <elevation/core/coordinates.hpp>
#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// A few rectangles that cover all that were added, so that edits at opposite ends of a map do not dirty what lies
/// between them. It allocates nothing: when it is full, a new rectangle joins the one that grows least by it.
class DirtyRects {
public:
    static constexpr std::size_t capacity = 32;

    /// Rectangles with fewer tiles than this between them become one.
    static constexpr std::int32_t least_gap = 8;

    ELEVATION_API void add(Rect area);
    void clear() { count_ = 0; }

    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] const Rect* begin() const { return rects_.data(); }
    [[nodiscard]] const Rect* end() const { return rects_.data() + count_; }

    /// Whether one of them shares a tile with `area`, such as a chunk of the mesh.
    [[nodiscard]] ELEVATION_API bool meets(Rect area) const;

    /// One rectangle around them all.
    [[nodiscard]] ELEVATION_API Rect bounds() const;

private:
    std::array<Rect, capacity> rects_{};
    std::size_t count_ = 0;
};

/// What edits, undos and rollbacks have made stale of the things that a `LiveMap` does not hold. All lie on the map.
/// Peers may differ in these, since a rollback changes tiles twice: they are for caches, not for the simulation.
struct LiveChanges {
    DirtyRects tiles{};  ///< Where the tiers or the surface may differ: the `dirty` for any other `update` call.
    DirtyRects meshes{}; ///< Mesh each chunk that meets these again, and drape decals again. Blockers add none.
    DirtyRects routes{}; ///< Where some mover's steps, costs or links may differ. Not for a `PathSearch` in lockstep.
    DirtyRects spread{}; ///< Where `Spread::grid` may differ.
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/live/changes.ipp>
#endif
