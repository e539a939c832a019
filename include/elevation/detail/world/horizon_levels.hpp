#pragma once

// What a horizon holds. Each level has a square of textures that wraps round as the eye moves, so a coarse page has one
// place to be and nothing is ever searched for or evicted.

#include <elevation/detail/world/coarse_page.hpp>

namespace elevation::detail {

inline constexpr std::int32_t horizon_texels = page_side + 3;
inline constexpr std::size_t horizon_texture_area = std::size_t{horizon_texels} * horizon_texels;

struct HorizonLevels {
    struct Texture {
        CoarseKey key{};
        bool is_ready = false;
        Rect unreported{}; ///< Texels.
    };

    /// Of the heights of one patch.
    struct Bounds {
        float low;
        float high; ///< Below `low` where every height is missing.
    };

    /// One level. Distances are from the eye, in tiles.
    struct Band {
        std::int32_t side = 0;   ///< Of its square, in textures.
        std::uint32_t first = 0; ///< In `textures`.
        double range = 0;        ///< Within which its textures are wanted: a little before they are needed.
        double full_reach = 0;   ///< `reach` when nothing is pending.
        double morph_width = 0;
        float morph_start = 0;
        float reach = 0; ///< A patch of the next level gives way to four of this if it is nearer.
    };

    double distance = 0;
    std::int32_t patch_quads = 0;
    std::int32_t top = 0; ///< The coarsest level.
    Point2 eye{};
    std::array<Band, coarse_levels + 1> bands{};
    Buffer<Texture> textures;
    Buffer<float> heights;
    Buffer<Bounds> bounds;

    [[nodiscard]] const Band& band(std::int32_t level) const { return bands[static_cast<std::size_t>(level)]; }

    [[nodiscard]] std::uint32_t index_of(CoarseKey key) const {
        const std::int32_t side = band(key.level).side;
        const auto wrapped = [side](std::int32_t at) { return (at % side + side) % side; };
        return band(key.level).first + static_cast<std::uint32_t>(wrapped(key.place.y) * side + wrapped(key.place.x));
    }

    [[nodiscard]] bool has(CoarseKey key) const {
        const Texture& texture = textures[index_of(key)];
        return texture.is_ready && texture.key == key;
    }

    [[nodiscard]] CornerGrid<const float> heights_of(std::uint32_t texture) const {
        return {heights.data() + texture * horizon_texture_area, {horizon_texels, horizon_texels}};
    }

    /// In `bounds`, for a patch by its column and row in the texture.
    [[nodiscard]] std::size_t bounds_index(std::uint32_t texture, Tile patch) const {
        const auto across = static_cast<std::size_t>(page_side / patch_quads);
        return (texture * across + static_cast<std::size_t>(patch.y)) * across + static_cast<std::size_t>(patch.x);
    }

    /// The longest line across a patch as seen from above, with a margin for rounding.
    [[nodiscard]] double diagonal(std::int32_t level) const { return 1.416 * (patch_quads << level); }
};

/// What `Horizon::stream` keeps from one call to the next.
struct HorizonWork {
    Buffer<float> room; ///< A texture's worth each: the one being made, an edit, and what the source gave.
    CoarseGatherer gatherer;
    std::optional<CoarseKey> making{};
    std::uint64_t changes_seen = 0; ///< Of the world's.
};

} // namespace elevation::detail
