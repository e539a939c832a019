#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/samples.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/detail/water/state.hpp>

namespace elevation {

/// The bits of `WaterOptions::open`: where water may leave.
namespace water_exit {
inline constexpr std::uint8_t east = 0x01;
inline constexpr std::uint8_t north = 0x02;
inline constexpr std::uint8_t west = 0x04;
inline constexpr std::uint8_t south = 0x08;
inline constexpr std::uint8_t holes = 0x10; ///< And missing ground. No sea comes up through them.
inline constexpr std::uint8_t all = 0x1F;
} // namespace water_exit

struct WaterOptions {
    /// The width of a tile in metres: 0.05 to 10,000. Absent: the map's, and with no real scale `1 / smooth_scale`.
    std::optional<double> cell_size{};

    /// Absent: tile centres where the surface has levels, so that cliffs stay sheer, and otherwise corners.
    std::optional<Placement> placement{};

    std::int32_t roughness_1000ths = 35; ///< Manning's n: 1 to 1,000. Concrete is 13, a river 35 and a wood 100.

    /// The metres of depth that flow: 2, 4, 8, 16, 32 or 64. Water may be any deeper, and the rest of it lies still.
    /// It sets the time step, cell size / √(4 g flow_depth), and the top speed, √(g flow_depth / 4): 4.4 m/s for 8.
    std::int32_t flow_depth = 8;

    std::uint8_t open = water_exit::all; ///< The rest are walls.
};

/// The deepest water that `set_depths` takes, in metres.
inline constexpr std::int32_t max_water_depth = 4000;

/// A depth-averaged velocity.
struct WaterCurrent {
    std::int32_t east_mm_per_second = 0;
    std::int32_t north_mm_per_second = 0;

    friend constexpr bool operator==(WaterCurrent, WaterCurrent) = default;
};

/// Water that flows over the ground, by the local-inertial shallow-water equations with Manning's friction.
///
/// It is all integers: volume is exact, and every machine, back end and split into bands gives the same bits. It is
/// stable at any depth and slope. Water that has come to rest takes no time. A sample takes 17 bytes, and no step
/// allocates or needs scratch memory.
///
/// A `Tile` here is the column and row of a sample, and a `Rect` holds tiles. A default or moved-from object has no
/// samples, and each call that can fail says so.
class WaterSimulation {
public:
    WaterSimulation() = default;

    /// Dry ground, rounded to whole units. Heights beyond `max_water_level_mm` are an error.
    [[nodiscard]] static ELEVATION_API Result<WaterSimulation>
    create(const Surface& ground, const WaterOptions& options = {}, Allocator allocator = {});

    /// The same, with the map's cell size and sea level. The sea has yet to come in: `settle` brings it at once.
    [[nodiscard]] static ELEVATION_API Result<WaterSimulation> create(const Map& map, const WaterOptions& options = {},
                                                                      Allocator allocator = {});

    /// Follows an edit to the tiles of `dirty`. Each sample keeps its depth, so raised ground sheds its water.
    [[nodiscard]] ELEVATION_API Status update(const Surface& ground, Rect dirty);

    /// It holds until it is set again.
    [[nodiscard]] ELEVATION_API Status set_weather(const Weather& weather);
    [[nodiscard]] const Weather& weather() const { return state_.weather; }

    [[nodiscard]] ELEVATION_API Result<WaterworkId> add(const Waterwork& work);

    /// Turns a pump off, say, or opens a sluice. A stale id is an `ErrorCode::not_found`.
    [[nodiscard]] ELEVATION_API Status change(WaterworkId id, const Waterwork& work);
    [[nodiscard]] ELEVATION_API Status remove(WaterworkId id);

    /// What went through a waterwork in the last step: negative from `to` toward `at`, and 0 for a stale id.
    [[nodiscard]] ELEVATION_API std::int64_t litres_per_second(WaterworkId id) const;

    /// Replaces all the water by still water of these depths, in units. Holes stay dry.
    [[nodiscard]] ELEVATION_API Status set_depths(Samples<const std::int32_t> depths);

