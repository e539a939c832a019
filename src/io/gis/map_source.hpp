#pragma once

// Ground on disk, from which any rectangle can be read as a map: one file, several heightmaps, or a world.

#include <elevation/io/map_parts.hpp>
#include <elevation/surface/paint.hpp>

#include <memory>
#include <string>
#include <vector>

namespace elevation::detail {

struct PaintedMap {
    Map map{};
    Layer<Paint> paint{}; ///< Absent if there is none.
};

class MapSource {
public:
    MapSource() = default;
    MapSource(const MapSource&) = delete;
    MapSource& operator=(const MapSource&) = delete;
    virtual ~MapSource() = default;

    /// `area` lies within `bounds`. The limits are checked before anything is allocated.
    [[nodiscard]] virtual Result<PaintedMap> read(Rect area) = 0;

    [[nodiscard]] Point2 middle() const { return {(bounds.x0 + bounds.x1) / 2.0, (bounds.y0 + bounds.y1) / 2.0}; }

    Rect bounds{};
    Map frame{}; ///< No layers: only the scales, and the place of corner (0, 0).
};

/// Heightmaps that lie on one grid. It reads each once to learn where it lies, and again for each area that it meets.
class Mosaic final : public MapSource {
public:
    struct Piece {
        std::string path{};
        Rect samples{};
    };

    /// Each file is read with `options`, whose `warnings` is not null. `limits` are those of an area.
    Mosaic(const ReadOptions& options, const Limits& limits, Allocator allocator)
        : options_(options), limits_(limits), allocator_(allocator) {}

    [[nodiscard]] Status open(std::span<const std::string_view> paths);
    [[nodiscard]] Result<PaintedMap> read(Rect area) override;

    /// Whether some sample of `area` is in no file.
    [[nodiscard]] bool has_gap_in(Rect area) const;

    [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

private:
    [[nodiscard]] Status add(std::string_view path, const Map& map);
    [[nodiscard]] Status paste(const Piece& piece, Rect samples, CornerGrid<float> out);

    ReadOptions options_;
    Limits limits_;
    Allocator allocator_;
    std::vector<Piece> pieces_;
    double full_turn_ = 0;
    bool has_warned_ = false;
};

/// `options.warnings` is not null. The bounds are exact only as far as `part` needs.
[[nodiscard]] Result<std::unique_ptr<MapSource>> open_world_source(std::string_view path, const PartOptions& part,
                                                                   const ReadOptions& options, Allocator allocator);

[[nodiscard]] inline Rect moved_by(Rect area, std::int32_t x, std::int32_t y) {
    return {area.x0 + x, area.y0 + y, area.x1 + x, area.y1 + y};
}

/// The tiles that resampling reads to make `size` tiles of `extent`.
[[nodiscard]] Rect tiles_to_filter(const MapExtent& extent, Size size);

/// `extent` as a map whose first tile is that of `tiles` sees it.
[[nodiscard]] inline MapExtent seen_from(Rect tiles, const MapExtent& extent) {
    return {{extent.south_west.x - tiles.x0, extent.south_west.y - tiles.y0},
            {extent.north_east.x - tiles.x0, extent.north_east.y - tiles.y0}};
}

/// The tiles that `resample` or `square_cells` ask for in place of `from`, whose sides are as `aspect` to 1.
[[nodiscard]] Result<Size> size_asked(const ReadOptions& options, Size from, double aspect);

/// Less those that apply once the files are joined and cut.
[[nodiscard]] ReadOptions for_each_file(ReadOptions options, Buffer<Error>& warnings);

} // namespace elevation::detail
