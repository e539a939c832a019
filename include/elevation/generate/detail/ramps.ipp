#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/generate/ramps.hpp>

namespace elevation {

ELEVATION_API Result<RampReport> generate_ramps(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& /*workspace*/,
                                                const RampOptions& options) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_grid("out", out, tiers.size));
    RampReport report;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            bool edge = false;
            for (const Tile other : {Tile{x - 1, y}, Tile{x + 1, y}, Tile{x, y - 1}, Tile{x, y + 1}}) {
                edge = edge || (tiers.is_open(other) && tiers.level_at(other) != tiers.level_at({x, y}));
            }
            const std::int32_t band = detail::magnitude(2 * x + 1 - tiers.size.width) / 8 +
                                      detail::magnitude(2 * y + 1 - tiers.size.height) / 8;
            out[{x, y}] = edge && band % 5 * 20 < options.share ? 1 : 0;
            report.edge_tiles += edge ? 1 : 0;
            report.ramp_tiles += out[{x, y}];
        }
    }
    return report;
}

} // namespace elevation
