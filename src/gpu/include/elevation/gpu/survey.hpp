#pragma once

// Each call does what its namesake on the CPU does, on textures of one size and one device. `out` is none of its
// inputs. A grid that the CPU takes among the options comes as a texture instead, and is an error in the options.

#include <elevation/gpu/texture.hpp>
#include <elevation/survey/contours.hpp>
#include <elevation/survey/layers.hpp>

namespace elevation::gpu {

[[nodiscard]] Status measure_slope(const Texture<float>& heights, double cell_size, const Texture<float>& out);

/// It waits for the GPU, since it takes as many passes as the widest flat needs.
[[nodiscard]] Status find_flow_directions(const Texture<float>& filled, const Texture<std::uint8_t>& out,
                                          std::optional<double> sea_level = {});

/// These wait for the GPU, to report directions that go round in a circle. The rain must be even.
[[nodiscard]] Status accumulate_flow(const Texture<std::uint8_t>& directions, const Texture<float>& out);
[[nodiscard]] Status accumulate_runoff(const Texture<std::uint8_t>& directions, double cell_size,
                                       const Texture<float>& out, const Rainfall& rainfall = {});

/// Each may be absent. Their values are not checked.
struct WaterTableTextures {
    Texture<float> rainfall_pattern{};
    Texture<float> drainage{};
    Texture<float> natural_ground{};
};

[[nodiscard]] Status find_water_table(const Texture<float>& heights, const Texture<float>& water_level,
                                      double cell_size, const Texture<float>& out, const Rainfall& rainfall = {},
                                      const WaterTableOptions& options = {}, const WaterTableTextures& more = {});

/// Each may be absent, but `pollution` goes with `max_pollution`.
struct BuildabilityTextures {
    Texture<float> sea_passes{};
    Texture<std::uint8_t> protected_land{};
    Texture<float> pollution{};
};

[[nodiscard]] Status rate_buildability(const Texture<float>& heights, const Texture<float>& filled,
                                       const Texture<float>& slope, const Texture<WaterKind>& water,
                                       const Texture<float>& out, const BuildabilityOptions& options = {},
                                       const BuildabilityTextures& more = {});

[[nodiscard]] Status spread_ground_pollution(const Texture<float>& heights, double cell_size,
                                             std::span<const PollutionSource> sources, const Texture<float>& out);

/// The part of a contour that crosses one cell, in tiles, with higher ground on its left.
struct ContourSegment {
    float start_x = 0;
    float start_y = 0;
    float end_x = 0;
    float end_y = 0;
    float height = 0;
};

/// The lines of `find_contours`, not joined and in no order. They stay on the GPU.
class ContourSegments {
public:
    ContourSegments() = default;

    /// `max_points` limits the segments. It waits for the GPU, to learn how many there are.
    [[nodiscard]] static Result<ContourSegments> create(const Texture<float>& heights,
                                                        const ContourOptions& options = {});

    [[nodiscard]] std::uint32_t size() const { return buffer_ ? count_ : 0; }

    /// A vertex or storage buffer of `size()` segments. Null if there are none.
    [[nodiscard]] WGPUBuffer buffer() const { return buffer_.get(); }

    [[nodiscard]] Result<Buffer<ContourSegment>> read(Allocator allocator = {}) const;

private:
    Device device_;
    host::Shared<WGPUBuffer> buffer_;
    std::uint32_t count_ = 0;
};

} // namespace elevation::gpu