    /// The same in metres. A missing depth is dry.
    [[nodiscard]] ELEVATION_API Status set_depths(Samples<const float> metres);

    /// Tops up every sample of `area` to a level, whether or not water could get there.
    [[nodiscard]] ELEVATION_API Status fill_to(std::int32_t level_mm, Rect area = everywhere);

    /// Adds at once about the water that the weather and the waterworks would bring in the end: the sea, rivers, and
    /// the lakes that they feed. Then it takes `steps` steps, in which the rivers find their speed and width.
    /// They do not count in `steps_taken`. It borrows about 26 bytes a sample.
    [[nodiscard]] ELEVATION_API Status settle(Workspace& workspace, std::int32_t steps = 500);

    /// Runs for `steps` × `step_microseconds()`. Returns bounds on the tiles where water moved: empty once it is still.
    [[nodiscard]] ELEVATION_API Result<Rect> step(Workspace& workspace, std::int64_t steps = 1);

    /// One step, for a job system. `begin_step` splits it into at most `bands` bands of rows, and says how many. Run
    /// each once, in any order or side by side, and then finish. Meanwhile other changes are an `ErrorCode::busy`.
    [[nodiscard]] ELEVATION_API Result<std::int32_t> begin_step(std::int32_t bands);
    [[nodiscard]] ELEVATION_API Status run_band(std::int32_t band, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> finish_step();

    [[nodiscard]] std::int64_t step_microseconds() const { return state_.scale.step_microseconds; }
    [[nodiscard]] std::int64_t steps_taken() const { return state_.steps; }

    /// The number of steps that comes nearest to a time.
    [[nodiscard]] std::int64_t steps_in(std::int32_t seconds) const {
        return (seconds * std::int64_t{1'000'000} + step_microseconds() / 2) / step_microseconds();
    }

    /// In units. Their sum is the height of the water's surface. The views last as long as this object.
    [[nodiscard]] Samples<const std::int32_t> depths() const { return {state_.view(state_.depth), placement_}; }
    [[nodiscard]] Samples<const std::int32_t> bed() const { return {state_.view(state_.bed), placement_}; }

    /// False off the map and in a hole, where `bed` holds no height.
    [[nodiscard]] bool has_ground(Tile sample) const {
        return size().contains(sample) && detail::is_water_bed(bed().cells()[sample]);
    }

    /// Zero off the map and on dry ground.
    [[nodiscard]] ELEVATION_API WaterCurrent current_at(Tile sample) const;

    [[nodiscard]] Size size() const { return state_.depth.empty() ? Size{} : state_.size; } ///< In samples.
    [[nodiscard]] double cell_size() const { return cell_size_; }

    /// The sum of the depths.
    [[nodiscard]] ELEVATION_API std::int64_t volume() const;
    [[nodiscard]] const WaterLedger& ledger() const { return state_.ledger; }

    /// Everything, with the bed, as bytes that are the same on every machine.
    [[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> save(Allocator allocator = {}) const;

    /// `tiles` is the size of the map. Every `WaterworkId` means what it did.
    [[nodiscard]] static ELEVATION_API Result<WaterSimulation> restore(std::span<const std::byte> saved, Size tiles,
                                                                       Allocator allocator = {});

    /// Of all that `save` writes, for lockstep peers to compare.
    [[nodiscard]] ELEVATION_API std::uint64_t hash() const;

    /// The library's own.
    [[nodiscard]] const detail::WaterState& internal() const { return state_; }
    [[nodiscard]] detail::WaterState& internal() { return state_; }

private:
    [[nodiscard]] static ELEVATION_API Result<WaterSimulation> make(Size tiles, const WaterOptions& options,
                                                                    Allocator allocator);

    detail::WaterState state_;
    double cell_size_ = 0;
    Placement placement_ = Placement::corners;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/bed.ipp>
#include <elevation/detail/water/saving.ipp>
#include <elevation/detail/water/settling.ipp>
#include <elevation/detail/water/simulation.ipp>
#endif
