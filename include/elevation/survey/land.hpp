#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/survey/layers.hpp>
#include <elevation/survey/slope.hpp>

namespace elevation {

/// All that the layers are made from. It owns nothing. Its optional grids have the size of `heights`, though
/// demand and zoning may be by the tile.
struct LandInputs {
    Samples<const float> heights{}; ///< Metres.
    double cell_size = 0;           ///< Metres, such as `Map::cell_size`. It must be set.
    std::span<const PollutionSource> sources{};
    Rainfall rainfall{};
    SurfaceWaterOptions water{};
    WaterTableOptions water_table{};
    BuildabilityOptions buildability{};
    WaterPollutionOptions water_pollution{};
    LandValueOptions land_value{};
};

namespace detail {

struct LandGrids {
    Layer<float> slope{};
    Layer<float> filled{};
    Layer<std::uint8_t> outer_gaps{};
    Layer<float> sea_passes{};
    bool has_own_passes = false; ///< Otherwise those two are not kept up, and `filled` stands in for the passes.
    Layer<std::uint8_t> directions{};
    Layer<float> runoff{};
    Layer<float> load{};
    Layer<WaterKind> water{};
    Layer<float> water_level{};
    Layer<float> natural_ground{};
    Layer<float> resting_table{};
    Layer<float> water_table{};
    Layer<float> buildability{};
    Layer<float> ground_pollution{};
    Layer<float> water_pollution{};
    Layer<std::uint8_t> appeal{};
    Layer<std::int32_t> nearness{};
    Layer<float> view{};
    Layer<float> land_value{};
    Layer<std::uint8_t> marks{}; ///< Zeros between stages, so that none has to clear a whole grid.
};

/// Every number in a `LandInputs`, and which of its optional parts are there.
using LandSettings = std::array<double, 34>;

/// The demand in every zone that a byte can name.
using ZoneDemand = std::array<double, 256>;

} // namespace detail

/// Every layer of a survey, kept up to date. Each is what its pure function gives. It holds 65 bytes a sample, and
/// no view of its inputs.
class Land {
public:
    Land() = default;

    [[nodiscard]] ELEVATION_API static Result<Land> create(const LandInputs& inputs, Workspace& workspace,
                                                           Allocator allocator = {});

    /// Brings every layer up to date, however far downstream the change reaches. `dirty` holds the tiles on which any
    /// grid of `inputs` has changed; changes to the sources, `zone_demand` and the settings are noticed without it. The
    /// layers then equal those of `create` on the same `natural_ground()`: integers exactly, and floats within 1e-5 of
    /// their value or of 1.
    ///
    /// Returns the tiles outside which no layer changed, for `PackOptions::area`. New settings, or a change in
    /// which heights are missing, recompute everything; a new `zone_demand`, only the value of the zones that it
    /// changes. Allocates nothing unless the sources have grown in number.
    [[nodiscard]] ELEVATION_API Result<Rect> update(const LandInputs& inputs, Rect dirty, Workspace& workspace);

    /// What any call here needs of a workspace, for this many samples.
    [[nodiscard]] ELEVATION_API static std::size_t scratch_bytes(Size samples);

    /// In samples.
    [[nodiscard]] Size size() const { return grids_.slope.size(); }

    /// The views last as long as this object.
    [[nodiscard]] Samples<const float> slope() const { return placed(grids_.slope); }
    [[nodiscard]] Samples<const float> filled() const { return placed(grids_.filled); }
    [[nodiscard]] Samples<const std::uint8_t> directions() const { return placed(grids_.directions); }
    [[nodiscard]] Samples<const float> runoff() const { return placed(grids_.runoff); }
    [[nodiscard]] Samples<const WaterKind> water() const { return placed(grids_.water); }
    [[nodiscard]] Samples<const float> water_table() const { return placed(grids_.water_table); }
    [[nodiscard]] Samples<const float> buildability() const { return placed(grids_.buildability); }
    [[nodiscard]] Samples<const float> ground_pollution() const { return placed(grids_.ground_pollution); }
    [[nodiscard]] Samples<const float> water_pollution() const { return placed(grids_.water_pollution); }
    [[nodiscard]] Samples<const float> land_value() const { return placed(grids_.land_value); }

    /// The height of open water. Missing on dry land.
    [[nodiscard]] Samples<const float> water_level() const { return placed(grids_.water_level); }

    /// What the water table lies under. Store it with a saved game, for `WaterTableOptions::natural_ground`.
    [[nodiscard]] Samples<const float> natural_ground() const { return placed(grids_.natural_ground); }

private:
    template <class T>
    [[nodiscard]] Samples<const T> placed(const Layer<T>& layer) const {
        return {layer.grid(), placement_};
    }

    detail::LandGrids grids_;
    detail::LandSettings settings_{};
    detail::ZoneDemand zone_demand_{};
    Buffer<PollutionSource> sources_;
    Placement placement_ = Placement::corners;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/land/land.ipp>
#endif
