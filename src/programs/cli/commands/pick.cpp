#include <elevation/surface/pick.hpp>

#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/number_lines.hpp"

#include <fmt/format.h>

#include <iostream>

namespace elevation::cli {
namespace {

struct PickArguments {
    MapArgument map{};
    PickOptions options{};
    bool details = false;
};

void print_hit(const Hit& hit, bool details) {
    if (!hit) {
        fmt::print("miss\n");
        return;
    }
    fmt::print("{:.6f} {:.6f} {:.6f}", hit.point.x, hit.point.y, hit.point.z);
    if (details) {
        const char* const kind = hit.kind == HitKind::ground ? "ground"
                                 : hit.kind == HitKind::wall ? "wall"
                                                             : "underground";
        fmt::print(" {} {:.6f} {} {} {:.6f} {:.6f} {:.6f}", kind, hit.distance, hit.tile.x, hit.tile.y, hit.normal.x,
                   hit.normal.y, hit.normal.z);
    }
    fmt::print("\n");
}

void run_pick(const PickArguments& arguments) {
    const Map map = read_map_as_tiles(arguments.map);
    const Surface surface = map.surface();
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(surface, workspace));
    std::ios::sync_with_stdio(false);
    NumberLines lines{*std::cin.rdbuf(), "a ray is six", {"ox", "oy", "oz", "dx", "dy", "dz"}};
    try {
        Ray ray;
        while (
            lines.read(ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y, ray.direction.z)) {
            const Picked picked = pick(surface, index, ray, arguments.options);
            must(picked.status);
            if (picked->kind == HitKind::underground && !arguments.details) {
                fmt::print(stderr, "elevation: line {}: the ray starts underground\n", lines.line_number());
            }
            print_hit(*picked, arguments.details);
            // With no more left than the rest of a line ending, the sender may be waiting.
            if (std::cin.rdbuf()->in_avail() <= 3) {
                static_cast<void>(std::fflush(stdout));
            }
        }
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("line {}: {}", lines.line_number(), error.what())};
    }
}

} // namespace

void add_pick(Command& program) {
    Command command = program.subcommand("pick", "Find where rays meet the ground");
    PickArguments& arguments = command.runs(run_pick);
    command.value("--max-distance", "TILES", "Anything further is a miss", arguments.options.max_distance);
    command.flag("--details", "Add ground, wall or underground, then the distance, the tile and the normal",
                 arguments.details);
    add_map_argument(command, arguments.map);
    command.footer("Reads lines of 'ox oy oz dx dy dz' from standard input, and prints 'x y z' or 'miss' for each.\n"
                   "A ray that starts underground gives its origin, and a note on standard error.");
}

} // namespace elevation::cli
