// An engine keeps its terrain in arrays of its own. The library reads and writes them where they lie.

#include <elevation/elevation.hpp>

#include <cstdio>

namespace {

using namespace elevation;

/// As an engine might have it: rows padded to a texture's pitch, the north row first, and Y up, 2 units a tile.
struct EngineTerrain {
    static constexpr std::int32_t pitch = 8;
    static constexpr Size size{5, 3};
    static constexpr Frame frame = Frame::unity(2);

    std::uint8_t level[3][pitch]{{0, 0, 1, 1, 1}, {0, 0, 1, 1, 1}, {0, 0, 1, 1, 1}};
    std::uint16_t cost[3][pitch]{};

    struct Cell {
        std::uint16_t texture;
        bool is_ramp;
    };
    Cell cells[3][5]{{{7, false}, {7, true}, {7, true}}};
};

/// A view of one of the engine's arrays: no copy.
template <class T, std::size_t Pitch>
Grid<T> wrap(T (&rows)[3][Pitch]) {
    return Grid<T>{&rows[0][0], EngineTerrain::size, Pitch}.flipped();
}

Status run(EngineTerrain& terrain) {
    // Only a field inside a struct has to be copied out. After an edit, gather just that rectangle again.
    std::uint8_t ramp[3][5]{};
    ELEVATION_TRY(gather(wrap(terrain.cells), &EngineTerrain::Cell::is_ramp, wrap(ramp)));

    const Tiers tiers{.size = EngineTerrain::size, .level = wrap(terrain.level), .ramp = wrap(ramp)};
    Workspace workspace;
    const Tile south_west{0, 0};
    ELEVATION_TRY(walk_distance(tiers, {&south_west, 1}, wrap(terrain.cost), workspace));
    for (const std::uint16_t* row : terrain.cost) {
        std::printf("%3d %3d %3d %3d %3d\n", row[0], row[1], row[2], row[3], row[4]);
    }

    const Surface surface{.tiers = tiers};
    const Result<PickIndex> index = PickIndex::create(surface, workspace);
    ELEVATION_TRY(index);
    const Ray from_the_camera{{9, 12, -9}, {0, -1, 1}};
    const Picked hit = pick(surface, *index, EngineTerrain::frame.to_map(from_the_camera));
    ELEVATION_TRY(hit.status);
    const Point3 point = EngineTerrain::frame.to_engine(hit->point);
    std::printf("the cursor is on tile (%d, %d), at (%g, %g, %g) in the engine\n", hit->tile.x, hit->tile.y, point.x,
                point.y, point.z);

    if (!hit || hit->tile != Tile{4, 0} || terrain.cost[2][2] != 27) {
        return Error{ErrorCode::impossible, "the walk did not go by the ramp, or the click missed"};
    }
    return {};
}

} // namespace

int main() {
    EngineTerrain terrain;
    const Status status = run(terrain);
    if (!status) {
        std::puts(status.error().message());
    }
    return status ? 0 : 1;
}
