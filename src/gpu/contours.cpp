#include <elevation/detail/survey/contour_range.hpp>
#include <elevation/gpu/survey.hpp>

#include "batch.hpp"
#include "shaders.hpp"

namespace elevation::gpu {
namespace {

/// As in contours.wgsl.
struct MarchSettings {
    float inset;
    std::uint32_t room;
    std::uint32_t most;
};

Result<std::vector<float>> find_thresholds(host::Batch& batch, const Texture<float>& heights,
                                           const ContourOptions& options) {
    std::int32_t keys[2]{INT32_MAX, INT32_MIN};
    const host::GpuBuffer extremes = batch.copy_of("the extremes", keys);
    batch.run(shaders::contours, "find_extremes", heights.size(), {{0, heights}, {5, extremes}});
    ELEVATION_TRY(batch.read(extremes, keys));
    if (keys[1] < keys[0]) {
        return Error{ErrorCode::invalid_argument, "every one of the ", heights.size(), " heights is missing"};
    }
    const auto height_of = [](std::int32_t key) { return detail::same_bits<float>(detail::survey::order_of(key)); };
    const Result<detail::survey::ContourRange> range =
        detail::survey::choose_range(height_of(keys[0]), height_of(keys[1]), options);
    ELEVATION_TRY(range);
    std::vector<float> thresholds(static_cast<std::size_t>(range->count));
    std::ranges::generate(thresholds,
                          [&range, number = range->first]() mutable { return range->series.threshold(number++); });
    return thresholds;
}

} // namespace

Result<ContourSegments> ContourSegments::create(const Texture<float>& heights, const ContourOptions& options) {
    ELEVATION_TRY(host::require_texture("heights", heights.internal(), heights.internal()));
    ELEVATION_TRY(detail::survey::require_contour_options(options));
    ContourSegments made;
    made.device_ = heights.internal().device;
    host::Batch batch{made.device_};
    const Result<std::vector<float>> levels = find_thresholds(batch, heights, options);
    ELEVATION_TRY(levels);
    if (levels->empty()) {
        return made;
    }
    const host::GpuBuffer thresholds = batch.copy_of("the contours' heights", *levels);
    const std::uint32_t most = std::min(options.max_points, std::uint32_t{INT32_MAX});
    const auto march = [&](std::uint32_t room) {
        const MarchSettings settings{heights.placement() == Placement::corners ? 0 : 0.5F, room, most};
        host::GpuBuffer count = batch.buffer("a count", 4);
        made.buffer_ = batch.buffer("the contours", std::uint64_t{sizeof(ContourSegment)} * std::max(room, 1U),
                                    WGPUBufferUsage_Vertex);
        batch.run(shaders::contours, "march_squares", heights.size(),
                  {{0, heights}, {1, batch.uniform(settings)}, {2, thresholds}, {3, made.buffer_}, {4, count}});
        return count;
    };
    std::uint32_t count[1]{};
    ELEVATION_TRY(batch.read(march(0), count));
    if (count[0] > most) {
        return Error{ErrorCode::too_large, "an interval of ", options.interval,
                     " makes more contour segments than the limit of ", most};
    }
    made.count_ = count[0];
    made.buffer_.reset();
    if (made.count_ != 0) {
        march(made.count_);
    }
    ELEVATION_TRY(batch.submit());
    return made;
}

Result<Buffer<ContourSegment>> ContourSegments::read(Allocator allocator) const {
    Buffer<ContourSegment> segments{allocator};
    ELEVATION_TRY(segments.resize(size()));
    ELEVATION_TRY(segments.empty() ? Status{} : host::Batch{device_}.read(buffer_, segments));
    return segments;
}

} // namespace elevation::gpu
