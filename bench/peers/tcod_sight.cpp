#include "peers/tcod_sight.hpp"

#if ELEVATION_BENCH_TCOD

#include <elevation/tiers/sight.hpp>

#include <libtcod/fov.h>

#include <memory>

namespace elevation::bench {
namespace {

/// libtcod clears its whole map for each viewer, which on a large map would be all of its time. These avoid that.
class Shadowcaster {
public:
    Shadowcaster(const Tiers& tiers, std::span<const Viewer> viewers)
        : tiers_(tiers), viewers_(viewers), radius_(viewers[0].radius_256ths / sight_unit),
          window_(Size{2 * radius_ + 1, 2 * radius_ + 1}.area()) {
        for (std::int32_t y = 0; y < tiers.size.height; ++y) {
            for (std::int32_t x = 0; x < tiers.size.width; ++x) {
                cells_.push_back({tiers.sight_blockers[{x, y}] == 0, true, false});
            }
        }
    }

    /// Each viewer gets a map of just the tiles in its reach.
    void look_in_windows(TCOD_fov_algorithm_t algorithm) {
        const Grid<TCOD_MapCell> cells = cleared();
        for (const Viewer& viewer : viewers_) {
            const Rect box = Rect::at(viewer.tile).grown(radius_).clipped(Rect::of(tiers_.size));
            const Grid<TCOD_MapCell> window{window_.data(), box.size()};
            for (std::int32_t y = 0; y < window.height(); ++y) {
                std::copy_n(cells.row(box.y0 + y) + box.x0, window.width(), window.row(y));
            }
            TCOD_Map map{window.width(), window.height(), window.width() * window.height(), window_.data()};
            TCOD_map_compute_fov(&map, viewer.tile.x - box.x0, viewer.tile.y - box.y0, radius_, true, algorithm);
            for (std::int32_t y = 0; y < window.height(); ++y) {
                TCOD_MapCell* const row = cells.row(box.y0 + y) + box.x0;
                for (std::int32_t x = 0; x < window.width(); ++x) {
                    row[x].fov |= window[{x, y}].fov;
                }
            }
        }
    }

    /// Told that the map has no cells, libtcod clears none, so sight adds up with no copying. Only `FOV_SHADOW` bears
    /// it.
    void look_in_place() {
        TCOD_Map map{tiers_.size.width, tiers_.size.height, 0, cleared().row(0)};
        for (const Viewer& viewer : viewers_) {
            TCOD_map_compute_fov(&map, viewer.tile.x, viewer.tile.y, radius_, true, FOV_SHADOW);
        }
    }

    /// Each kind has its own rule for a tile that is partly hidden, so they agree with `sees` only on most tiles.
    [[nodiscard]] std::string fault() const {
        const Grid<const TCOD_MapCell> cells{cells_.data(), tiers_.size};
        std::vector<std::uint8_t> marks(cells_.size());
        const Grid<std::uint8_t> seen{marks.data(), tiers_.size};
        Workspace workspace;
        must(reveal(tiers_, viewers_, seen, workspace));
        std::size_t differing = 0;
        for (std::int32_t y = 0; y < cells.height(); ++y) {
            for (std::int32_t x = 0; x < cells.width(); ++x) {
                differing += cells[{x, y}].fov != (seen[{x, y}] != 0) ? 1U : 0U;
            }
        }
        return differing * 4 < cells_.size() ? "" : std::to_string(differing) + " tiles differ";
    }

private:
    Grid<TCOD_MapCell> cleared() {
        for (TCOD_MapCell& cell : cells_) {
            cell.fov = false;
        }
        return {cells_.data(), tiers_.size};
    }

    Tiers tiers_;
    std::span<const Viewer> viewers_;
    std::int32_t radius_;
    std::vector<TCOD_MapCell> window_;
    std::vector<TCOD_MapCell> cells_;
};

} // namespace

std::vector<Peer> tcod_shadowcasters(const Tiers& tiers, std::span<const Viewer> viewers) {
    const std::shared_ptr<Shadowcaster> caster = std::make_shared<Shadowcaster>(tiers, viewers);
    const auto peer = [&](const char* name, std::function<void()> run) {
        return Peer{.name = name, .run = std::move(run), .fault = [caster] { return caster->fault(); }};
    };
    return {peer("libtcod recursive, in place", [caster] { caster->look_in_place(); }),
            peer("libtcod recursive", [caster] { caster->look_in_windows(FOV_SHADOW); }),
            peer("libtcod restrictive", [caster] { caster->look_in_windows(FOV_RESTRICTIVE); }),
            peer("libtcod symmetric", [caster] { caster->look_in_windows(FOV_SYMMETRIC_SHADOWCAST); })};
}

} // namespace elevation::bench

#else

std::vector<elevation::bench::Peer> elevation::bench::tcod_shadowcasters(const Tiers& /*tiers*/,
                                                                         std::span<const Viewer> /*viewers*/) {
    return {};
}

#endif
