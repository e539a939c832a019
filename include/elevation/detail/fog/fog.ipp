#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/fog/fog_counting.hpp>
#include <elevation/detail/fog/fog_snapshot.hpp>
#include <elevation/tiers/fog.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

inline Status require_team(const char* name, std::int32_t team, std::int32_t teams) {
    if (team < 0 || team >= teams) {
        return Error{ErrorCode::invalid_argument, name, " is ", team, ", and the fog has ", teams, " teams, from 0"};
    }
    return {};
}

inline Error stale_viewer(ViewerId id) {
    return Error{ErrorCode::not_found, "viewer ", static_cast<std::uint64_t>(id),
                 " was removed, or was never in this fog"};
}

/// Calls `visit(cells)` for a team, and for each team whose sight it has.
template <class Visit>
void for_each_known_grid(const FogState& fog, std::int32_t team, Visit visit) {
    for (std::uint32_t teams = fog.shared_with[static_cast<std::size_t>(team)] | 1U << team; teams != 0;
         teams &= teams - 1) {
        visit(fog.cells_of(std::countr_zero(teams)));
    }
}

namespace fog_saving {

// The body of a saved fog. docs/rts.md gives the layout.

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
inline Status read_options(StateReader& in, Size size, FogOptions& options, std::uint32_t& slot_count) {
    std::uint8_t mode = 0;
    in.get(options.teams, mode, options.sight.bias_down_256ths, options.sight.bias_up_256ths,
           options.sight.max_gain_256ths, options.sight.max_loss_256ths, options.heights.eye_256ths,
           options.heights.target_256ths, slot_count);
    options.mode = static_cast<SightMode>(mode);
    ELEVATION_TRY(require_in_range("teams", options.teams, 1, max_teams));
    ELEVATION_TRY(require_in_range("the number of viewers", slot_count, 0, max_viewers));
    const std::uint64_t team_bytes = 4 + Size{divide_up(size.width, 8), size.height}.area();
    return in.require_remaining(slot_count * slot_bytes + static_cast<std::uint64_t>(options.teams) * team_bytes);
}

/// Into a new fog. The viewers are not counted yet.
inline Status read_body(StateReader& in, std::uint32_t slot_count, FogState& fog) {
    ELEVATION_TRY(fog.viewers.reserve(slot_count));
    for (std::uint32_t i = 0; i < slot_count; ++i) {
        Slots<FogViewer, ViewerId>::Slot slot;
        Viewer& viewer = slot.value.viewer;
        std::uint8_t flying = 0;
        in.get(slot.generation, viewer.tile.x, viewer.tile.y, viewer.radius_256ths, flying, slot.value.team);
        viewer.flying = flying != 0;
        slot.value.slot = static_cast<std::uint16_t>(i);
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
    return fog.casts_shadows() ? fog_shadows::make_room(fog) : Status{};
}

} // namespace fog_saving
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<Fog> Fog::create(const Tiers& tiers, const FogOptions& options, Allocator allocator) {
    namespace counting = detail::fog_counting;
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(validate(options.sight));
    ELEVATION_TRY(detail::require_in_range("teams", options.teams, 1, max_teams));
    ELEVATION_TRY(detail::require_in_range("mode", static_cast<std::int64_t>(options.mode), 0, 2));

    Fog fog;
    detail::FogState& state = fog.state_;
    state.size = tiers.size;
    state.options = options;
    state.sight = options.sight;
    if (options.mode == SightMode::never_upward) {
        state.sight.bias_up_256ths = max_sight;
        state.sight.max_loss_256ths = max_sight;
    }
    // Room for the widest vector. An odd number of cache lines spreads a viewer's rows over the whole cache.
    state.stride = detail::round_up(tiers.size.width + 32, 64) + 32;
    const std::size_t padded = static_cast<std::size_t>(state.stride) * static_cast<std::size_t>(tiers.size.height);
    const std::uint64_t cells = std::uint64_t{padded} * static_cast<std::uint64_t>(options.teams);
    state.levels = Buffer<std::uint8_t>{allocator};
    state.blockers = Buffer<std::uint8_t>{allocator};
    state.tables = Buffer<detail::ShadowTables>{allocator};
    state.shadows = Buffer<detail::Shadows>{allocator};
    state.lowest = Buffer<std::uint8_t>{allocator};
    state.cells = Buffer<std::int16_t>{allocator};
    state.stencils = Buffer<std::int8_t>{allocator};
    state.viewers = detail::Slots<detail::FogViewer, ViewerId>{allocator};
    ELEVATION_TRY(state.cells.resize(static_cast<std::size_t>(detail::smaller<std::uint64_t>(cells, SIZE_MAX))));
    ELEVATION_TRY(state.levels.resize(padded));
    ELEVATION_TRY(state.stencils.resize(detail::fog_stencil_count * counting::stencil_bytes, counting::never_seen));
    ELEVATION_TRY(assign(state.seen, Layer<std::uint8_t>::create(tiers.size, 0, allocator)));
    ELEVATION_TRY(state.lowest.resize(detail::low_ground::bytes_for(tiers.size, counting::ground_shift)));
    if (!tiers.sight_blockers.empty()) {
        ELEVATION_TRY(detail::fog_shadows::allow_blockers(state));
    } else if (state.casts_shadows()) {
        ELEVATION_TRY(detail::fog_shadows::make_room(state));
    }
    state.ground.level = state.level_grid();
    detail::low_ground::lay_out(state.ground, Rect::of(tiers.size), counting::ground_shift, state.lowest.data());
    counting::copy_terrain(state, tiers, Rect::of(tiers.size));
    return fog;
}

ELEVATION_API Status Fog::reserve(std::size_t viewers) {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    if (viewers > max_viewers) {
        return Error{ErrorCode::too_large, viewers, " viewers are over the limit of ", max_viewers};
    }
    ELEVATION_TRY(state_.viewers.reserve(viewers));
    state_.reserved = detail::larger(state_.reserved, viewers);
    return state_.casts_shadows() ? detail::fog_shadows::make_room(state_) : Status{};
}

ELEVATION_API std::size_t Fog::scratch_bytes() { return detail::fog_counting::scratch_bytes; }

ELEVATION_API Result<ViewerId> Fog::add(std::int32_t team, const Viewer& viewer, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    ELEVATION_TRY(detail::require_team("team", team, teams()));
    ELEVATION_TRY(detail::require_in_range("radius_256ths", viewer.radius_256ths, 0, max_sight));
    ELEVATION_TRY(detail::fog_counting::prepare(workspace));
    Result<ViewerId> id = state_.viewers.add({viewer, static_cast<std::uint8_t>(team)}, max_viewers, "viewers");
    ELEVATION_TRY(id);
    detail::FogViewer& owner = *state_.viewers.find(*id);
    owner.slot = static_cast<std::uint16_t>(*id);
    if (state_.casts_shadows()) {
        // A refusal only means that its shadows are not kept.
        static_cast<void>(detail::fog_shadows::make_room(state_));
    }
    ELEVATION_TRY(detail::fog_counting::count(state_, owner, 1, workspace));
    return id;
}

ELEVATION_API Status Fog::move(ViewerId id, Tile to, Workspace& workspace) {
    detail::FogViewer* const owner = state_.viewers.find(id);
    if (owner == nullptr) {
        ELEVATION_TRY(detail::require_made("Fog", size()));
        return detail::stale_viewer(id);
    }
    if (owner->viewer.tile == to || detail::fog_counting::step(state_, *owner, to, workspace.backend())) {
        return {};
    }
    return change(id, {to, owner->viewer.radius_256ths, owner->viewer.flying}, workspace);
}

ELEVATION_API Status Fog::change(ViewerId id, const Viewer& viewer, Workspace& workspace) {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    detail::FogViewer* const owner = state_.viewers.find(id);
    if (owner == nullptr) {
        return detail::stale_viewer(id);
    }
    ELEVATION_TRY(detail::require_in_range("radius_256ths", viewer.radius_256ths, 0, max_sight));
    ELEVATION_TRY(detail::fog_counting::prepare(workspace));
    ELEVATION_TRY(detail::fog_counting::count(state_, *owner, -1, workspace));
    owner->viewer = viewer;
    return detail::fog_counting::count(state_, *owner, 1, workspace);
}

ELEVATION_API Status Fog::remove(ViewerId id, Workspace& workspace) {
    ELEVATION_TRY(change(id, {.tile = {-1, -1}}, workspace));
    state_.viewers.remove(id);
    return {};
}

ELEVATION_API std::optional<Viewer> Fog::viewer(ViewerId id) const {
    const detail::FogViewer* const owner = state_.viewers.find(id);
    return owner != nullptr ? std::optional<Viewer>{owner->viewer} : std::nullopt;
}

ELEVATION_API Status Fog::update(const Tiers& tiers, Rect dirty, Workspace& workspace) {
    namespace counting = detail::fog_counting;
    ELEVATION_TRY(detail::require_made("Fog", size()));
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_shape("tiers", tiers.size, tiers.size.width, size()));
    if (!tiers.sight_blockers.empty()) {
        ELEVATION_TRY(detail::fog_shadows::allow_blockers(state_));
    }
    dirty = counting::changed_terrain(state_, tiers, dirty.clipped(Rect::of(tiers.size)));
    if (dirty.empty()) {
        return {};
    }
    ELEVATION_TRY(counting::prepare(workspace));
    const std::uint8_t lowest = counting::lowest_at_stake(state_, tiers, dirty);
    ELEVATION_TRY(counting::count_near(state_, dirty, lowest, -1, workspace));
    counting::copy_terrain(state_, tiers, dirty);
    return counting::count_near(state_, dirty, lowest, 1, workspace);
}

