#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/core/surface.hpp>

namespace elevation {

/// The two heights of a map. Any layer may be absent, and then costs no memory.
struct Elevation {
    Size size{};                 ///< In tiles.
    Layer<std::uint8_t> level{}; ///< Absent: a flat map.
    Layer<std::uint8_t> ramp{};  ///< Non-zero on ramps. Absent: every step in level is a cliff.
    CornerLayer<float> smooth{}; ///< Drawn and picked, and never read by the simulation. Absent: slabs.

    /// Views last until a layer is replaced or destroyed.
    [[nodiscard]] Tiers tiers() const { return {.size = size, .level = level, .ramp = ramp}; }
    [[nodiscard]] Surface surface() const { return {.tiers = tiers(), .smooth = smooth}; }
};

/// A place for a base.
struct Site {
    Tile tile{};
    std::int32_t player = 0; ///< Whose it is, from 0.

    friend constexpr bool operator==(Site, Site) = default;
};

/// All that it takes to make a seeded `smooth` again, bit for bit.
struct SmoothRecipe {
    std::uint64_t seed = 0;
    std::int32_t amplitude_256ths = 256; ///< The bound on either side of zero, in 1/256 tile.
    std::int32_t feature_size = 24;      ///< The width of a hill, in tiles.
    std::uint32_t version = 1;           ///< Of the generator.

    friend constexpr bool operator==(const SmoothRecipe&, const SmoothRecipe&) = default;
};

namespace detail {

/// A map's fields as they were without its altitude. Subtracting floats does not undo adding them.
struct Relief {
    CornerLayer<float> smooth{};
    Layer<float> centres{};
    std::optional<SmoothRecipe> recipe{};
};

} // namespace detail

/// What `apply_altitude` has added to a map, in the unit of `smooth`.
struct AppliedAltitude {
    CornerLayer<float> offsets{}; ///< Already part of `smooth` and `centres`. Absent: no altitude.
    detail::Relief internal{};    ///< The library's own: what `remove_altitude` goes back to.
};

/// Where a map lies, in the coordinates of the file that it came from: metres, feet or degrees, as `system` says.
/// Corner (x, y) is at (`west` + x × `step_x`, `south` + y × `step_y`). A corner is the middle of a raster's pixel.
struct Georeference {
    double west = 0;
    double south = 0;
    double step_x = 0; ///< Above 0, or 0 if the map has no place.
    double step_y = 0;
    Buffer<char> system{}; ///< The coordinate system as well-known text, with no final zero. Empty if unknown.

    [[nodiscard]] bool empty() const { return step_x == 0; }
};

/// A choice of a map's layers.
struct MapLayers {
    bool level = false;
    bool ramp = false;
    bool smooth = false;
    bool blocked = false;
    bool holes = false;
    bool sight_blockers = false;
    bool unbuildable = false;
};

/// An `Elevation` with whatever else came with it: what generators and importers return, and `.elev` files store.
/// Seen through a `const Elevation&`, its views drop the layers below and both scales. So a function of your own
/// should take the `Map`, or its `tiers()` or `surface()`.
struct Map : Elevation {
    Layer<std::uint8_t> blocked{}; ///< `blocked_by` bits.
    Layer<float> centres{};        ///< `smooth` at the middle of each tile.
    Layer<std::uint8_t> holes{};   ///< Non-zero where a tile has no ground.
    Buffer<Site> starts{};         ///< One a player, in the players' order.
    Buffer<Site> expansions{};
    float tier_height = 1;  ///< Tiles per level.
    float smooth_scale = 1; ///< Tiles per unit of `smooth`.
    double cell_size = 0;   ///< The width of a tile in metres, or 0 if the map has no real scale.

    /// Where `smooth` came from. Saving stores it in place of the floats only while it still gives exactly those,
    /// so an edit drops the recipe and is never lost.
    std::optional<SmoothRecipe> smooth_recipe{};

    /// Saved and loaded beside `smooth`, which holds the sum, so loading never adds altitude again.
    AppliedAltitude altitude{};

    /// Chunks of the map's `.elev` file that this version does not know. Saving writes them back.
    Buffer<std::byte> unknown_chunks{};

    Georeference georeference{}; ///< Empty unless the map came from a file that says where it lies.

    /// A tile's true length from west to east over that from south to north: below 1 in a grid of degrees.
    /// `cell_size` is the side of the square of the same area.
    double cell_aspect = 1;

    std::optional<float> sea_level{}; ///< The height of the sea, in tiles. Absent: the map has none.

    Layer<std::uint8_t> sight_blockers{};      ///< Non-zero where something hides the tiles behind it.
    Layer<std::uint8_t> unbuildable{};         ///< Non-zero where nothing may be built.
    Layer<std::uint16_t> water_depth_256ths{}; ///< Of the standing water that came with the map, in 1/256 tile.

    [[nodiscard]] Tiers tiers() const {
        return {size, level, ramp, blocked, blocked_by::anything, sight_blockers, unbuildable};
    }
    [[nodiscard]] Surface surface() const { return {tiers(), smooth, centres, holes, tier_height, smooth_scale}; }

    /// Makes those of `layers` that are absent, as zeros, which changes no answer about the map. No edit allocates, so
    /// call this once for the layers that edits will write, and take views afterwards.
    [[nodiscard]] ELEVATION_API Status add_layers(const MapLayers& layers, Allocator allocator = {});

    /// A deep copy. Maps only move otherwise, since a copy can fail.
    [[nodiscard]] ELEVATION_API Result<Map> clone(Allocator allocator = {}) const;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/base/map.ipp>
#endif
