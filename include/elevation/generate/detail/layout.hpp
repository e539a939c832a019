#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/generate/symmetry.hpp>

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

[[nodiscard]] inline std::int64_t squared(std::int64_t value) { return value * value; }

[[nodiscard]] inline std::int64_t distance_squared(Tile a, Tile b) { return squared(a.x - b.x) + squared(a.y - b.y); }

/// Rounded down. `value` is from 0 to 2³² − 1.
[[nodiscard]] inline std::int32_t whole_root(std::int64_t value) {
    std::int32_t root = 0;
    for (std::int32_t bit = 1 << 15; bit != 0; bit >>= 1) {
        root |= squared(root | bit) <= value ? bit : 0;
    }
    return root;
}

/// The tile about `distance` from `from`, in one of 16 directions that turn left from east.
[[nodiscard]] inline Tile towards(Tile from, std::int32_t bearing, std::int32_t distance) {
    constexpr std::int32_t cosines[16]{256, 236, 181, 98, 0, -98, -181, -236, -256, -236, -181, -98, 0, 98, 181, 236};
    return {from.x + cosines[bearing & 15] * distance / 256, from.y + cosines[(bearing + 12) & 15] * distance / 256};
}

/// A round piece of level ground that the map is built around.
struct Feature {
    enum class Kind : std::uint8_t { start_hill, expansion, high_ground };

    Kind kind = Kind::start_hill;
    Tile centre{};
    std::int32_t radius = 0;  ///< Of a start's hill, an expansion's pad, or the top of high ground.
    std::int32_t bearing = 0; ///< Of a hill's shoulder.
    std::int32_t start = 0;   ///< The index of the start hill that it belongs to.
    std::int32_t base = 0;    ///< The level that it stands on.

    static constexpr std::int32_t terrace_width = 4;
    static constexpr std::int32_t apron = 3; ///< Level ground all round, which keeps its cliffs apart from others.

    /// How far noise may move a rim either way.
    [[nodiscard]] std::int32_t wobble() const { return kind == Kind::start_hill ? radius / 4 : (radius - 1) / 2; }

    /// A hill is a disc, and a second one this far off centre.
    [[nodiscard]] std::int32_t shoulder_offset() const { return kind == Kind::start_hill ? radius / 5 * 3 : radius; }

    [[nodiscard]] std::int32_t shoulder_radius() const {
        return kind == Kind::start_hill ? radius - radius / 4 : radius / 2 + terrace_width;
    }

    /// No tile of it lies farther from the centre.
    [[nodiscard]] std::int32_t reach() const {
        return kind == Kind::expansion ? radius : shoulder_offset() + shoulder_radius() + wobble();
    }
};

/// One feature for each orbit. Start hills come first, and each expansion is followed by its high ground.
struct Layout {
    Size size;
    Symmetry symmetry;
    Buffer<Feature> features;
};

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
