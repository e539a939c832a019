#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/formats/resample.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace resampling {

/// A tent filter along one axis: the mean of bilinear readings, one old sample apart, around a new sample. Taking
/// them in pairs on either side keeps the weights centred, which a tent cut off at whole samples is not.
class Axis {
public:
    struct Span {
        std::int32_t first = 0;
        std::int32_t count = 0;
        std::size_t weights = 0; ///< Where its weights start.
    };

    explicit Axis(Allocator allocator) : spans_(allocator), weights_(allocator) {}

    Status build(std::int32_t from, std::int32_t to) {
        const double step = (from - 1.0) / (to - 1.0);
        for (std::int32_t i = 0; i < to; ++i) {
            const std::int64_t scaled = std::int64_t{i} * (from - 1);
            const auto before = static_cast<std::int32_t>(scaled / (to - 1));
            const double past = static_cast<double>(scaled % (to - 1)) / (to - 1);
            const std::int32_t after = past > 0 ? before + 1 : before;
            const std::int32_t room = smaller(before, from - 1 - after);
            const std::int32_t reach = smaller(room, static_cast<std::int32_t>(std::ceil(step)) - 1);
            const auto tent = [&](std::int32_t offset) {
                return magnitude(offset) > reach ? 0.0 : 1 - magnitude(offset) / step;
            };
            ELEVATION_TRY(spans_.push_back({before - reach, after - before + 2 * reach + 1, weights_.size()}));
            for (std::int32_t at = before - reach; at <= after + reach; ++at) {
                ELEVATION_TRY(weights_.push_back(tent(at - before) * (1 - past) + tent(at - before - 1) * past));
            }
        }
        return {};
    }

    [[nodiscard]] Span span(std::int32_t index) const { return spans_[static_cast<std::size_t>(index)]; }
    [[nodiscard]] const double* weights(Span span) const { return &weights_[span.weights]; }

private:
    Buffer<Span> spans_;
    Buffer<double> weights_;
};

struct Mean {
    double sum = 0;
    double present = 0; ///< The weight of the samples in `sum`.
    double absent = 0;
};

inline void blend_rows(CornerGrid<const float> heights, const Axis& rows, std::int32_t y, std::span<Mean> columns) {
    std::fill(columns.begin(), columns.end(), Mean{});
    const Axis::Span span = rows.span(y);
    for (std::int32_t i = 0; i < span.count; ++i) {
        const double weight = rows.weights(span)[i];
        const float* height = heights.row(span.first + i);
        for (Mean& column : columns) {
            if (is_missing(*height)) {
                column.absent += weight;
            } else {
                column.sum += weight * *height;
                column.present += weight;
            }
            ++height;
        }
    }
}

inline float blend_columns(const Mean* columns, const Axis& axis, std::int32_t x) {
    const Axis::Span span = axis.span(x);
    Mean mean;
    for (std::int32_t i = 0; i < span.count; ++i) {
        const double weight = axis.weights(span)[i];
        const Mean& column = columns[span.first + i];
        mean = {mean.sum + weight * column.sum, mean.present + weight * column.present,
                mean.absent + weight * column.absent};
    }
    return mean.present >= mean.absent ? static_cast<float>(mean.sum / mean.present) : missing_height;
}

} // namespace resampling
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<CornerLayer<float>> resample(CornerGrid<const float> heights, Size size, Allocator allocator) {
    if (detail::smaller(heights.width(), heights.height()) < 2 || detail::smaller(size.width, size.height) < 2) {
        return Error{ErrorCode::invalid_argument,    "cannot resample ", heights.size(), " samples to ", size,
                     ": both must be at least 2 x 2"};
    }
    ELEVATION_TRY(detail::require_grid("heights", heights, heights.size()));
    CornerLayer<float> resampled;
    ELEVATION_TRY(assign(resampled, CornerLayer<float>::create(size, 0, allocator)));
    detail::resampling::Axis across{allocator};
    detail::resampling::Axis along{allocator};
    Buffer<detail::resampling::Mean> columns{allocator};
    ELEVATION_TRY(across.build(heights.width(), size.width));
    ELEVATION_TRY(along.build(heights.height(), size.height));
    ELEVATION_TRY(columns.resize(static_cast<std::size_t>(heights.width())));
    for (std::int32_t y = 0; y < size.height; ++y) {
        detail::resampling::blend_rows(heights, along, y, columns);
        for (std::int32_t x = 0; x < size.width; ++x) {
            resampled[{x, y}] = detail::resampling::blend_columns(columns.data(), across, x);
        }
    }
    return resampled;
}

} // namespace elevation
