#pragma once

#include <elevation/detail/mapgen/prospector.hpp>
#include <elevation/detail/mapgen/start_ring.hpp>
#include <elevation/generate/generate.hpp>

namespace elevation::detail::inline ELEVATION_ISA::map_plan {

/// The number of players that the options ask for, if the symmetry can give each an equal place.
inline Result<std::int32_t> count_players(const GenerateOptions& options) {
    const auto order = static_cast<std::int32_t>(motions_of(options.symmetry).size());
    const std::int32_t players = options.players == 0 ? clamped(order, 2, 4) : options.players;
    // An orbit on a mirror line has half as many tiles.
    const bool has_middle = options.width % 2 == 1 || options.height % 2 == 1;
    const bool halves =
        options.symmetry == Symmetry::dihedral || (options.symmetry == Symmetry::mirror_xy && has_middle);
    if (players % order == 0 || (halves && players == order / 2)) {
        return players;
    }
    const char* const half = order == 8 ? "4 or " : "2 or ";
    return Error{ErrorCode::impossible, "players is ",    players, ", and must be ",
                 halves ? half : "",    "a multiple of ", order}
        .within("symmetry ", name_of(options.symmetry));
}

/// Fills an empty layout with starts, and with as many rounds of expansions as there is room for. The first round and
/// every other one after it bring high ground.
inline Status place_features(Layout& layout, const GenerateOptions& options) {
    constexpr std::uint64_t stream = 0x7369746573; // "sites"
    constexpr std::int32_t tiles_per_expansion = 2700;
    constexpr std::int32_t least_room_for_high_ground = 30;
    ELEVATION_TRY(
        layout.features.reserve(static_cast<std::size_t>(layout.start_orbits() * (1 + 2 * options.expansions))));
    const std::int32_t gain = layout.has_starts_on_mirror() ? 2 : 1; // Expansions for each player, from each round.
    const std::int32_t rounds =
        smaller(options.expansions / gain, larger(layout.tiles_each() / tiles_per_expansion / gain, 1));
    Random random{options.seed, stream};
    Prospector prospector{layout, random};

    // On a crowded map, other starts may leave room for the high ground that these did not.
    std::int32_t round = 0;
    for (std::int32_t tries = 0; tries < 12 && round == 0; ++tries) {
        if (!StartRing{layout, random}.place(options.ramp_share)) {
            return Error{ErrorCode::impossible, "a map of ", layout.size, " has no room for the hills of ",
                         layout.players,        " players"}
                .within("symmetry ", name_of(layout.symmetry));
        }
        if (rounds == 0 || layout.room() < least_room_for_high_ground) {
            break;
        }
        round += prospector.place_round_with_high_ground(round) ? 1 : 0;
    }
    for (; round < rounds; ++round) {
        const bool has_high_ground = round > 0 && round % 2 == 0 && prospector.place_round_with_high_ground(round);
        if (!has_high_ground && !prospector.place_round(round, 0)) {
            break;
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::map_plan
