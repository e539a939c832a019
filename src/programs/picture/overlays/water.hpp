#pragma once

#include <elevation/core/samples.hpp>

#include "picture/map_picture.hpp"

namespace elevation::picture {

/// Water for `MapPicture::draw`. The ground and the depths must outlive it, and it the picture.
class WaterOverlay {
public:
    /// Depths are in metres, of which `cell_size` make a tile. A missing one is dry.
    WaterOverlay(const Surface& ground, Samples<const float> depths, double cell_size);

    /// The ground, raised to the water's surface so that lakes lie flat. Depths at tile centres leave it as it is.
    [[nodiscard]] Surface surface() const;

    /// Darker with depth.
    [[nodiscard]] Colour colour_at(Tile tile) const;

    [[nodiscard]] static std::vector<LegendEntry> legend();

private:
    Surface ground_;
    Samples<const float> depths_;
    CornerLayer<float> raised_;
};

} // namespace elevation::picture
