#include "cli/mover_files.hpp"

#include <elevation/core/validate.hpp>
#include <elevation/formats/asc.hpp>
#include <elevation/io.hpp>

#include "cli/files.hpp"
#include "cli/number_lines.hpp"

#include <fmt/format.h>

#include <sstream>

namespace elevation::cli {
namespace {

/// A blocked tile is never entered, so it may have no data.
Layer<std::uint8_t> weights_in(std::span<const std::byte> bytes, const Tiers& tiers) {
    Result<Map> grid = decode_asc_tiers(bytes, {}, {}, {.limits = {.max_side = max_side}});
    if (!grid) {
        // The reader speaks of levels, which may be 0.
        std::string message{grid.error().message()};
        message.erase(0, message.starts_with("level: ") ? 7 : 0);
        if (constexpr std::string_view range = "0 to 255"; message.ends_with(range)) {
            message.replace(message.size() - range.size(), range.size(), "1 to 255");
        }
        throw std::runtime_error{message};
    }
    if (grid->size != tiers.size) {
        throw std::runtime_error{fmt::format("it has {} x {} weights, and the map has {} x {} tiles", grid->size.width,
                                             grid->size.height, tiers.size.width, tiers.size.height)};
    }
    for (std::int32_t y = 0; y < grid->holes.size().height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            if (grid->holes[{x, y}] == 0) {
                continue;
            }
            if (tiers.is_open({x, y})) {
                throw std::runtime_error{fmt::format("the open tile ({}, {}) has no weight", x, y)};
            }
            grid->level[{x, y}] = 1;
        }
    }
    return std::move(grid->level);
}

Links links_in(std::span<const std::byte> bytes, Size size) {
    std::stringbuf text{std::string{reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
    NumberLines lines{text, "a link is five", {"x0", "y0", "x1", "y1", "cost"}};
    std::vector<Link> links;
    try {
        Link link;
        std::int64_t cost = 0;
        while (lines.read(link.from.tile.x, link.from.tile.y, link.to.tile.x, link.to.tile.y, cost)) {
            must(detail::require_in_range("cost", cost, 0, max_link_cost));
            link.cost = static_cast<std::uint32_t>(cost);
            must(validate(link, size));
            links.push_back(link);
        }
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("line {}: {}", lines.line_number(), error.what())};
    }
    return must(Links::create(size, links));
}

template <class Decode>
void decode_file(const std::string& path, const Decode& decode) {
    const Buffer<std::byte> bytes = must(read_file(path));
    try {
        decode(bytes);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{path + ": " + error.what()};
    }
}

} // namespace

void add_mover_options(Command& command, MoverFiles& files) {
    command.value("--weights", "W.asc", "For each tile, 1 to 255 times the cost of a step into it [all 1]",
                  files.weights);
    command.value("--links", "L.txt", "One-way links between tiles, as lines of 'x0 y0 x1 y1 cost'", files.links);
}

void require_other_files(const std::string& output, const MoverFiles& files) {
    require_another_file(output, files.weights.value_or(""));
    require_another_file(output, files.links.value_or(""));
}

LoadedMover read_mover(const Map& map, const MoverFiles& files, Workspace& workspace, std::int32_t side) {
    LoadedMover loaded{map.tiers(), side, must(Layer<std::uint8_t>::create(map.size))};
    must(bake_footprint_exits(loaded.tiers, side, loaded.exits, workspace));
    if (files.weights) {
        decode_file(*files.weights, [&](std::span<const std::byte> bytes) {
            loaded.weights = weights_in(bytes, loaded.tiers);
            must(validate(loaded.mover()));
        });
    }
    if (files.links) {
        decode_file(*files.links, [&](std::span<const std::byte> bytes) { loaded.links = links_in(bytes, map.size); });
    }
    return loaded;
}

} // namespace elevation::cli
