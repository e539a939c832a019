#pragma once

// Each contour is walked from end to end, so nothing is joined afterwards. Every sample first gets its band: the
// number of contours at or below it. Open lines start where the bands differ along the rim of the ground. A ring has
// to cross some edge that rises eastwards, so only those crossings carry a mark to say that they have been walked.
// A ridge of no width is not walked along, and the few rings that this leaves with no such edge are found last.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/survey/contour_range.hpp>
#include <elevation/survey/contours.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::survey {

inline constexpr std::int32_t no_band = -1;

struct Extremes {
    float lowest;
    float highest; ///< Below `lowest` if every height is missing.
    bool has_gaps;
};

inline Extremes extremes_of(Grid<const float> heights) {
    const std::int32_t top = detail::same_bits<std::int32_t>((std::numeric_limits<float>::max)());
    std::int32_t lowest = top;
    std::int32_t highest = ~top;
    std::int32_t gaps = 0;
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        const float* const row = heights.row(y);
        for (std::int32_t x = 0; x < heights.width(); ++x) {
            const std::int32_t key = order_of(detail::same_bits<std::int32_t>(row[x]));
            const std::int32_t gap = is_missing(row[x]) ? -1 : 0;
            lowest = smaller(lowest, (key & ~gap) | (top & gap));
            highest = larger(highest, (key & ~gap) | (~top & gap));
            gaps |= gap;
        }
    }
    return {detail::same_bits<float>(order_of(lowest)), detail::same_bits<float>(order_of(highest)), gaps != 0};
}

class ContourTracer {
public:
    ContourTracer(Samples<const float> heights, const ContourRange& range, Scratch& scratch)
        : heights_(heights.cells()), origin_(heights.position(0, 0)), range_(range),
          thresholds_(scratch.take<float>(static_cast<std::size_t>(range.count))),
          bands_(scratch.take_grid<std::int32_t>(heights.size())),
          mark_offsets_(scratch.take_grid<std::uint32_t>(heights.size())) {}

    /// Fills in the bands, and returns a bound on the number of points.
    std::uint64_t count_points() {
        for (std::int32_t i = 0; i < range_.count; ++i) {
            thresholds_[i] = range_.series.threshold(range_.first + i);
        }
        std::uint64_t crossings = 0;
        for (std::int32_t y = 0; y < heights_.height(); ++y) {
            band_row(y);
            crossings += crossings_between(bands_.row(y), bands_.row(y) + 1, heights_.width() - 1);
            crossings += y == 0 ? 0 : crossings_between(bands_.row(y - 1), bands_.row(y), heights_.width());
            number_marks(y);
        }
        return crossings + mark_count_; // Each ring repeats a point, and has a mark of its own.
    }

    Status trace(std::size_t points, bool has_gaps, Scratch& scratch, Contours& out) {
        const auto marks = static_cast<std::size_t>(mark_count_);
        marks_ = scratch.take<std::uint8_t>(marks + 1);
        points_ = scratch.take<Point2>(points + 1);
        ELEVATION_TRY(scratch.status());
        std::memset(marks_, 0, marks + 1);
        ELEVATION_TRY(trace_open_lines(has_gaps, out.lines));
        ELEVATION_TRY(trace_rings(out.lines));
        ELEVATION_TRY(met_a_ridge_ ? trace_rings_behind_ridges(out.lines) : Status{});
        return out.points.assign({points_, point_count_});
    }

private:
    /// Arithmetic finds the nearest contour, and one comparison with it settles the band. Apart, the first loop
    /// vectorises.
    void band_row(std::int32_t y) {
        const float* const row = heights_.row(y);
        std::int32_t* const bands = bands_.row(y);
        const std::int32_t width = heights_.width();
        const float* const thresholds = thresholds_;
        const float bottom = thresholds[0];
        const float top = thresholds[range_.count - 1];
        const double per_metre = 1 / range_.series.interval;
        const double shift = 0.5 - range_.series.height(range_.first) * per_metre;
        const std::int32_t low_key = order_of(detail::same_bits<std::int32_t>(bottom));
        const std::int32_t high_key = order_of(detail::same_bits<std::int32_t>(top));
        for (std::int32_t x = 0; x < width; ++x) {
            const std::int32_t key = clamped(order_of(detail::same_bits<std::int32_t>(row[x])), low_key, high_key);
            bands[x] = static_cast<std::int32_t>(detail::same_bits<float>(order_of(key)) * per_metre + shift);
        }
        for (std::int32_t x = 0; x < width; ++x) {
            bands[x] = is_missing(row[x]) ? no_band : bands[x] + (row[x] >= thresholds[bands[x]] ? 1 : 0);
        }
    }

    static std::uint64_t crossings_between(const std::int32_t* a, const std::int32_t* b, std::int32_t count) {
        std::uint64_t sum = 0;
        for (std::int32_t i = 0; i < count; ++i) {
            sum += static_cast<std::uint32_t>((a[i] | b[i]) < 0 ? 0 : magnitude(a[i] - b[i]));
        }
        return sum;
    }

