#include <elevation/core/validate.hpp>
#include <elevation/io/map_files.hpp>

#include "map_source.hpp"
#include "place.hpp"
#include "projection.hpp"
#include "system/file_system.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::detail {
namespace {

/// Of a cell. Text files round their coordinates.
constexpr double most_misfit = 0.02;
constexpr double farthest_piece = 1e8;

} // namespace

Status Mosaic::open(std::span<const std::string_view> paths) {
    if (paths.empty()) {
        return Error{ErrorCode::invalid_argument, "there are no heightmaps to join"};
    }
    if (options_.range) {
        return Error{ErrorCode::invalid_argument,
                     "the option range would stretch each file apart, so they cannot be joined"};
    }
    ReadOptions as_it_is = options_;
    as_it_is.fill_gaps = false;
    Rect samples;
    for (const std::string_view path : paths) {
        Heightmap heightmap;
        Map map;
        ELEVATION_TRY(assign(heightmap, load_heightmap(path, as_it_is, allocator_)));
        ELEVATION_TRY(naming(path, assign(map, to_map(std::move(heightmap), allocator_))));
        ELEVATION_TRY(naming(path, add(path, map)));
        samples = samples.joined(pieces_.back().samples);
    }
    // So far, all is measured from the first file.
    const Size first = pieces_.front().samples.size();
    const TileSides sides = sides_at(frame, {(first.width - 1) / 2.0, (first.height - 1) / 2.0},
                                     {(samples.x0 + samples.x1 - 1) / 2.0, (samples.y0 + samples.y1 - 1) / 2.0});
    const Map of_first = std::move(frame);
    frame = {};
    ELEVATION_TRY(copy_scale_and_place(of_first, {samples.x0, samples.y0}, frame, allocator_));
    set_sides(frame, options_.cell_size != 0 ? sides_of(frame) : sides);
    for (Piece& piece : pieces_) {
        piece.samples = moved_by(piece.samples, -samples.x0, -samples.y0);
    }
    bounds = Rect::of({samples.size().width - 1, samples.size().height - 1});
    return {};
}

Status Mosaic::add(std::string_view path, const Map& map) {
    const Georeference& place = map.georeference;
    if (place.empty()) {
        return Error{ErrorCode::impossible, "it does not say where it lies, so it cannot be joined to others"};
    }
    if (pieces_.empty()) {
        ELEVATION_TRY(copy_scale_and_place(map, {}, frame, allocator_));
        full_turn_ = full_turn_of(system_of_map(map));
    }
    const Georeference& grid = frame.georeference;
    const auto refuse = [this](const auto&... parts) {
        return Error{ErrorCode::impossible, parts..., pieces_.front().path, ": warp them to one grid with gdalwarp"};
    };
    if (!is_same_system(system_of_map(map), system_of_map(frame))) {
        return refuse("its coordinate system is not that of ");
    }
    if (magnitude(place.step_x / grid.step_x - 1) * map.size.width > most_misfit ||
        magnitude(place.step_y / grid.step_y - 1) * map.size.height > most_misfit) {
        return refuse("its cell size is ", place.step_x, " x ", place.step_y, ", and not the ", grid.step_x, " x ",
                      grid.step_y, " of ");
    }
    if (magnitude(map.smooth_scale * map.cell_size / (frame.smooth_scale * frame.cell_size) - 1) > 1e-5) {
        return refuse("its heights are not in the unit of ");
    }
    // Either side of the antimeridian, the nearer way round counts.
    const double east = place.west - grid.west;
    const Point2 corner{(full_turn_ > 0 ? std::remainder(east, full_turn_) : east) / grid.step_x,
                        (place.south - grid.south) / grid.step_y};
    if (larger(magnitude(corner.x), magnitude(corner.y)) > farthest_piece) {
        return refuse("it lies over ", farthest_piece, " cells from ");
    }
    const Tile first = tile_at({corner.x + 0.5, corner.y + 0.5});
    if (const double off = larger(magnitude(corner.x - first.x), magnitude(corner.y - first.y)); off > most_misfit) {
        return refuse("its samples lie ", std::round(off * 100) / 100, " of a cell off the grid of ");
    }
    pieces_.push_back({std::string{path}, Rect::at(first, map.size.corners())});
    return {};
}

Result<PaintedMap> Mosaic::read(Rect area) {
    PaintedMap part;
    Map& map = part.map;
    map.size = area.size();
    ELEVATION_TRY(admit(limits_, map.size.width, map.size.height, sizeof(float) + 1));
    ELEVATION_TRY(copy_scale_and_place(frame, {area.x0, area.y0}, map, allocator_));
    ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), missing_height, allocator_)));
    for (const Piece& piece : pieces_) {
        ELEVATION_TRY(paste(piece, Rect::at({area.x0, area.y0}, map.size.corners()), map.smooth));
    }
    ELEVATION_TRY(block_missing_ground(map, allocator_));
    return part;
}

Status Mosaic::paste(const Piece& piece, Rect samples, CornerGrid<float> out) {
    const Rect shared = piece.samples.clipped(samples);
    if (shared.empty()) {
        return {};
    }
    Heightmap file;
    ELEVATION_TRY(assign(file, load_heightmap(piece.path, options_, allocator_)));
    if (file.heights.size() != piece.samples.size()) {
        return Error{ErrorCode::io, piece.path, ": it changed while it was being read"};
    }
    double worst = 0;
    for (std::int32_t y = shared.y0; y < shared.y1; ++y) {
        for (std::int32_t x = shared.x0; x < shared.x1; ++x) {
            const float height = file.heights[{x - piece.samples.x0, y - piece.samples.y0}];
            float& joined = out[{x - samples.x0, y - samples.y0}];
            joined = is_missing(joined) ? height : joined;
            worst = is_missing(height) ? worst : larger(worst, magnitude(double{joined} - height));
        }
    }
    if (worst == 0 || std::exchange(has_warned_, true)) {
        return {};
    }
    return options_.warnings->push_back(Error{ErrorCode::ambiguous, piece.path, ": it differs by up to ", worst,
                                              " from a file that it overlaps, and the one named first counts"});
}

bool Mosaic::has_gap_in(Rect area) const {
    // A gap has a first sample, just past the area's edge or some piece's in each direction.
    std::vector<std::int32_t> columns{area.x0};
    std::vector<std::int32_t> rows{area.y0};
    const auto note = [](std::vector<std::int32_t>& starts, std::int32_t start, std::int32_t last) {
        if (start > starts.front() && start <= last && std::find(starts.begin(), starts.end(), start) == starts.end()) {
            starts.push_back(start);
        }
    };
    for (const Piece& piece : pieces_) {
        note(columns, piece.samples.x1, area.x1);
        note(rows, piece.samples.y1, area.y1);
    }
    for (const std::int32_t y : rows) {
        for (const std::int32_t x : columns) {
            if (std::none_of(pieces_.begin(), pieces_.end(), [x, y](const Piece& piece) {
                    return piece.samples.contains({x, y});
                })) {
                return true;
            }
        }
    }
    return false;
}

} // namespace elevation::detail
