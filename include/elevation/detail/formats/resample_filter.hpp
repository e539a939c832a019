#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA::resampling {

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

    /// `to` new samples from the first old one to the last.
    Status build(std::int32_t from, std::int32_t to) {
        for (std::int32_t i = 0; i < to; ++i) {
            const std::int64_t scaled = std::int64_t{i} * (from - 1);
            ELEVATION_TRY(add(from, static_cast<std::int32_t>(scaled / (to - 1)),
                              static_cast<double>(scaled % (to - 1)) / (to - 1), (from - 1.0) / (to - 1.0)));
        }
        return {};
    }

    /// One more new sample, a share `past` of the way from old sample `before` to the next. New ones are `step` apart.
    Status add(std::int32_t from, std::int32_t before, double past, double step) {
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
        return {};
    }

    /// One more that lies beyond the old ones, and is missing.
    Status add_outside() { return spans_.push_back({}); }

    [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(spans_.size()); }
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
    const bool known = mean.present > 0 && mean.present >= mean.absent;
    return known ? static_cast<float>(mean.sum / mean.present) : missing_height;
}

inline Result<CornerLayer<float>> filtered(CornerGrid<const float> heights, const Axis& across, const Axis& along,
                                           Allocator allocator) {
    CornerLayer<float> resampled;
    Buffer<Mean> columns{allocator};
    ELEVATION_TRY(assign(resampled, CornerLayer<float>::create({across.size(), along.size()}, 0, allocator)));
    ELEVATION_TRY(columns.resize(static_cast<std::size_t>(heights.width())));
    for (std::int32_t y = 0; y < along.size(); ++y) {
        blend_rows(heights, along, y, columns);
        for (std::int32_t x = 0; x < across.size(); ++x) {
            resampled[{x, y}] = blend_columns(columns.data(), across, x);
        }
    }
    return resampled;
}

} // namespace elevation::detail::inline ELEVATION_ISA::resampling
