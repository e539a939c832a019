#pragma once

// What stands on a Warcraft III terrain: the players' starts (war3map.w3i), the doodads (war3map.doo), and which kinds
// of doodad are trees (war3map.w3b). Every loop ends with its file, so no count in one needs a limit of its own.

#include <elevation/core/buffer.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/formats/warcraft_terrain.hpp>

namespace elevation::detail::inline ELEVATION_ISA::warcraft {

/// Passes over all that a .w3i holds between its version and its players.
inline void skip_map_settings(ByteReader& in, std::uint32_t version) {
    const auto skip_since = [&](std::uint32_t first_version, std::uint64_t bytes) {
        in.bytes(version >= first_version ? bytes : 0);
    };
    skip_since(18, 8);  // The count of saves, and the editor's version.
    skip_since(27, 16); // The game's version.
    in.skip_texts(4);   // The name, the author, the description and the players that it suits.
    in.bytes(61);       // The camera's bounds, the margins, the playable size, flags and the tileset.
    // The loading screen and the prologue each have a number or a model or both, and then three texts.
    for (std::int32_t screen = 0; screen < 2; ++screen) {
        skip_since(18, 4);
        in.skip_texts(version == 18 ? 3 : 4);
    }
    skip_since(23, 20);                   // Fog.
    skip_since(25, 4);                    // Weather.
    in.skip_texts(version >= 23 ? 1 : 0); // Sound.
    skip_since(23, 5);                    // Light, and the water's tint.
    skip_since(28, 4);                    // The language of scripts.
    skip_since(29, 4);                    // Modes of graphics.
    skip_since(30, 4);                    // The version of the game's data.
    skip_since(32, 8);                    // The usual and the widest zoom.
    skip_since(33, 4);                    // The closest zoom.
}

/// Calls `visit(position)` for each slot that a person or the computer plays, until it fails.
template <class Visit>
Status for_each_start(std::span<const std::byte> w3i, Visit visit) {
    ByteReader in{w3i};
    const auto version = in.binary<std::uint32_t>();
    if (!in.overran() && version != 15 && version != 18 && (version < 23 || version > 33)) {
        return Error{ErrorCode::unsupported, "the .w3i is version ", version,
                     ", and only 15, 18 and 23 to 33 can be read"};
    }
    skip_map_settings(in, version);
    const auto players = in.binary<std::uint32_t>();
    constexpr std::uint32_t most_players = 28;
    if (players > most_players) {
        return Error{ErrorCode::corrupt, "the .w3i is damaged: it claims ", players, " players"};
    }
    for (std::uint32_t player = 0; player < players; ++player) {
        in.bytes(4); // The slot.
        const auto controller = in.binary<std::uint32_t>();
        in.bytes(8); // The race, and whether the start is fixed.
        in.skip_texts(1);
        const Position start{in.binary<float>(), in.binary<float>()};
        in.bytes(version >= 31 ? 16 : 8); // Whom it would rather start beside.
        constexpr std::uint32_t person = 1;
        constexpr std::uint32_t computer = 2;
        if (!in.overran() && (controller == person || controller == computer)) {
            ELEVATION_TRY(visit(start));
        }
    }
    return in.overran() ? Error{ErrorCode::corrupt, "the .w3i is truncated after ", w3i.size(), " bytes"} : Status{};
}

/// Calls `visit(kind, position)` for each doodad that is solid and alive, until it fails. A kind is four letters.
template <class Visit>
Status for_each_solid_doodad(std::span<const std::byte> doo, Visit visit) {
    if (doo.empty()) {
        return Error{ErrorCode::not_found, "there is no .doo"};
    }
    ByteReader in{doo};
    const bool signed_right = as_text(in.bytes(4)) == "W3do";
    const auto version = in.binary<std::uint32_t>();
    in.bytes(4); // The minor version.
    const auto count = in.binary<std::uint32_t>();
    if (!signed_right || in.overran()) {
        return Error{ErrorCode::corrupt, "the .doo does not start with a whole W3do header"};
    }
    if (version != 7 && version != 8) {
        return Error{ErrorCode::unsupported, "the .doo is version ", version, ", and only 7 and 8 can be read"};
    }
    // Reforged added a skin and kept the version. The first record tells: a skin is letters, and flags are below them.
    constexpr std::size_t skin_at = 36;
    const bool has_skins = in.rest().size() > skin_at && in.rest()[skin_at] >= std::byte{' '};
    for (std::uint32_t doodad = 0; doodad < count; ++doodad) {
        const std::string_view kind = as_text(in.bytes(4));
        in.bytes(4); // The variation.
        const Position position{in.binary<float>(), in.binary<float>()};
        in.bytes(has_skins ? 24 : 20); // The height, the angle and the scales.
        const bool is_solid = (in.binary<std::uint8_t>() & 2U) != 0;
        const bool is_alive = in.binary<std::uint8_t>() != 0;
        if (version == 8) { // The items that it drops.
            in.bytes(4);
            for (auto sets = in.binary<std::uint32_t>(); sets > 0 && !in.overran(); --sets) {
                in.bytes(std::uint64_t{in.binary<std::uint32_t>()} * 8);
            }
        }
        in.bytes(4); // Its number in the editor.
        if (in.overran()) {
            return Error{ErrorCode::corrupt, "the .doo is truncated: it has ", doodad, " of its ", count, " doodads"};
        }
        ELEVATION_TRY(is_solid && is_alive ? visit(kind, position) : Status{});
    }
    return {};
}

/// The game's own trees, and those that a map derives from them.
class TreeKinds {
public:
    explicit TreeKinds(Allocator allocator) : custom_(allocator) {}

