#include <elevation/formats/mesh_files.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/map_part.hpp"
#include "cli/progress.hpp"

namespace elevation::cli {
namespace {

struct MeshArguments {
    MapArgument map{};
    MeshOptions mesh{};
    std::optional<double> tile_size{};
    std::string output{};
};

void run_mesh(const MeshArguments& arguments) {
    MeshOptions options = arguments.mesh;
    options.frame.tile_size = arguments.tile_size.value_or(options.frame.tile_size);
    options.limits = arguments.map.reading.limits;
    const bool binary = has_extension(arguments.output, {".glb"});
    require_format(arguments.output, {".obj", ".glb"});
    require_another_file(arguments.output, arguments.map);
    if (binary && options.frame.handedness == Handedness::left) {
        throw std::runtime_error{
            "glTF has a space of its own, which engines convert: leave out --frame, or use godot or ogre"};
    }
    const auto [map, area, origin] = read_map_to_mesh(arguments.map);
    warn(oblong_advice(map));
    options.area = area;
    options.frame.origin = options.frame.to_engine(Point3{origin.x, origin.y, 0});
    const Progress progress{"meshing"};
    Workspace workspace;
    const Mesh mesh = must_with_flags(Mesh::create(map.surface(), workspace, options));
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
    arguments.map.part.ground_only = true;
    add_part_arguments(command, arguments.map);
}

} // namespace elevation::cli