    /// The mark of contour `i` on the edge east of a sample is that sample's offset plus `i`.
    void number_marks(std::int32_t y) {
        const std::int32_t* const bands = bands_.row(y);
        std::uint32_t* const offsets = mark_offsets_.row(y);
        std::uint64_t count = mark_count_;
        for (std::int32_t x = 0, end = heights_.width() - 1; x < end; ++x) {
            offsets[x] = static_cast<std::uint32_t>(count) - static_cast<std::uint32_t>(bands[x]);
            count += static_cast<std::uint32_t>(larger(bands[x + 1] - bands[x], 0) & ~(bands[x] >> 31));
        }
        mark_count_ = count;
    }

    [[nodiscard]] bool has_ground(Tile cell) const {
        return (bands_.value_or(cell, no_band) | bands_.value_or({cell.x + 1, cell.y}, no_band) |
                bands_.value_or({cell.x, cell.y + 1}, no_band) | bands_.value_or({cell.x + 1, cell.y + 1}, no_band)) >=
               0;
    }

    Status trace_open_lines(bool has_gaps, Buffer<Contour>& lines) {
        const Size cells{heights_.width() - 1, heights_.height() - 1};
        for (std::int32_t y = 0; y < cells.height; ++y) {
            const bool whole_row = has_gaps || y == 0 || y == cells.height - 1;
            const std::int32_t* const south = bands_.row(y);
            const std::int32_t* const north = bands_.row(y + 1);
            for (std::int32_t x = 0; x < cells.width; x += whole_row ? 1 : larger(cells.width - 1, 1)) {
                const std::int32_t band = south[x];
                const bool crossed = ((band ^ south[x + 1]) | (band ^ north[x]) | (band ^ north[x + 1])) != 0;
                if (crossed && (band | south[x + 1] | north[x] | north[x + 1]) >= 0) {
                    ELEVATION_TRY(trace_lines_entering({x, y}, lines));
                }
            }
        }
        return {};
    }

    /// The lines that come into `cell` from where there is no ground.
    Status trace_lines_entering(Tile cell, Buffer<Contour>& lines) {
        const Tile corners[5]{cell, {cell.x + 1, cell.y}, {cell.x + 1, cell.y + 1}, {cell.x, cell.y + 1}, cell};
        const Tile beyond[4]{{cell.x, cell.y - 1}, {cell.x + 1, cell.y}, {cell.x, cell.y + 1}, {cell.x - 1, cell.y}};
        for (std::int32_t side = 0; side < 4; ++side) {
            const Tile high = corners[side];
            const Tile low = corners[side + 1];
            if (bands_[high] > bands_[low] && !has_ground(beyond[side])) {
                for (std::int32_t number = bands_[low]; number < bands_[high]; ++number) {
                    ELEVATION_TRY(walk(high, low, number, lines));
                }
            }
        }
        return {};
    }

    /// Looks for marks that are still clear, which is far quicker than looking at each edge.
    Status trace_rings(Buffer<Contour>& lines) {
        Tile low{};
        for (std::uint32_t mark = 0;; ++mark) {
            const void* const clear = std::memchr(marks_ + mark, 0, static_cast<std::size_t>(mark_count_) + 1 - mark);
            mark = static_cast<std::uint32_t>(static_cast<const std::uint8_t*>(clear) - marks_);
            if (mark == mark_count_) {
                return {};
            }
            low = edge_of(mark, low.y);
            ELEVATION_TRY(walk({low.x + 1, low.y}, low, static_cast<std::int32_t>(mark - mark_offsets_[low]), lines));
        }
    }

    /// The west end of the edge that owns `mark`, which is in row `y` or north of it.
    [[nodiscard]] Tile edge_of(std::uint32_t mark, std::int32_t y) const {
        const auto starts_by = [&](Tile at) {
            return mark_offsets_[at] + static_cast<std::uint32_t>(bands_[at]) <= mark;
        };
        while (y + 1 < heights_.height() && starts_by({0, y + 1})) {
            ++y;
        }
        std::int32_t x = 0;
        for (std::int32_t span = heights_.width() - 1; span > 1; span -= span / 2) {
            x += starts_by({x + span / 2, y}) ? span / 2 : 0;
        }
        return {x, y};
    }

    /// A ring with no mark turns back at the east end of some ridge, coming from its north side.
    Status trace_rings_behind_ridges(Buffer<Contour>& lines) {
        for (std::int32_t y = 1; y + 1 < heights_.height(); ++y) {
            const std::int32_t* const south = bands_.row(y - 1);
            const std::int32_t* const bands = bands_.row(y);
            const std::int32_t* const north = bands_.row(y + 1);
            for (std::int32_t x = 1; x < heights_.width(); ++x) {
                const std::int32_t beside = larger(larger(south[x - 1], south[x]), larger(north[x - 1], north[x]));
                if (smaller(bands[x - 1], bands[x]) <= beside || north[x] == no_band) {
                    continue;
                }
                if (const std::uint32_t steps = steps_round_unmarked_ring({x, y}); steps != 0) {
                    ELEVATION_TRY(walk({x, y}, {x, y + 1}, bands[x] - 1, lines, steps));
                }
            }
        }
        return {};
    }

