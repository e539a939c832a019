#include "peers/routers.hpp"

#if ELEVATION_BENCH_DETOUR

#include <elevation/tiers/direction.hpp>

#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace elevation::bench {
namespace {

// Recast's walls need a thickness, so there is a cell for each tile, each edge between two, and each corner.
constexpr std::int32_t cells_a_page = 256;
constexpr std::int32_t page_border = 3;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void require_recast(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error{"Recast could not make a mesh of the map"};
    }
}

bool is_open_cell(Grid<const std::uint8_t> exits, std::int32_t x, std::int32_t y) {
    constexpr std::uint8_t needs[2][2]{{0xFF, exit_bit(Direction::east)},
                                       {exit_bit(Direction::north), exit_bit(Direction::north_east)}};
    return x >= 0 && y >= 0 && (exits.value_or({x / 2, y / 2}, 0) & needs[y % 2][x % 2]) != 0;
}

Owned<rcPolyMesh> polygons_of(Grid<const std::uint8_t> exits, Tile page) {
    constexpr std::int32_t side = cells_a_page + 2 * page_border;
    const Tile first{page.x * cells_a_page - page_border, page.y * cells_a_page - page_border};
    const float low[3]{static_cast<float>(first.x), 0, static_cast<float>(first.y)};
    const float high[3]{low[0] + side, 8, low[2] + side};
    rcContext context{false};
    const Owned<rcHeightfield> field{rcAllocHeightfield(), rcFreeHeightField};
    require_recast(rcCreateHeightfield(&context, *field, side, side, low, high, 1, 1));
    for (std::int32_t y = 0; y < side; ++y) {
        for (std::int32_t x = 0; x < side; ++x) {
            require_recast(!is_open_cell(exits, first.x + x, first.y + y) ||
                           rcAddSpan(&context, *field, x, y, 0, 1, RC_WALKABLE_AREA, 1));
        }
    }
    const Owned<rcCompactHeightfield> compact{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
    const Owned<rcContourSet> contours{rcAllocContourSet(), rcFreeContourSet};
    Owned<rcPolyMesh> polygons{rcAllocPolyMesh(), rcFreePolyMesh};
    // A greater error than this closes gaps one tile wide.
    constexpr float outline_error = 0.9F;
    require_recast(rcBuildCompactHeightfield(&context, 3, 1, *field, *compact) &&
                   rcBuildDistanceField(&context, *compact) &&
                   rcBuildRegions(&context, *compact, page_border, 0, 400) &&
                   rcBuildContours(&context, *compact, outline_error, 0, *contours) &&
                   rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons));
    return polygons;
}

void add_page(dtNavMesh& mesh, Grid<const std::uint8_t> exits, Tile page) {
    const Owned<rcPolyMesh> polygons = polygons_of(exits, page);
    if (polygons->npolys == 0) {
        return;
    }
    std::fill_n(polygons->flags, polygons->npolys, 1);
    dtNavMeshCreateParams wanted{};
    wanted.verts = polygons->verts;
    wanted.vertCount = polygons->nverts;
    wanted.polys = polygons->polys;
    wanted.polyFlags = polygons->flags;
    wanted.polyAreas = polygons->areas;
    wanted.polyCount = polygons->npolys;
    wanted.nvp = polygons->nvp;
    wanted.tileX = page.x;
    wanted.tileY = page.y;
    std::copy_n(polygons->bmin, 3, wanted.bmin);
    std::copy_n(polygons->bmax, 3, wanted.bmax);
    wanted.walkableHeight = 3;
    wanted.walkableClimb = wanted.cs = wanted.ch = 1;
    wanted.buildBvTree = true;
    unsigned char* data = nullptr;
    int bytes = 0;
    require_recast(dtCreateNavMeshData(&wanted, &data, &bytes) &&
                   dtStatusSucceed(mesh.addTile(data, bytes, DT_TILE_FREE_DATA, 0, nullptr)));
}

class DetourRouter {
public:
    explicit DetourRouter(Grid<const std::uint8_t> exits) {
        const Size pages{(2 * exits.width() - 1) / cells_a_page + 1, (2 * exits.height() - 1) / cells_a_page + 1};
        dtNavMeshParams wanted{};
        wanted.tileWidth = wanted.tileHeight = cells_a_page;
        wanted.maxTiles = static_cast<int>(std::bit_ceil(pages.area()));
        wanted.maxPolys = std::min((1 << 22) / wanted.maxTiles, 1 << 16); // A reference has 22 bits for both.
        require_recast(dtStatusSucceed(mesh_.init(&wanted)));
        for (std::int32_t y = 0; y < pages.height; ++y) {
            for (std::int32_t x = 0; x < pages.width; ++x) {
                add_page(mesh_, exits, {x, y});
            }
        }
        require_recast(dtStatusSucceed(query_.init(&mesh_, UINT16_MAX)));
    }

    bool find(const Trip& trip) {
        dtPolyRef ends[2]{};
        float points[2][3]{};
        for (const std::size_t end : {0U, 1U}) {
            const Tile tile = end == 0 ? trip.start : trip.goal;
            const float middle[3]{2 * static_cast<float>(tile.x) + 0.5F, 1, 2 * static_cast<float>(tile.y) + 0.5F};
            const float reach[3]{1, 2, 1};
            query_.findNearestPoly(middle, reach, &filter_, &ends[end], points[end]);
        }
        int length = 0;
        int corners = 0;
        query_.findPath(ends[0], ends[1], points[0], points[1], &filter_, corridor_.data(), &length, longest);
        query_.findStraightPath(points[0], points[1], corridor_.data(), length, corners_.data(), nullptr, nullptr,
                                &corners, longest);
        return length > 0 && corridor_[static_cast<std::size_t>(length) - 1] == ends[1];
    }

private:
    static constexpr int longest = 16384;

    dtNavMesh mesh_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
    std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(longest);
    std::vector<float> corners_ = std::vector<float>(std::size_t{3} * longest);
};

} // namespace

std::vector<Peer> detour_routers(Grid<const std::uint8_t> exits, std::span<const Trip> trips, std::size_t& arrivals) {
    return {{"Detour", [router = std::make_shared<DetourRouter>(exits), trips, &arrivals] {
                 arrivals = 0;
                 for (const Trip& trip : trips) {
                     arrivals += router->find(trip) ? 1U : 0U;
                 }
             }}};
}

} // namespace elevation::bench

#else

std::vector<elevation::bench::Peer> elevation::bench::detour_routers(Grid<const std::uint8_t> /*exits*/,
                                                                     std::span<const Trip> /*trips*/,
                                                                     std::size_t& /*arrivals*/) {
    return {};
}

#endif
