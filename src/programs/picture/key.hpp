#pragma once

#include "picture/canvas.hpp"

#include <optional>

namespace elevation::picture {

struct LegendEntry {
    Colour colour{};
    std::string label{};
};

struct Legend {
    std::string title{};
    std::vector<LegendEntry> entries{};
};

/// The colours of the ground, from the lowest to the highest.
struct HeightKey {
    std::string unit{};
    double low = 0;
    double high = 0;
    std::vector<Colour> colours{}; ///< Evenly spaced. None where a layer hides them.
};

/// A scale bar's measure: metres where the cell size is known, and else tiles.
struct PixelSize {
    double across = 0;
    double up = 0;
    bool in_metres = false;
};

/// All that stands beside or below a map.
struct Key {
    Spot north{0, -1};                ///< A unit vector in the picture.
    std::optional<PixelSize> pixel{}; ///< None in perspective, where no one scale holds.
    HeightKey heights{};
    std::vector<Legend> legends{};
    std::vector<std::string> notes{};
};

/// In pixels at a zoom of 1, whatever the key holds.
inline constexpr std::int32_t key_width = 192;

enum class KeySide : std::uint8_t { right, below };

/// `map` with its key, widened to `least_width` if it is narrower. `zoom` multiplies the size of lettering.
[[nodiscard]] Canvas with_key(const Canvas& map, const Key& key, KeySide side, std::int32_t least_width, double zoom);

} // namespace elevation::picture
