// All that the page calls. Each call takes numbers and says whether it worked. `reply` then holds a JSON object, or the
// error's message. src/library.ts is the other side.

#include <elevation/generate/generate.hpp>
#include <elevation/generate/terracing.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/water/mesh.hpp>

#include "benchmarks.hpp"
#include "reading.hpp"
#include "textures.hpp"

#include <cstdio>
#include <string>

#if defined(__EMSCRIPTEN__)
#define EXPORTED(name) extern "C" __attribute__((export_name(#name))) auto web_##name
#else
#define EXPORTED(name) extern "C" auto web_##name
#endif

namespace web {
namespace {

/// What the page has pointers into lasts until the next call that writes it.
struct Session {
    Playground playground;
    Benchmark benchmark;
    Buffer<std::uint16_t> upload;
    Mesh mesh;
    Survey survey;
    Layer<float> depths;
    Layer<Texel> texels;
    std::string reply;
};

Session& session() {
    static Session the_session;
    return the_session;
}

Playground& playground() { return session().playground; }

template <class Number>
void put(const char* name, Number value) {
    const auto number = static_cast<double>(value);
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.12g", is_missing(number) ? 0 : number);
    std::string& reply = session().reply;
    reply.append(reply.size() > 1 ? ",\"" : "\"").append(name).append("\":").append(digits.data());
}

/// As its address and its bytes.
template <class Values>
void put_array(const char* name, const Values& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{values.data(), values.size()});
    put(name, reinterpret_cast<std::uintptr_t>(bytes.data()));
    put((std::string{name} + "Bytes").c_str(), bytes.size());
}

template <class Work>
bool answer(const Work& work) {
    session().reply = "{";
    const Status status = work();
    session().reply = status ? session().reply + "}" : status.error().message();
    return status.ok();
}

Status open_map(Result<Map> map) {
    ELEVATION_TRY(map);
    return playground().open(*std::move(map));
}

Status open_read_map(Result<ReadMap> read) {
    session().upload = {};
    ELEVATION_TRY(read);
    put("shrunkWidth", read->shrunk_from.width);
    put("shrunkHeight", read->shrunk_from.height);
    put("fromColours", read->from_colours);
    return playground().open(std::move(read->map));
}

Status put_mesh(MeshSize size) {
    const Mesh& mesh = session().mesh;
    put_array("positions", std::span{mesh.positions.data(), size.vertices});
    put_array("normals", std::span{mesh.normals.data(), size.vertices});
    put_array("indices", std::span{mesh.indices.data(), size.indices()});
    put("groundTriangles", size.ground_triangles);
    return {};
}

Status put_texels(Result<Layer<Texel>> texels) {
    ELEVATION_TRY(assign(session().texels, std::move(texels)));
    put_array("texels", session().texels.cells());
    return {};
}

} // namespace

EXPORTED(reply)()->const char* { return session().reply.c_str(); }

// Maps.

EXPORTED(generate)(std::uint64_t seed, Symmetry symmetry, std::int32_t side)->bool {
    return answer([&] {
        Result<Map> map =
            generate({.seed = seed, .width = side, .height = side, .symmetry = symmetry, .ramp_share = 20});
        if (map) {
            map->tier_height = 2;
        }
        return open_map(std::move(map));
    });
}

EXPORTED(make_room)(std::size_t bytes)->bool {
    return answer([&]() -> Status {
        ELEVATION_TRY(session().upload.resize((bytes + 1) / 2));
        put_array("room", session().upload);
        return {};
    });
}

/// The room holds the file and then its name.
EXPORTED(read_file)(std::size_t file_bytes, std::size_t name_bytes)->bool {
    const auto* const room = reinterpret_cast<const char*>(session().upload.data());
    const std::string_view name{room + file_bytes, name_bytes};
    return answer([&] { return open_read_map(read_file(std::as_bytes(std::span{room, file_bytes}), name)); });
}

EXPORTED(read_pixels)(int width, int height, std::size_t channels, double white, PixelEncoding encoding)->bool {
    const Pixels pixels{session().upload, {width, height}, channels, white};
    return answer([&] { return open_read_map(read_pixels(pixels, encoding)); });
}

EXPORTED(terrace)()->bool {
    return answer([] {
        return open_map(terrace(playground().live().surface(), playground().workspace(),
                                {.levels = 6, .tier_height = 2.0F, .ramp_share = 20}));
    });
}

// Play.

EXPORTED(state)()->bool {
    return answer([] {
        Playground& game = playground();
        const Point2 unit = game.unit_position();
        put("width", game.live().size().width);
        put("height", game.live().size().height);
        put("groundRevision", game.revisions().ground);
        put("waterRevision", game.revisions().water);
        put("unitRevision", game.revisions().unit);
        put("unitX", unit.x);
        put("unitY", unit.y);
        put("unitZ", height_at(game.live().surface(), unit).value_or(0));
        put("unitLevel", game.live().tiers().level_at(game.unit_tile()));
        put("stepsLeft", game.route().size() - 1);
        put("undos", game.history().undo_count());
        put("redos", game.history().redo_count());
        put("isFlowing", game.is_flowing());
        put("cubicMetres",
            static_cast<double>(game.water().volume()) * metres_a_tile * metres_a_tile / water_units_per_metre);
        if (const std::optional<Tile> lookout = game.lookout()) {
            put("lookoutX", centre_of(*lookout).x);
            put("lookoutY", centre_of(*lookout).y);
            put("lookoutZ", height_at(game.live().surface(), centre_of(*lookout)).z);
        }
        return Status{};
    });
}

