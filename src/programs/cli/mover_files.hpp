#pragma once

// `--weights` and `--links`, for the commands that measure routes.

#include <elevation/core/map.hpp>
#include <elevation/move/mover.hpp>

#include "cli/command.hpp"

namespace elevation::cli {

struct MoverFiles {
    std::optional<std::string> weights{};
    std::optional<std::string> links{};
};

void add_mover_options(Command& command, MoverFiles& files);

/// Throws if writing `output` would replace one of the files.
void require_other_files(const std::string& output, const MoverFiles& files);

/// What a mover's view points to, apart from the map.
struct LoadedMover {
    Tiers tiers{};
    std::int32_t side = 1;
    Layer<std::uint8_t> exits{};
    Layer<std::uint8_t> weights{};
    Links links{};

    /// It lasts until this object moves.
    [[nodiscard]] Mover mover() const {
        return {.ground = {tiers, exits, weights}, .links = links.all().empty() ? nullptr : &links, .side = side};
    }
};

/// Reads the files, and bakes the exits of a unit of `side` tiles. An error names the file, and the line of a link.
[[nodiscard]] LoadedMover read_mover(const Map& map, const MoverFiles& files, Workspace& workspace,
                                     std::int32_t side = 1);

} // namespace elevation::cli
