#pragma once

#include <elevation/core/samples.hpp>
#include <elevation/survey/drainage.hpp>

#include "cli/command.hpp"
#include "cli/mover_files.hpp"
#include "picture/map_picture.hpp"

#include <variant>

namespace elevation::cli {

/// The options that `layer` and `render` pass on to a layer.
struct LayerRequest {
    std::vector<Tile> at{};
    std::optional<double> radius{}; ///< In tiles.
    bool flying = false;
    MoverFiles mover{};
    bool toward = false;
    std::vector<Trip> routes{};        ///< For `render`, which shares `mover` with the layer.
    std::optional<double> sea_level{}; ///< In metres.
    double rain = Rainfall{}.depth;    ///< In metres a year.
};

/// A computed layer: its values for `layer`, and its colours for `render`.
struct LayerGrid {
    std::variant<Layer<std::uint8_t>, Layer<std::uint32_t>, Layer<float>> values{};
    Placement placement = Placement::tile_centres;
    std::optional<std::int64_t> missing{};           ///< The integer that means no data. For floats it is NaN.
    std::function<picture::Colour(double)> colour{}; ///< Of a value that is not missing.
    std::vector<picture::LegendEntry> legend{};
    picture::Tint cover{};                                 ///< Where it is not clear, it is drawn in place of `colour`.
    std::function<void(picture::MapPicture&)> draw_over{}; ///< Adds lines and labels, if the layer has any.

    /// Nothing where there is no data. A grid of corners answers with the tile's south-west one.
    [[nodiscard]] std::optional<double> value_at(Tile tile) const;

    /// Sets `colour` and `legend` to a scale from the lowest value to the highest.
    void colour_by_range(std::vector<picture::Colour> stops);
};

struct LayerKind {
    const char* name;
    const char* meaning; ///< For `--help`, and the title of the legend.
    LayerGrid (*compute)(const Map& map, const LayerRequest& request, Workspace& workspace);
    bool has_contours = false; ///< Whether `render` draws contours over it unasked.
};

/// Each file of layers lists its own.
[[nodiscard]] std::span<const LayerKind> terrain_layers();
[[nodiscard]] std::span<const LayerKind> rts_layers();
[[nodiscard]] std::span<const LayerKind> survey_layers();

/// The error lists the names.
[[nodiscard]] const LayerKind& layer_named(const std::string& name);

/// The options of `LayerRequest`, and a list of the layers for `--help`. An option that does nothing to the layer
/// called `name` is refused. With `marks_tiles`, `--at` is of use with any layer or none.
void add_layer_options(Command& command, LayerRequest& request, const std::string& name, bool marks_tiles = false);

/// The tiles of `--at`, which must be on the map, or else the map's starts.
[[nodiscard]] std::vector<Tile> sources_of(const Map& map, const LayerRequest& request);

} // namespace elevation::cli
