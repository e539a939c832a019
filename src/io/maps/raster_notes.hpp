#pragma once

// What a raster's own tags, and the files beside it, say about its samples.

#include <elevation/formats/heightmap.hpp>

#include <string>

namespace elevation::detail {

/// The outer corner of the first pixel, and the steps from there, in the order that GDAL lists them.
struct PixelTransform {
    double x = 0;
    double x_per_column = 0;
    double x_per_row = 0;
    double y = 0;
    double y_per_column = 0;
    double y_per_row = 0;

    /// For figures that gave the middle of the first pixel.
    void move_to_corner() {
        x -= (x_per_column + x_per_row) / 2;
        y -= (y_per_column + y_per_row) / 2;
    }
};

/// How a picture lies on the ground.
struct PictureTurn {
    bool rows_run_north = false; ///< Or south: a quarter turn.
    bool east_first = false;
    bool north_first = true;
};

struct RasterNotes {
    std::optional<PixelTransform> transform{};
    PictureTurn turn{};              ///< Where there is no transform.
    bool has_control_points = false; ///< Scattered ones, in place of a transform.

    std::string system{};                     ///< As `read_coordinate_system` takes it.
    std::optional<Error> system_fault{};      ///< Why there is none, though the file has one.
    CellUnit cell_unit = CellUnit::automatic; ///< From a .prj that gives no more than that.

    std::optional<double> no_data{}; ///< Before `scale` and `offset`.
    double scale = 1;
    double offset = 0;
    std::string unit{}; ///< Of the heights.

    [[nodiscard]] bool is_scaled() const { return scale != 1 || offset != 0; }
};

/// The files beside a raster. Each is empty if there is none.
struct Sidecars {
    std::span<const std::byte> prj{};
    std::span<const std::byte> world{}; ///< .tfw and its like.
    std::span<const std::byte> aux{};   ///< GDAL's .aux.xml.
    std::span<const std::byte> mask{};  ///< GDAL's .msk.

    [[nodiscard]] bool empty() const { return prj.empty() && world.empty() && aux.empty() && mask.empty(); }
};

/// A number as GDAL prints it. "nan" and "inf" are `missing_height`.
[[nodiscard]] std::optional<double> number_in(std::string_view words);

/// Adds the scale, offset and unit in the XML of a TIFF's tag.
[[nodiscard]] Status note_gdal_metadata(std::string_view xml, RasterNotes& notes);

/// As in GDAL, the .aux.xml outweighs what `notes` holds. The other files only fill gaps in it.
[[nodiscard]] Status note_sidecars(const Sidecars& sidecars, RasterNotes& notes);

} // namespace elevation::detail
