#pragma once

// The body of a saved fog. docs/rts.md gives the layout.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/fog/fog_state.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace fog_saving {

inline constexpr std::string_view signature = "ELEVFOG_";
inline constexpr std::uint64_t slot_bytes = 18;

inline void write(StateWriter& out, const FogState& fog) {
    const FogOptions& options = fog.options;
    out.put(options.teams, static_cast<std::uint8_t>(options.mode), options.sight.bias_down_256ths,
            options.sight.bias_up_256ths, options.sight.max_gain_256ths, options.sight.max_loss_256ths,
            options.heights.eye_256ths, options.heights.target_256ths,
            static_cast<std::uint32_t>(fog.viewers.all().size()));
    for (const Slots<FogViewer, ViewerId>::Slot& slot : fog.viewers.all()) {
        const Viewer& viewer = slot.value.viewer;
        out.put(slot.generation, viewer.tile.x, viewer.tile.y, viewer.radius_256ths,
                static_cast<std::uint8_t>(viewer.flying), slot.value.team);
    }
    for (std::int32_t team = 0; team < options.teams; ++team) {
        out.put(fog.shared_with[static_cast<std::size_t>(team)]);
        const Grid<const std::int16_t> cells = fog.cells_of(team);
        for (std::int32_t y = 0; y < fog.size.height; ++y) {
            for (std::int32_t x = 0; x < fog.size.width; x += 8) {
                unsigned explored = 0;
                for (std::int32_t bit = 0; bit < 8; ++bit) {
                    explored |= cells.value_or({x + bit, y}, 0) != 0 ? 1U << bit : 0U;
                }
                out.put(static_cast<std::uint8_t>(explored));
            }
        }
    }
}

/// Also checks that the rest has the length that these imply, before anything is allocated for it.
inline Status read_options(StateReader& in, Size size, FogOptions& options, std::uint32_t& slots) {
    std::uint8_t mode = 0;
    in.get(options.teams, mode, options.sight.bias_down_256ths, options.sight.bias_up_256ths,
           options.sight.max_gain_256ths, options.sight.max_loss_256ths, options.heights.eye_256ths,
           options.heights.target_256ths, slots);
    options.mode = static_cast<SightMode>(mode);
    ELEVATION_TRY(require_in_range("teams", options.teams, 1, max_teams));
    ELEVATION_TRY(require_in_range("the number of viewers", slots, 0, max_viewers));
    const std::uint64_t team_bytes = 4 + Size{divide_up(size.width, 8), size.height}.area();
    return in.require_remaining(slots * slot_bytes + static_cast<std::uint64_t>(options.teams) * team_bytes);
}

/// Into a new fog. The viewers are not counted yet.
inline Status read_body(StateReader& in, std::uint32_t slots, FogState& fog) {
    ELEVATION_TRY(fog.viewers.reserve(slots));
    for (std::uint32_t i = 0; i < slots; ++i) {
        Slots<FogViewer, ViewerId>::Slot slot;
        Viewer& viewer = slot.value.viewer;
        std::uint8_t flying = 0;
        in.get(slot.generation, viewer.tile.x, viewer.tile.y, viewer.radius_256ths, flying, slot.value.team);
        viewer.flying = flying != 0;
        ELEVATION_TRY(require_in_range("radius_256ths", viewer.radius_256ths, 0, max_sight));
        ELEVATION_TRY(require_in_range("flying", flying, 0, 1));
        ELEVATION_TRY(require_in_range("team", slot.value.team, 0, fog.options.teams - 1));
        ELEVATION_TRY(fog.viewers.append(slot));
    }
    for (std::int32_t team = 0; team < fog.options.teams; ++team) {
        std::uint32_t& shared = fog.shared_with[static_cast<std::size_t>(team)];
        in.get(shared);
        if (std::uint64_t{shared} >> fog.options.teams != 0) {
            return Error{ErrorCode::corrupt, "team ", team, " has the sight of a team that does not exist"};
        }
        const Grid<std::int16_t> cells = fog.cells_of(team);
        for (std::int32_t y = 0; y < fog.size.height; ++y) {
            std::uint8_t explored = 0;
            for (std::int32_t x = 0; x < fog.size.width; ++x) {
                if (x % 8 == 0) {
                    in.get(explored);
                }
                cells[{x, y}] = static_cast<std::int16_t>((explored >> (x % 8)) & 1);
            }
        }
    }
    return {};
}

} // namespace fog_saving
} // namespace elevation::detail::inline ELEVATION_ISA
