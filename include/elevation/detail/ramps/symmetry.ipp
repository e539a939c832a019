#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/generate/symmetry.hpp>

namespace elevation {
namespace detail {

ELEVATION_API std::span<const Motion> motions_of(Symmetry symmetry) {
    constexpr Motion stay{};
    constexpr Motion across{.flip_x = true};
    constexpr Motion over{.flip_y = true};
    constexpr Motion half_turn{.flip_x = true, .flip_y = true};
    constexpr Motion transpose{.swap = true};
    constexpr Motion left_turn{.swap = true, .flip_x = true};
    constexpr Motion right_turn{.swap = true, .flip_y = true};
    constexpr Motion antitranspose{.swap = true, .flip_x = true, .flip_y = true};
    static constexpr Motion all[8]{stay, half_turn, left_turn, right_turn, across, over, transpose, antitranspose};
    static constexpr Motion mirrors[4]{stay, across, over, half_turn};
    static constexpr Motion mirror_y[2]{stay, over};
    static constexpr Motion diagonal[2]{stay, transpose};
    switch (symmetry) {
    case Symmetry::mirror_x: return {mirrors, 2};
    case Symmetry::mirror_y: return mirror_y;
    case Symmetry::mirror_xy: return mirrors;
    case Symmetry::diagonal: return diagonal;
    case Symmetry::rotate2: return {all, 2};
    case Symmetry::rotate4: return {all, 4};
    case Symmetry::dihedral: return all;
    default: return {all, 1};
    }
}

ELEVATION_API Status require_fit(Symmetry symmetry, Size size) {
    ELEVATION_TRY(require_in_range("symmetry", static_cast<std::int64_t>(symmetry), 0, all_symmetries.size() - 1));
    if (!allows_symmetry(symmetry, size)) {
        return Error{ErrorCode::invalid_argument, "symmetry ", name_of(symmetry), " needs a square map, not ", size};
    }
    return {};
}

} // namespace detail

ELEVATION_API const char* name_of(Symmetry symmetry) {
    static constexpr const char* names[]{"none",     "mirror_x", "mirror_y", "mirror_xy",
                                         "diagonal", "rotate2",  "rotate4",  "dihedral"};
    const auto index = static_cast<std::size_t>(symmetry);
    return index < all_symmetries.size() ? names[index] : "unknown";
}

ELEVATION_API Result<Symmetry> symmetry_named(std::string_view name) {
    for (const Symmetry symmetry : all_symmetries) {
        if (name == name_of(symmetry)) {
            return symmetry;
        }
    }
    return Error{ErrorCode::invalid_argument, "symmetry is \"", name,
                 "\", and must be none, mirror_x, mirror_y, mirror_xy, diagonal, rotate2, rotate4 or dihedral"};
}

ELEVATION_API bool allows_symmetry(Symmetry symmetry, Size size) {
    const bool swaps = detail::motions_of(symmetry).back().swap;
    return symmetry <= all_symmetries.back() && (!swaps || size.width == size.height);
}

ELEVATION_API Orbit orbit_of(Tile tile, Symmetry symmetry, Size size) {
    Orbit orbit;
    if (!size.contains(tile) || !allows_symmetry(symmetry, size)) {
        return orbit;
    }
    for (const detail::Motion motion : detail::motions_of(symmetry)) {
        if (const Tile image = motion(tile, size); std::find(orbit.begin(), orbit.end(), image) == orbit.end()) {
            orbit.tiles[orbit.count++] = image;
        }
    }
    return orbit;
}

} // namespace elevation
