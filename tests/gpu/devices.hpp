#pragma once

#include <elevation/detail/base/random.hpp>
#include <elevation/gpu.hpp>

#include "common/countryside.hpp"
#include "support/outcomes.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {

/// A device as an engine makes one, with WebGPU's default limits and no optional feature.
class EngineDevice {
public:
    EngineDevice();
    EngineDevice(const EngineDevice&) = delete;
    EngineDevice& operator=(const EngineDevice&) = delete;
    ~EngineDevice() = default;

    gpu::Device device;
};

/// One of those for all the tests. With no adapter, they fail.
const gpu::Device& shared_device();

template <class T>
gpu::Texture<T> on_gpu(const CornerLayer<T>& layer) {
    return must(gpu::Texture<T>::copy_of(shared_device(), layer));
}

template <class T = float>
gpu::Texture<T> blank_texture(Size size) {
    return must(gpu::Texture<T>::create(shared_device(), size));
}

template <class T>
CornerLayer<T> off_gpu(const gpu::Texture<T>& texture) {
    CornerLayer<T> layer = must(CornerLayer<T>::create(texture.size()));
    must(texture.read(layer));
    return layer;
}

inline double between(detail::Random& random, double low, double high) {
    return low + (high - low) * random.below(1 << 30) / (1 << 30);
}

/// Hills in metres on a grid of 16 m, with this many heights missing.
inline Map hills_with_gaps(std::uint64_t seed, Size tiles, std::int32_t gaps) {
    Workspace workspace;
    Map map = must(program::countryside(seed, tiles, workspace));
    detail::Random random{seed};
    for (std::int32_t i = 0; i < gaps; ++i) {
        map.smooth.cells()[static_cast<std::size_t>(random.below((tiles.width + 1) * (tiles.height + 1)))] =
            missing_height;
    }
    return map;
}

/// The greatest difference, less `share` of the expected value. A value that is missing from only one is far off.
inline double worst_error(std::span<const float> found, std::span<const float> expected, double share = 0) {
    double worst = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (is_missing(found[i]) != is_missing(expected[i])) {
            return 1e30;
        }
        if (!is_missing(expected[i])) {
            worst = std::max(worst, std::abs(double{found[i]} - expected[i]) - share * std::abs(expected[i]));
        }
    }
    return worst;
}

} // namespace elevation::test
