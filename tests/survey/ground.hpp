#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/samples.hpp>

#include "support/maps.hpp"

#include <cmath>
#include <functional>

namespace elevation::test {

inline constexpr float gap = missing_height;

/// Heights from a function of the column and the row.
CornerLayer<float> shaped(Size size, const std::function<double(double, double)>& height);

/// Heights from rows of numbers, the north row first.
CornerLayer<float> rows_of(std::initializer_list<std::initializer_list<float>> rows);

/// Hills with hollows between them, about 0 to 40 high. Heights are multiples of `step`, which makes flats and ties,
/// and one sample in `gaps` is missing, unless those are 0.
CornerLayer<float> rough_hills(std::uint64_t seed, Size size, double step = 0, std::int32_t gaps = 0);

/// From 0 up to 1.
double fraction(Random& random);

template <class T>
CornerLayer<T> blank(Size size) {
    return must(CornerLayer<T>::create(size));
}

inline void for_corners(Size size, const std::function<void(Corner)>& visit) {
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            visit({x, y});
        }
    }
}

inline bool is_close(double actual, double expected, double tolerance) {
    return std::abs(actual - expected) <= tolerance;
}

/// As `difference`, but values may differ by `tolerance` of their size or of 1, and all missing values are equal.
std::string disagreement(Samples<const float> actual, Samples<const float> expected, double tolerance);

} // namespace elevation::test
