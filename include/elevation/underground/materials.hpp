#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// What a place below the surface holds. The numbers never change.
enum class DigMaterial : std::uint8_t {
    air = 0,
    topsoil = 1,
    clay = 2,
    sand = 3,
    gravel = 4,
    soft_rock = 5,
    hard_rock = 6,
    fill = 7, ///< Earth that was put there.
    water_main = 8,
    sewer = 9,
    gas_main = 10,
    cable = 11,
    culvert = 12,
    tunnel = 13,
};

inline constexpr std::size_t material_count = 14;

/// Soil, rock or fill.
[[nodiscard]] constexpr bool is_earth(DigMaterial material) {
    return material > DigMaterial::air && material <= DigMaterial::fill;
}

/// A utility line, a culvert or a tunnel.
[[nodiscard]] constexpr bool is_conduit(DigMaterial material) {
    return material > DigMaterial::fill && material <= DigMaterial::tunnel;
}

/// In lower case, such as "soft rock".
[[nodiscard]] constexpr const char* name_of(DigMaterial material) {
    constexpr std::array<const char*, material_count> names{"air",       "topsoil",   "clay",    "sand",       "gravel",
                                                            "soft rock", "hard rock", "fill",    "water main", "sewer",
                                                            "gas main",  "cable",     "culvert", "tunnel"};
    return material <= DigMaterial::tunnel ? names[static_cast<std::size_t>(material)] : "unknown material";
}

/// A figure for each material.
template <class T>
struct PerMaterial {
    std::array<T, material_count> values{};

    [[nodiscard]] constexpr T& operator[](DigMaterial material) { return values[static_cast<std::size_t>(material)]; }
    [[nodiscard]] constexpr T operator[](DigMaterial material) const {
        return values[static_cast<std::size_t>(material)];
    }

    friend constexpr bool operator==(const PerMaterial&, const PerMaterial&) = default;
};

inline constexpr std::uint32_t max_conduit_id = (1U << 22U) - 1;

/// One line, culvert or tunnel. All that is laid under the same kind and id is one conduit, and may branch.
struct Conduit {
    DigMaterial kind = DigMaterial::air;
    std::uint32_t id = 0; ///< Your own number for it: 0 to `max_conduit_id`.

    friend constexpr bool operator==(Conduit, Conduit) = default;
};

} // namespace elevation
