#include <elevation/detail/base/digest.hpp>
#include <elevation/water/pollution.hpp>

#include "promises.hpp"

#include <vector>

namespace elevation::fuzz {
namespace {

/// That of the fixtures.
constexpr Size tiles{12, 7};

/// Whatever is restored saves as it was, and runs with its volume balanced.
void restore_water(std::span<const std::byte> saved) {
    Result<WaterSimulation> water = WaterSimulation::restore(saved, tiles);
    if (!water) {
        return;
    }
    promise(same_bytes(*water->save(), saved), "restored water saves as it was");
    Workspace workspace;
    Result<PollutionSimulation> pollution = PollutionSimulation::create(*water);
    const Outfall outfall{{3, 3}, 1'000'000'000};
    promise(water->step(workspace, 8).ok() && pollution->follow(*water, {&outfall, 1}).ok(), "restored water runs");
    promise(water->settle(workspace, 2).ok(), "restored water settles");
    promise(water->volume() == water->ledger().balance(), "the ledger balances");
}

void restore_pollution(std::span<const std::byte> saved) {
    Workspace workspace;
    Result<WaterSimulation> water = WaterSimulation::create(Surface{.tiers = {.size = tiles}}, {.cell_size = 100});
    promise(water->fill_to(2000, {2, 2, 5, 5}).ok() && water->step(workspace, 50).ok(), "water runs");
    if (Result<PollutionSimulation> pollution = PollutionSimulation::restore(saved, *water)) {
        promise(same_bytes(*pollution->save(), saved), "restored pollution saves as it was");
        promise(water->step(workspace, 12).ok() && pollution->follow(*water).ok(), "restored pollution runs");
    }
}

} // namespace
} // namespace elevation::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    fuzz::restore_water(input);
    if (size >= 8) {
        // With the checksum put right, mutations reach the body.
        std::vector<std::byte> sealed{input.begin(), input.end()};
        detail::write_number(&sealed[size - 8], detail::Digest::of(input.first(size - 8)));
        fuzz::restore_water(sealed);
        fuzz::restore_pollution(sealed);
    }
    return 0;
}