    [[nodiscard]] bool contains(std::string_view kind) const {
        return is_stock(kind) || std::binary_search(custom_.begin(), custom_.end(), code_of(kind));
    }

    /// A failure adds none.
    Status add_custom(std::span<const std::byte> w3b) {
        ByteReader in{w3b};
        const auto version = in.binary<std::uint32_t>();
        if (!in.overran() && (version < 1 || version > 3)) {
            return Error{ErrorCode::unsupported, "the .w3b is version ", version, ", and only 1 to 3 can be read"};
        }
        Buffer<std::uint32_t> found{custom_.allocator()};
        // The first table changes the game's kinds, and the second makes new ones.
        for (const bool makes_new : {false, true}) {
            for (auto kinds = in.binary<std::uint32_t>(); kinds > 0 && !in.overran(); --kinds) {
                const std::string_view base = as_text(in.bytes(4));
                const auto code = in.binary<std::uint32_t>();
                const bool blocks = keeps_footprint(in, version);
                ELEVATION_TRY(makes_new && blocks && is_stock(base) ? found.push_back(code) : Status{});
            }
        }
        if (in.overran()) {
            return Error{ErrorCode::corrupt, "the .w3b is truncated or damaged: it ends after ", w3b.size(), " bytes"};
        }
        std::sort(found.begin(), found.end());
        custom_ = std::move(found);
        return {};
    }

private:
    [[nodiscard]] static std::uint32_t code_of(std::string_view kind) {
        return read_number<std::uint32_t>(reinterpret_cast<const std::byte*>(kind.data()));
    }

    [[nodiscard]] static bool is_stock(std::string_view kind) {
        constexpr std::string_view stock[]{"ATtc", "ATtr", "BTtc", "BTtw", "CTtc", "CTtr", "DTsh", "FTtw",
                                           "GTsh", "ITtc", "ITtw", "JTct", "JTtw", "KTtw", "LTlt", "NTiw",
                                           "NTtc", "NTtw", "OTtw", "VTlt", "WTst", "WTtw", "YTct", "YTft",
                                           "YTst", "YTwt", "Yts1", "Ytsc", "ZTtc", "ZTtw"};
        return std::find(std::begin(stock), std::end(stock), kind) != std::end(stock);
    }

    /// Passes over the changes to one kind. False if they name no file for its pathing, which makes it mere scenery.
    [[nodiscard]] static bool keeps_footprint(ByteReader& in, std::uint32_t version) {
        bool keeps = true;
        for (std::uint32_t sets = version >= 3 ? in.binary<std::uint32_t>() : 1; sets > 0 && !in.overran(); --sets) {
            in.bytes(version >= 3 ? 4 : 0); // The graphics that the set is for.
            for (auto changes = in.binary<std::uint32_t>(); changes > 0 && !in.overran(); --changes) {
                const bool is_pathing = as_text(in.bytes(4)) == "bptx";
                constexpr std::uint32_t text_type = 3;
                if (in.binary<std::uint32_t>() == text_type) {
                    const std::string_view ahead = as_text(in.rest());
                    const std::string_view text = ahead.substr(0, ahead.find('\0'));
                    keeps &= !is_pathing || text.find('.') != std::string_view::npos;
                    in.skip_texts(1);
                } else {
                    in.bytes(4);
                }
                in.bytes(4); // The kind again, or zeros.
            }
        }
        return keeps;
    }

    Buffer<std::uint32_t> custom_; ///< Sorted.
};

} // namespace elevation::detail::inline ELEVATION_ISA::warcraft