ELEVATION_API Status Fog::share_sight(std::int32_t from, std::int32_t to, bool shared) {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    ELEVATION_TRY(detail::require_team("from", from, teams()));
    ELEVATION_TRY(detail::require_team("to", to, teams()));
    std::uint32_t& others = state_.shared_with[static_cast<std::size_t>(to)];
    others = shared && from != to ? others | 1U << from : others & ~(1U << from);
    return {};
}

ELEVATION_API Status Fog::explore(std::int32_t team, Rect area) {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    ELEVATION_TRY(detail::require_team("team", team, teams()));
    const Grid<std::int16_t> cells = state_.cells_of(team).window(area);
    for (std::int32_t y = 0; y < cells.height(); ++y) {
        std::replace(cells.row(y), cells.row(y) + cells.width(), std::int16_t{0}, std::int16_t{1});
    }
    return {};
}

ELEVATION_API Visibility Fog::visibility(std::int32_t team, Tile tile) const {
    std::int16_t most = 0;
    if (team >= 0 && team < teams() && state_.size.contains(tile)) {
        detail::for_each_known_grid(state_, team,
                                    [&](Grid<const std::int16_t> cells) { most = detail::larger(most, cells[tile]); });
    }
    return static_cast<Visibility>(detail::smaller<std::int16_t>(most, 2));
}

