#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/number_lines.hpp"
#include "cli/router.hpp"

#include <fmt/format.h>

#include <iostream>

namespace elevation::cli {
namespace {

struct PathArguments {
    MapArgument map{};
    MoverFiles mover{};
    std::int32_t side = 1;
};

void print_route(std::uint32_t cost, std::span<const Place> route) {
    std::string line = std::to_string(cost);
    for (const Place place : route) {
        for (const std::int32_t number : {place.tile.x, place.tile.y}) {
            const fmt::format_int digits{number};
            line.append(1, ' ').append(digits.data(), digits.size());
        }
    }
    fmt::print("{}\n", line);
}

void run_path(const PathArguments& arguments) {
    const Map map = read_map_as_tiles(arguments.map);
    Router router{map, arguments.mover, arguments.side, arguments.map.reading.limits};
    std::ios::sync_with_stdio(false);
    NumberLines lines{*std::cin.rdbuf(), "a trip is four", {"x0", "y0", "x1", "y1"}};
    try {
        Tile start;
        Tile goal;
        while (lines.read(start.x, start.y, goal.x, goal.y)) {
            if (const std::optional<std::uint32_t> cost = router.find(start, goal)) {
                print_route(*cost, router.route());
            } else {
                fmt::print("none\n");
            }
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

void add_path(Command& program) {
    Command command = program.subcommand("path", "Find shortest routes");
    PathArguments& arguments = command.runs(run_path);
    add_mover_options(command, arguments.mover);
    add_side_option(command, arguments.side);
    add_map_argument(command, arguments.map);
    command.footer(
        "Reads lines of 'x0 y0 x1 y1' from standard input, with y from the south. For each it prints one line:\n"
        "the cost and then 'x y' of every tile of a shortest route, both ends included, or 'none'.\n"
        "A step costs 5, or 7 on a diagonal, times the weight of the tile that it enters.");
}

} // namespace elevation::cli
