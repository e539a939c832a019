#pragma once

#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/detail/pick/pick_tables.hpp>

namespace elevation {

/// What `pick` knows of a surface in advance: how high each tile and block of tiles reaches, and how ramps tilt each
/// tile. It takes about 3.5 bytes a tile, and holds no pointer to the surface.
class PickIndex {
public:
    PickIndex() = default;

    [[nodiscard]] ELEVATION_API static Result<PickIndex> create(const Surface& surface, Workspace& workspace,
                                                                Allocator allocator = {});

    /// Catches up with an edit to the tiles of `dirty`, or to their corners, and then equals a new index. If
    /// `tier_height` or `smooth_scale` has changed, that is every tile. The size must be the same. Allocates nothing.
    [[nodiscard]] ELEVATION_API Status update(const Surface& surface, Rect dirty, Workspace& workspace);

    /// In tiles; zero for a default or moved-from index.
    [[nodiscard]] Size size() const { return tilts_.empty() ? Size{} : tables_.tilts.size(); }

    [[nodiscard]] std::size_t memory_bytes() const {
        return tilts_.capacity() * sizeof(std::uint16_t) + headroom_.capacity() + bounds_.capacity() * sizeof(float);
    }

private:
    friend const detail::PickTables& detail::tables_of(const PickIndex& index);

    Buffer<std::uint16_t> tilts_;
    Buffer<std::uint8_t> headroom_;
    Buffer<float> bounds_;
    detail::PickTables tables_{};
};

inline const detail::PickTables& detail::tables_of(const PickIndex& index) { return index.tables_; }

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/pick/pick_index.ipp>
#endif
