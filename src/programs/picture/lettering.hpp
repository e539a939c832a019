#pragma once

#include "picture/canvas.hpp"

namespace elevation::picture {

/// A line of text as pen strokes, so that labels need no font file.
struct Lettering {
    std::vector<std::vector<Spot>> strokes;
    double width = 0;
};

/// `size` is the height of a capital. Of UTF-8, all but printable ASCII and the degree sign become question marks.
[[nodiscard]] Lettering lettering(std::string_view words, Spot baseline_start, double size);

} // namespace elevation::picture