EXPORTED(pick)(double x, double y, double z, double east, double north, double up)->bool {
    return answer([&] {
        const LiveMap& live = playground().live();
        const Picked hit = pick(live.surface(), live.pick_index(), {{x, y, z}, {east, north, up}});
        if (hit && hit->kind != HitKind::underground && !hit->from_behind) {
            put("x", hit->point.x);
            put("y", hit->point.y);
            put("z", hit->point.z);
            put("column", hit->tile.x);
            put("row", hit->tile.y);
            put("level", live.tiers().level_at(hit->tile));
            put("isWall", hit->kind == HitKind::wall);
            put("isRamp", live.tiers().is_ramp(hit->tile));
            put("isSeen", live.fog().visibility(0, hit->tile) == Visibility::visible);
            put("slope", session().survey.slope.grid().value_or(hit->tile, 0));
            put("metresOfWater",
                static_cast<double>(playground().water().depths().cells()[hit->tile]) / water_units_per_metre);
        }
        return hit.status;
    });
}

EXPORTED(order)(int column, int row)->bool {
    return answer([&]() -> Status {
        const Result<PathResult> route = playground().order({column, row});
        ELEVATION_TRY(route);
        put("arrives", route->outcome == PathOutcome::goal);
        return {};
    });
}

EXPORTED(paint_cliffs)(int column, int row, int radius, CliffTool tool, int level)->bool {
    return answer([&] { return playground().paint_cliffs({column, row}, radius, tool, level); });
}

EXPORTED(carve_ramp)(int column, int row)->bool {
    return answer([&] { return playground().carve_ramp({column, row}); });
}

EXPORTED(sculpt)(double x, double y, double radius, BrushTool tool, double seconds)->bool {
    const double speed = radius / playground().live().surface().smooth_scale;
    const Brush brush{.tool = tool, .centre = {x, y}, .radius = radius, .speed = speed, .seconds = seconds};
    return answer([&] { return playground().sculpt(brush); });
}

EXPORTED(end_stroke)()->bool {
    return answer([] { return playground().end_stroke(); });
}
EXPORTED(undo)()->bool {
    return answer([] { return playground().undo(); });
}
EXPORTED(redo)()->bool {
    return answer([] { return playground().redo(); });
}
EXPORTED(pour)(double x, double y)->bool {
    return answer([&] { return playground().pour({x, y}); });
}
EXPORTED(drain)()->bool {
    return answer([] { return playground().drain(); });
}
EXPORTED(advance)(double seconds)->bool {
    return answer([&] { return playground().advance(seconds); });
}

// What is drawn.

EXPORTED(ground_mesh)()->bool {
    return answer([]() -> Status {
        Mesh& mesh = session().mesh;
        ELEVATION_TRY(assign(mesh, Mesh::create(playground().live().surface(), playground().workspace())));
        return put_mesh({mesh.positions.size(), mesh.ground_triangles, mesh.triangles() - mesh.ground_triangles});
    });
}

EXPORTED(water_mesh)()->bool {
    return answer([]() -> Status {
        Mesh& mesh = session().mesh;
        Playground& game = playground();
        MeshSize size;
        ELEVATION_TRY(assign(size, water_mesh_size(game.water(), game.workspace())));
        ELEVATION_TRY(mesh.positions.resize(size.vertices));
        ELEVATION_TRY(mesh.normals.resize(size.vertices));
        ELEVATION_TRY(mesh.indices.resize(size.indices()));
        ELEVATION_TRY(write_water_mesh(game.water(), {mesh.positions, mesh.normals, mesh.indices}, game.workspace()));
        ELEVATION_TRY(assign(session().depths, depths_of(game.water())));
        put_array("depths", session().depths.cells());
        return put_mesh(size);
    });
}

EXPORTED(survey)()->bool {
    return answer([]() -> Status {
        Survey& survey = session().survey;
        ELEVATION_TRY(assign(survey, survey_of(playground())));
        put_array("heights", survey.heights.cells());
        put_array("middles", survey.middles.cells());
        put("low", survey.low);
        put("high", survey.high);
        return {};
    });
}

EXPORTED(marks)()->bool {
    return answer([] { return put_texels(marks_of(playground())); });
}

/// After `survey`.
EXPORTED(colours)(Overlay overlay)->bool {
    return answer([&] { return put_texels(colours_of(playground(), session().survey, overlay)); });
}

// Benchmarks.

EXPORTED(prepare_benchmark)(Job job, bool with_simd)->bool {
    const Backend backend = with_simd ? best_backend() : Backend::scalar;
    return answer([&] { return session().benchmark.prepare(playground(), job, backend); });
}

EXPORTED(run_benchmark)(int runs)->bool {
    return answer([&]() -> Status {
        std::size_t each = 0;
        for (int run = 0; run < runs; ++run) {
            ELEVATION_TRY(assign(each, session().benchmark.run(playground())));
        }
        put("each", each);
        return {};
    });
}

EXPORTED(benchmark_answer)()->bool {
    return answer([] {
        put("meanDistance", session().benchmark.mean_distance());
        return Status{};
    });
}

} // namespace web
