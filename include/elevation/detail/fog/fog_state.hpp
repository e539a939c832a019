#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/detail/base/slots.hpp>
#include <elevation/detail/sight/low_ground.hpp>
#include <elevation/detail/sight/shadows.hpp>
#include <elevation/tiers/fog_options.hpp>

namespace elevation::detail {

struct FogViewer {
    Viewer viewer{};
    std::uint8_t team = 0;
    std::uint8_t stencil = 0; ///< Where its stencil was last found.
    std::uint8_t floor = 0;   ///< As `GroundInReach` gave it when the viewer was last counted.
    bool has_pits = false;
    std::uint16_t slot = 0;
    bool keeps_shadows = false; ///< Whether those that it was last counted with are in `FogState::shadows`.
};

inline constexpr std::size_t fog_stencil_count = 32;

/// One for each end of a move.
inline constexpr std::size_t fog_spare_shadows = 2;

/// A cell is 0 while its tile is hidden, and from then on 1 plus the number of viewers that see it.
/// Rows of `levels`, `blockers` and `cells` are padded by a vector, and what the padding holds means nothing.
struct FogState {
    Size size{};
    FogOptions options{};
    SightOptions sight{}; ///< With the mode folded in.
    std::ptrdiff_t stride = 0;
    Buffer<std::uint8_t> levels;
    Buffer<std::uint8_t> blockers; ///< 0 or 1. Empty until the map has sight blockers.
    Buffer<std::int16_t> cells;    ///< One team's grid after another.
    Buffer<std::uint8_t> lowest;   ///< What `ground` points into.
    LowGround ground{};
    std::uint8_t highest = 0; ///< No level is higher. Edits only raise it.
    std::array<std::uint32_t, max_teams>
        shared_with{}; ///< For each team, a bit for each other team whose sight it has.
    Slots<FogViewer, ViewerId> viewers;

    Buffer<std::int8_t> stencils; ///< The first sees nothing. The others are made on demand, and replaced in turn.
    std::array<std::uint32_t, fog_stencil_count> stencil_keys{};
    std::size_t newest_stencil = 0;
    Layer<std::uint8_t> seen; ///< Zeros between calls: where a viewer that no stencil serves is drawn.

    std::size_t reserved = 0;    ///< Viewers.
    Buffer<ShadowTables> tables; ///< Room for one, once the fog casts shadows. It is not filled.
    Buffer<Shadows> shadows;     ///< `fog_spare_shadows`, and then those of as many slots as there was memory for.

    [[nodiscard]] bool casts_shadows() const { return options.mode == SightMode::occluded || !blockers.empty(); }

    [[nodiscard]] Tiers tiers() const {
        return {.size = size,
                .level = level_grid(),
                .sight_blockers = blockers.empty() ? Grid<const std::uint8_t>{}
                                                   : Grid<const std::uint8_t>{blockers.data(), size, stride}};
    }

    [[nodiscard]] Grid<const std::uint8_t> level_grid() const { return {levels.data(), size, stride}; }

    [[nodiscard]] Grid<std::int16_t> cells_of(std::int32_t team) {
        return {cells.data() + team * stride * size.height, size, stride};
    }

    [[nodiscard]] Grid<const std::int16_t> cells_of(std::int32_t team) const {
        return {cells.data() + team * stride * size.height, size, stride};
    }
};

} // namespace elevation::detail
