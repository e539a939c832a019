#include "peers/pipe_model.hpp"

#include <algorithm>
#include <memory>

namespace elevation::bench {
namespace {

constexpr float damping = 0.995F;
constexpr float wall = 1e6F;

struct Pipes {
    Size size;
    std::ptrdiff_t stride;
    float gain;
    const float* bed;
    float* depth;
    float* const* pipes;
};

/// Each pipe holds the depth that it takes from its cell in a step.
ELEVATION_INLINE void fill_pipes(std::int32_t width, std::ptrdiff_t stride, float gain, const float* __restrict bed,
                                 const float* __restrict depth, float* __restrict east, float* __restrict north,
                                 float* __restrict west, float* __restrict south) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        const float surface = bed[x] + depth[x];
        const float e = std::max(east[x] * damping + gain * (surface - bed[x + 1] - depth[x + 1]), 0.0F);
        const float n = std::max(north[x] * damping + gain * (surface - bed[x + stride] - depth[x + stride]), 0.0F);
        const float w = std::max(west[x] * damping + gain * (surface - bed[x - 1] - depth[x - 1]), 0.0F);
        const float s = std::max(south[x] * damping + gain * (surface - bed[x - stride] - depth[x - stride]), 0.0F);
        const float share = std::min(depth[x] / (e + n + w + s + 1e-12F), 1.0F);
        east[x] = e * share;
        north[x] = n * share;
        west[x] = w * share;
        south[x] = s * share;
    }
}

ELEVATION_INLINE void empty_pipes(std::int32_t width, std::ptrdiff_t stride, float* __restrict depth,
                                  const float* __restrict east, const float* __restrict north,
                                  const float* __restrict west, const float* __restrict south) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        const float in = east[x - 1] + north[x - stride] + west[x + 1] + south[x + stride];
        depth[x] = std::max(depth[x] + in - (east[x] + north[x] + west[x] + south[x]), 0.0F);
    }
}

ELEVATION_INLINE void step_pipes(const Pipes& model) {
    float* const* const pipes = model.pipes;
    for (std::ptrdiff_t row = 0; row < model.size.height * model.stride; row += model.stride) {
        fill_pipes(model.size.width, model.stride, model.gain, model.bed + row, model.depth + row, pipes[0] + row,
                   pipes[1] + row, pipes[2] + row, pipes[3] + row);
    }
    for (std::ptrdiff_t row = 0; row < model.size.height * model.stride; row += model.stride) {
        empty_pipes(model.size.width, model.stride, model.depth + row, pipes[0] + row, pipes[1] + row, pipes[2] + row,
                    pipes[3] + row);
    }
}

#if defined(__x86_64__) && defined(__GNUC__)
__attribute__((target("avx2,fma"))) void step_avx2(const Pipes& model) { step_pipes(model); }
__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma"))) void step_avx512(const Pipes& model) {
    step_pipes(model);
}
#else
void step_avx2(const Pipes& model) { step_pipes(model); }
void step_avx512(const Pipes& model) { step_pipes(model); }
#endif

} // namespace

PipeModel::PipeModel(Grid<const float> bed, Grid<const float> depth, float cell_size, float seconds)
    : size_(bed.size()), stride_((bed.width() + 32) / 16 * 16),
      gain_(9.81F * seconds * seconds / cell_size / cell_size) {
    // Every row starts on a cache line.
    const std::size_t cells = static_cast<std::size_t>(stride_ * (size_.height + 2) + 16);
    memory_.resize(6 * cells + 16);
    void* start = memory_.data();
    std::size_t room = memory_.size() * sizeof(float);
    bed_ = static_cast<float*>(std::align(64, 6 * cells * sizeof(float), start, room));
    depth_ = bed_ + cells;
    for (std::size_t i = 0; i < 4; ++i) {
        pipes_[i] = bed_ + (2 + i) * cells;
    }
    std::fill_n(bed_, cells, wall);
    for (std::int32_t y = 0; y < size_.height; ++y) {
        std::copy_n(bed.row(y), size_.width, bed_ + cell({0, y}));
        std::copy_n(depth.row(y), size_.width, depth_ + cell({0, y}));
    }
}

void PipeModel::step(Backend backend) {
    const std::size_t first = cell({0, 0});
    float* const pipes[4]{pipes_[0] + first, pipes_[1] + first, pipes_[2] + first, pipes_[3] + first};
    const Pipes model{size_, stride_, gain_, bed_ + first, depth_ + first, pipes};
    backend == Backend::avx512 ? step_avx512(model) : backend == Backend::avx2 ? step_avx2(model) : step_pipes(model);
}

} // namespace elevation::bench
