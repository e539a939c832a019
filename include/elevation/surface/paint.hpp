#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// What the weights of one tile add up to.
inline constexpr std::int32_t paint_total = 255;

/// What one tile looks like: a mix of up to four of 256 materials, whose numbers mean what the game says. Nothing in
/// the simulation reads it. A `Layer<Paint>` has one for each tile, and is an RG32Uint texture as it lies in memory:
/// `unpack4x8unorm` of the second word gives the weights. The default is material 0 alone, which is not zero bytes.
struct Paint {
    std::array<std::uint8_t, 4> materials{};           ///< Each at most once, and 0 where the weight is.
    std::array<std::uint8_t, 4> weights{255, 0, 0, 0}; ///< Heaviest first; of equals, the lower material.

    /// One material alone.
    [[nodiscard]] static constexpr Paint of(std::uint8_t material) { return {.materials = {material, 0, 0, 0}}; }

    /// From 0 to `paint_total`.
    [[nodiscard]] constexpr std::uint8_t weight_of(std::uint8_t material) const {
        for (std::size_t i = 0; i < materials.size(); ++i) {
            if (materials[i] == material) {
                return weights[i];
            }
        }
        return 0;
    }

    /// Whether the weights add up and are in order, so that equal mixes have equal bytes. The brush keeps it so.
    [[nodiscard]] constexpr bool is_sound() const {
        for (std::size_t i = 1; i < materials.size(); ++i) {
            const bool follows =
                weights[i] < weights[i - 1] || (weights[i] == weights[i - 1] && materials[i] > materials[i - 1]);
            if (weights[i] == 0 ? materials[i] != 0 : !follows) {
                return false;
            }
            for (std::size_t j = 0; j < i; ++j) {
                if (weights[i] != 0 && materials[j] == materials[i]) {
                    return false;
                }
            }
        }
        return weights[0] + weights[1] + weights[2] + weights[3] == paint_total;
    }

    friend constexpr bool operator==(const Paint&, const Paint&) = default;
};

static_assert(sizeof(Paint) == 8);

} // namespace elevation