ELEVATION_API Status Fog::write(std::int32_t team, Grid<std::uint8_t> out, Workspace& /*workspace*/, FogShades shades,
                                Rect area) const {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    ELEVATION_TRY(detail::require_team("team", team, teams()));
    ELEVATION_TRY(detail::require_grid("out", out, size()));
    area = area.clipped(Rect::of(size()));
    const std::int32_t width = area.x1 - area.x0;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        std::uint8_t* const row = out.row(y) + area.x0;
        std::fill_n(row, width, std::uint8_t{0});
        detail::for_each_known_grid(state_, team, [=](Grid<const std::int16_t> cells) {
            const std::int16_t* const counts = cells.row(y) + area.x0;
            for (std::int32_t x = 0; x < width; ++x) {
                row[x] = detail::larger(row[x], static_cast<std::uint8_t>(detail::smaller<std::int16_t>(counts[x], 2)));
            }
        });
        for (std::int32_t x = 0; x < width; ++x) {
            row[x] = row[x] == 0 ? shades.hidden : (row[x] == 1 ? shades.explored : shades.visible);
        }
    }
    return {};
}

ELEVATION_API Result<Buffer<std::byte>> Fog::save(Allocator allocator) const {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    detail::StateWriter out{detail::fog_saving::signature, size(), allocator};
    detail::fog_saving::write(out, state_);
    return out.finish();
}

ELEVATION_API Result<Fog> Fog::restore(std::span<const std::byte> saved, const Tiers& tiers, Workspace& workspace,
                                       Allocator allocator) {
    ELEVATION_TRY(validate(tiers));
    Result<detail::StateReader> in = detail::StateReader::open(saved, detail::fog_saving::signature, "fog", tiers.size);
    ELEVATION_TRY(in);
    Fog fog;
    const auto read = [&]() -> Status {
        FogOptions options;
        std::uint32_t slot_count = 0;
        ELEVATION_TRY(detail::fog_saving::read_options(*in, tiers.size, options, slot_count));
        ELEVATION_TRY(assign(fog, create(tiers, options, allocator)));
        return detail::fog_saving::read_body(*in, slot_count, fog.state_);
    };
    if (const Status status = read(); !status) {
        return detail::as_damage(status.error(), "fog");
    }
    ELEVATION_TRY(detail::fog_counting::count_near(fog.state_, everywhere, 0, 1, workspace));
    return fog;
}

ELEVATION_API std::size_t Fog::snapshot_bytes() const {
    return size().empty() ? 0 : detail::fog_snapshot::bytes_of(state_);
}

ELEVATION_API Status Fog::snapshot(std::span<std::byte> out) const {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    return detail::fog_snapshot::write(state_, out);
}

ELEVATION_API Status Fog::restore(std::span<const std::byte> snapshot) {
    ELEVATION_TRY(detail::require_made("Fog", size()));
    return detail::fog_snapshot::read(snapshot, state_);
}

} // namespace elevation
