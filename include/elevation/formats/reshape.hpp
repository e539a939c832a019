#pragma once

// A new map from part of another, or with other tiles. Both keep the map's place on Earth.
//
// A chunk, such as a network of roads or one of your own, describes the old tiles in a way that these calls do not
// know. So the new map has none, and `warnings` names each.

#include <elevation/core/geometry.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/core/map.hpp>

namespace elevation {

struct CropOptions {
    /// If not null, it gains an entry for each thing that the new map lacks. A call that fails adds none.
    Buffer<Error>* warnings = nullptr;
};

/// The tiles of `area`, clipped to the map, as a map whose tile (0, 0) is the first of them. Every layer keeps its
/// bits. Sites and the georeference move with the tiles, and sites outside are left out. It fails if no tile is in
/// `area`.
[[nodiscard]] ELEVATION_API Result<Map> crop_map(const Map& map, Rect area, const CropOptions& options = {},
                                                 Allocator allocator = {});

/// A rectangle of ground, in tiles, whose edges need not be those of tiles.
struct MapExtent {
    Point2 south_west{};
    Point2 north_east{};
};

struct ResampleOptions {
    /// The ground that the new map covers. Absent: all of the old one. Beyond that, the new map has no ground.
    std::optional<MapExtent> extent{};
    Limits limits{};
    Buffer<Error>* warnings = nullptr; ///< As in `CropOptions`.
};

/// The same ground in `size` tiles, which have `size.corners()` samples. The scales change with the tiles, so slopes
/// and heights in metres stay as they were.
///
/// Heights are filtered as `resample` does, and there are no `centres`. Water takes the mean depth. In the other layers
/// a tile takes the commonest value of those that it covers, so cliffs stay sheer and no level is made up. A tile is a
/// ramp if one lies in or near it, so that shrinking loses none. Even so, ways may open and close.
[[nodiscard]] ELEVATION_API Result<Map> resample_map(const Map& map, Size size, const ResampleOptions& options = {},
                                                     Allocator allocator = {});

namespace detail {

/// Makes `blocked_by::hole` mark exactly the tiles with no ground. `blocked` stays absent if all have some.
[[nodiscard]] ELEVATION_API Status block_missing_ground(Map& map, Allocator allocator);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/reshape/reshape.ipp>
#endif
