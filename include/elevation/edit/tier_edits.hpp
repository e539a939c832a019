#pragma once

// Edits to what the simulation sees of a map, in integers. Each clips `area` to the map, and returns the bounds of the
// tiles that it changed, for the `update` of whatever is derived from the map. None allocates: `set_level` needs the
// map to have `level`, `carve_ramp` needs `ramp` and `place_blocker` needs `blocked`, which `Map::add_layers` makes.
// With a `history` an edit joins its open stroke, which is ended and undone with `EditableGround::of(map)`.

#include <elevation/core/map.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {

/// Puts the tiles on `level`, 0..255. Ramps keep their flags, and so work wherever they still join two levels.
/// `blocked_by::cliff_face` goes with its cliff, in `area` and from the tiles next to it. Where a cliff goes, so does
/// any face in `area` that touches none, such as a ridge thinner than a tile. A cliff that this makes gets no face.
[[nodiscard]] ELEVATION_API Result<Rect> set_level(Map& map, Rect area, std::int32_t level, History* history = nullptr);

/// Makes a ramp of each one-level cliff within `area`, which must hold the tiles on both of its sides. It clears
/// `blocked_by::cliff_face` from the ramp, and from the rest of `area` except beside a taller cliff within it.
///
/// It opens a route, or fails with `ErrorCode::impossible` and changes nothing: when no two neighbours are a level
/// apart, or no ramp would lead to ground at both ends. Ground is a tile that was open, or at the top two in a row that
/// touch no cliff or obstacle. The route is for a mover that the reasons in `stops` stop, so leave out `obstacle` to
/// carve under rocks.
[[nodiscard]] ELEVATION_API Result<Rect> carve_ramp(Map& map, Rect area, std::uint8_t stops = blocked_by::anything,
                                                    History* history = nullptr);

/// Turns the ramps within `area` back into cliffs.
[[nodiscard]] ELEVATION_API Result<Rect> destroy_ramp(Map& map, Rect area, History* history = nullptr);

/// Sets `blocked_by` bits, and leaves the others.
[[nodiscard]] ELEVATION_API Result<Rect> place_blocker(Map& map, Rect area, std::uint8_t reasons = blocked_by::obstacle,
                                                       History* history = nullptr);

/// Clears `blocked_by` bits. A tile stays blocked while it has another reason.
[[nodiscard]] ELEVATION_API Result<Rect>
remove_blocker(Map& map, Rect area, std::uint8_t reasons = blocked_by::obstacle, History* history = nullptr);

/// Plants trees, smoke or tall grass, which needs the map to have `sight_blockers`. They stop no walker: for a tree,
/// call `place_blocker` too. A tile that has one keeps its value.
[[nodiscard]] ELEVATION_API Result<Rect> place_sight_blocker(Map& map, Rect area, History* history = nullptr);

/// Takes them away, and leaves `blocked` as it is.
[[nodiscard]] ELEVATION_API Result<Rect> remove_sight_blocker(Map& map, Rect area, History* history = nullptr);

/// Fells trees: takes the sight blockers out of `area`, and clears `reasons` from just the tiles that had one.
[[nodiscard]] ELEVATION_API Result<Rect> fell(Map& map, Rect area, std::uint8_t reasons = blocked_by::obstacle,
                                              History* history = nullptr);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/tier_edits.ipp>
#endif