    /// 0 unless such a ring turns back at `start`, and at no sample before it in the order of rows.
    [[nodiscard]] std::uint32_t steps_round_unmarked_ring(Tile start) const {
        const float threshold = thresholds_[bands_[start] - 1];
        const Tile north{start.x, start.y + 1};
        CutEdge edge{start, north, heights_[start], heights_[north]};
        if (!turn_at_ridge(heights_, threshold, edge)) {
            return 0;
        }
        for (std::uint32_t steps = 1; edge.high.x <= edge.low.x; ++steps) {
            if (edge.high == start && edge.low == north) {
                return steps;
            }
            const bool is_earlier =
                edge.low.y > edge.high.y && std::pair{edge.high.y, edge.high.x} < std::pair{start.y, start.x};
            if (turn_at_ridge(heights_, threshold, edge) ? is_earlier : !cross_cell(heights_, threshold, edge)) {
                break;
            }
        }
        return 0;
    }

    /// A ring with no mark closes after `steps`.
    Status walk(Tile high, Tile low, std::int32_t number, Buffer<Contour>& lines, std::uint32_t steps = UINT32_MAX) {
        const Grid<const float> heights = heights_;
        const Grid<const std::uint32_t> offsets = mark_offsets_;
        const Point2 origin = origin_;
        const float threshold = thresholds_[number];
        std::uint8_t* const marks = marks_;
        Point2* const first = points_ + point_count_;
        Point2* next = first;
        bool met_a_ridge = met_a_ridge_;
        CutEdge edge{high, low, heights[high], heights[low]};
        const auto advance = [&] {
            const bool turned = turn_at_ridge(heights, threshold, edge);
            met_a_ridge = met_a_ridge || turned;
            return turned || cross_cell(heights, threshold, edge);
        };
        bool closed = false;
        do {
            closed = steps-- == 0;
            const Point2 point = edge.point(threshold);
            *next = {point.x + origin.x, point.y + origin.y};
            next += next == first || *next != next[-1] ? 1 : 0;
            if (edge.high.x > edge.low.x) {
                std::uint8_t& mark = marks[offsets[edge.low] + static_cast<std::uint32_t>(number)];
                closed = mark != 0;
                mark = 1;
            }
        } while (!closed && advance());
        met_a_ridge_ = met_a_ridge;
        const auto count = static_cast<std::uint32_t>(next - first);
        if (count < 2) {
            return {};
        }
        point_count_ += count;
        return lines.push_back({range_.series.height(range_.first + number), point_count_ - count, count, closed});
    }

    Grid<const float> heights_;
    Point2 origin_;
    ContourRange range_;
    float* thresholds_;
    Grid<std::int32_t> bands_;
    Grid<std::uint32_t> mark_offsets_;
    std::uint64_t mark_count_ = 0;
    std::uint8_t* marks_ = nullptr;
    Point2* points_ = nullptr;
    std::uint32_t point_count_ = 0;
    bool met_a_ridge_ = false;
};

} // namespace detail::inline ELEVATION_ISA::survey

ELEVATION_API Result<Contours> find_contours(Samples<const float> heights, Workspace& workspace,
                                             const ContourOptions& options) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("heights", heights));
    ELEVATION_TRY(require_contour_options(options));
    const Extremes extremes = extremes_of(heights.cells());
    if (extremes.highest < extremes.lowest) {
        return Error{ErrorCode::invalid_argument, "every one of the ", heights.size(), " heights is missing"};
    }
    const Result<ContourRange> range = choose_range(extremes.lowest, extremes.highest, options);
    ELEVATION_TRY(range);

    Contours contours{Buffer<Contour>{workspace.allocator()}, Buffer<Point2>{workspace.allocator()}};
    if (range->count == 0 || heights.size().width < 2 || heights.size().height < 2) {
        return contours;
    }
    detail::Scratch scratch{workspace};
    ContourTracer tracer{heights, *range, scratch};
    ELEVATION_TRY(scratch.status());
    const std::uint64_t points = tracer.count_points();
    if (points >= options.max_points) {
        return Error{ErrorCode::too_large,
                     "an interval of ",
                     options.interval,
                     " makes about ",
                     points,
                     " contour points, over the limit of ",
                     options.max_points};
    }
    ELEVATION_TRY(tracer.trace(static_cast<std::size_t>(points), extremes.has_gaps, scratch, contours));
    std::sort(contours.lines.begin(), contours.lines.end(), [](const Contour& a, const Contour& b) {
        return a.height != b.height ? a.height < b.height : a.first < b.first;
    });
    return contours;
}

} // namespace elevation
