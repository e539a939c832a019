#pragma once

#include <elevation/gpu/texture.hpp>
#include <elevation/water/simulation.hpp>

namespace elevation::gpu {

/// A `WaterSimulation` that steps on the GPU, with its weather and waterworks, to the very bits that the CPU gives.
/// It takes 24 bytes a sample there, and still water takes as long as any other. Copies share it.
///
/// To change the ground, the weather or a waterwork: `read`, change the simulation, and `create` again.
class Water {
public:
    Water() = default;

    /// A copy of `simulation`, which must be between steps.
    [[nodiscard]] static Result<Water> create(const Device& device, const WaterSimulation& simulation);

    /// Submits the steps. It waits only to keep a long run from flooding the queue.
    [[nodiscard]] Status step(std::int64_t steps = 1);

    /// Writes the depths in metres into a texture of the same size, such as the wetness of a `Ground`.
    [[nodiscard]] Status show_depths(const Texture<float>& out) const;

    /// Brings a simulation up to date, with its ledger, as if it had taken the steps itself. It must be as it was at
    /// `create` or after the last `read`.
    [[nodiscard]] Status read(WaterSimulation& simulation);

private:
    struct State;

    std::shared_ptr<State> state_;
};

} // namespace elevation::gpu
