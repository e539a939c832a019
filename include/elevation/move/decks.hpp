#pragma once

// Decks as they are drawn and picked. A deck is a small map of its own, laid over or under part of the real one.
// The simulation reads only its `Tiers`, through a `Floor`.

#include <elevation/core/frame.hpp>
#include <elevation/core/map.hpp>
#include <elevation/move/mover.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>

namespace elevation {

/// The ground, or one deck, as it is drawn. It owns nothing.
struct FloorSurface {
    Surface surface{};
    const PickIndex* index = nullptr; ///< Of `surface`. Without one, picks pass through this floor.
    Tile origin{};                    ///< Where the surface's tile (0, 0) lies on the map.

    /// The floor's height at a point of the map. Beyond its edges that is `Footing::off_map`.
    [[nodiscard]] ELEVATION_PER_ISA Height height_at(Point2 point) const {
        return elevation::height_at(surface, {point.x - origin.x, point.y - origin.y});
    }

    /// The frame to mesh `surface` in, so that it lies in its place in a map that is meshed in `map_frame`.
    [[nodiscard]] constexpr Frame frame_in(Frame map_frame = {}) const {
        map_frame.origin = map_frame.to_engine(Point3{static_cast<double>(origin.x), static_cast<double>(origin.y), 0});
        return map_frame;
    }
};

/// A deck that owns its layers. It is edited, and saved, as any map is.
struct Deck {
    Map map{};
    Tile origin{}; ///< Where its tile (0, 0) lies on the map.

    /// For a mover with these exits and weights, which are of the deck's size.
    [[nodiscard]] Floor as_floor(Grid<const std::uint8_t> exits, Grid<const std::uint8_t> weights = {}) const {
        return {map.tiers(), exits, weights, origin};
    }

    [[nodiscard]] FloorSurface as_surface(const PickIndex* index = nullptr) const {
        return {map.surface(), index, origin};
    }
};

struct BridgeOptions {
    std::int32_t width = 2; ///< In tiles. It widens to the north, or to the east, of the line between the banks.
    std::int32_t apron = 0; ///< How far it runs on over each bank, in tiles: the side of your largest unit, less 1.
};

/// A straight deck over the tiles between two banks, or through them, which makes a tunnel. The banks lie in one row or
/// one column, and each is on one level across the deck's width and along its apron. If their levels differ, the deck
/// has a ramp in its middle. Its heights meet the ground's at both ends, and `bake_landings` joins it to them.
[[nodiscard]] ELEVATION_API Result<Deck> make_bridge(const Surface& ground, Tile bank, Tile other_bank,
                                                     const BridgeOptions& options = {}, Allocator allocator = {});

/// The answer for one ray among several floors. Its point and its tile are in the map's coordinates.
struct PickedFloor : Picked {
    std::int32_t deck = 0; ///< The floor that it met, by its position in the list.

    [[nodiscard]] Place place() const { return {hit.tile, deck}; }
};

/// The first floor that a ray meets. `floors` holds the ground and then the decks, in a mover's order; of two that are
/// flush, the later wins. A deck is a sheet: a ray may start under it or pass under it, and may meet it `from_behind`.
/// To pick in a tunnel, leave out the ground's index.
[[nodiscard]] ELEVATION_API PickedFloor pick_floors(std::span<const FloorSurface> floors, const Ray& ray,
                                                    const PickOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/decks/bridge.ipp>
#include <elevation/detail/decks/pick_floors.ipp>
#endif
