#include <elevation/formats/mesh_files.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/map_part.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace elevation::cli {
namespace {

struct MeshArguments {
    MapArgument map{};
    MeshOptions mesh{};
    std::optional<double> tile_size{};
    std::optional<double> max_error{};
    bool metres = false;
    bool no_uvs = false;
    std::string output{};
};

/// A frame's own tile size is its units in a metre.
void scale_to_metres(MeshOptions& options, const Map& map) {
    if (map.cell_size <= 0) {
        throw std::runtime_error{
            "--metres needs a map with a cell size: give a heightmap --cell-size, or use --tile-size"};
    }
    options.frame.tile_size *= map.cell_size;
    options.cell_aspect = map.cell_aspect;
}

/// The report goes to standard error, since the mesh may go to standard output.
Mesh simplified(const Surface& surface, double max_error, Workspace& workspace, const MeshOptions& options) {
    if (max_error < 0) {
        throw std::runtime_error{fmt::format("--max-error is {}, and must be 0 or more", max_error)};
    }
    SimplifiedMesh made;
    {
        const Progress progress{"simplifying"};
        made = must_with_flags(simplify_mesh(surface, max_error, workspace, options));
    }
    warn(fmt::format("{} of {} triangles, at most {:.6g} above or below the ground", made.mesh.triangles(),
                     must(mesh_size(surface, workspace, options)).triangles(), made.error));
    return std::move(made.mesh);
}

/// A file stands alone, so its picture covers its own tiles, and not the whole map. The ground's vertices come first.
void fit_uvs_to_area(Mesh& mesh, Size map, Rect area) {
    const Rect tiles = area.clipped(Rect::of(map));
    if (mesh.uvs.empty() || mesh.ground_triangles == 0) {
        return;
    }
    const auto fitted = [](double share, std::int32_t side, std::int32_t first, std::int32_t end) {
        return static_cast<float>((std::round(2 * share * side) / 2 - first) / (end - first));
    };
    const std::uint32_t last = std::ranges::max(std::span{mesh.indices}.first(3 * mesh.ground_triangles));
    for (Uv& uv : std::span{mesh.uvs}.first(std::size_t{last} + 1)) {
        uv = {fitted(uv.u, map.width, tiles.x0, tiles.x1), fitted(uv.v, map.height, tiles.y0, tiles.y1)};
    }
}

void run_mesh(const MeshArguments& arguments) {
    MeshOptions options = arguments.mesh;
    options.frame.tile_size = arguments.tile_size.value_or(options.frame.tile_size);
    options.limits = arguments.map.reading.limits;
    options.uvs = !arguments.no_uvs;
    const bool binary = has_extension(arguments.output, {".glb"});
    require_format(arguments.output, {".obj", ".glb"});
    require_another_file(arguments.output, arguments.map);
    if (binary && options.frame.handedness == Handedness::left) {
        throw std::runtime_error{
            "glTF has a space of its own, which engines convert: leave out --frame, or use godot or ogre"};
    }
    const auto [map, area, origin] = read_map_to_mesh(arguments.map);
    if (arguments.metres) {
        scale_to_metres(options, map);
    } else {
        warn(oblong_advice(map));
    }
    const double stretch = std::sqrt(options.cell_aspect);
    options.area = area;
    options.frame.origin = options.frame.to_engine(Point3{origin.x * stretch, origin.y / stretch, 0});
    Workspace workspace;
    Mesh mesh = arguments.max_error ? simplified(map.surface(), *arguments.max_error, workspace, options) : Mesh{};
    const Progress progress{"meshing"};
    if (!arguments.max_error) {
        mesh = must_with_flags(Mesh::create(map.surface(), workspace, options));
    }
    fit_uvs_to_area(mesh, map.size, area);
    must(write_file(arguments.output, binary ? encode_glb(mesh, options.frame.up) : encode_obj(mesh)));
}

} // namespace

void add_mesh(Command& program) {
    Command command = program.subcommand("mesh", "Write a map's triangles as OBJ or binary glTF");
    MeshArguments& arguments = command.runs(run_mesh);
    command.output("OUT.obj", "The mesh to write: .obj or .glb", arguments.output);
    command.choice("--frame", "An engine's axes and units [map: x east, y north, z up]", arguments.mesh.frame,
                   {{"map", Frame{}},
                    {"unreal", Frame::unreal()},
                    {"unity", Frame::unity()},
                    {"godot", Frame::godot()},
                    {"ogre", Frame::ogre()}});
    command.value("--tile-size", "UNITS", "The width of a tile [1, or 100 for unreal]", arguments.tile_size);
    command.flag("--metres", "At the ground's true size: in metres, or centimetres for unreal", arguments.metres);
    command.only_for("--tile-size", "a mesh without --metres", [&arguments] { return !arguments.metres; });
    command.value("--max-error", "UNITS", "Simplify it, to within this height of the ground, in the mesh's own units",
                  arguments.max_error);
    command.flag("--no-uvs", "Leave out the texture coordinates", arguments.no_uvs);
    arguments.map.part.ground_only = true;
    add_part_arguments(command, arguments.map);
}

} // namespace elevation::cli
