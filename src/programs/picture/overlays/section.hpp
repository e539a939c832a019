#pragma once

#include <elevation/underground/readings.hpp>

#include "picture/canvas.hpp"

namespace elevation::picture {

struct SectionStyle {
    Size size{900, 360}; ///< In pixels, with the axes and the key.
    std::string title{};
    double depth = 8; ///< Metres shown below the lowest ground, hole or conduit.
};

/// Draws a cross-section from left to right, with the water table, axes in metres, and a key to what it shows.
[[nodiscard]] Canvas section_picture(const CrossSection& section, const SectionStyle& style = {});

} // namespace elevation::picture
