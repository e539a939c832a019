#pragma once

#include <elevation/core/backend.hpp>
#include <elevation/core/grid.hpp>

#include <vector>

namespace elevation::bench {

/// The virtual-pipe model that games use (Mei, Decaudin and Hu, 2007), as plain loops over floats that the compiler
/// makes vectors of. It has walls for edges, damping for friction, and finds no velocities.
class PipeModel {
public:
    /// In metres.
    PipeModel(Grid<const float> bed, Grid<const float> depth, float cell_size, float seconds);

    /// With the loops as they are compiled for the instruction set of `backend`.
    void step(Backend backend);

private:
    [[nodiscard]] std::size_t cell(Tile at) const { return static_cast<std::size_t>((at.y + 1) * stride_ + 16 + at.x); }

    Size size_;
    std::ptrdiff_t stride_;
    float gain_;
    std::vector<float> memory_;
    float* bed_;
    float* depth_;
    float* pipes_[4];
};

} // namespace elevation::bench
