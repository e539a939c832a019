#pragma once

#include <elevation/detail/underground/intervals.hpp>
#include <elevation/underground/borehole.hpp>

namespace elevation {

ELEVATION_API BoreholeInterval Borehole::at(double height) const {
    using namespace detail::underground;
    return interval_at(*this, millimetres(height));
}

ELEVATION_API std::optional<BoreholeInterval> Borehole::conduit_between(double low, double high) const {
    using namespace detail::underground;
    return highest_conduit(*this, millimetres(low), millimetres(high));
}

ELEVATION_API double Borehole::digging_cost(double low, double high, const DigPrices& prices) const {
    using namespace detail::underground;
    const std::int32_t low_mm = millimetres(low);
    const std::int32_t high_mm = millimetres(high);
    double cost = 0;
    for (const BoreholeInterval& interval : intervals()) {
        if (interval.material != DigMaterial::air) {
            cost += thickness_between(interval, low_mm, high_mm) * prices.dig[interval.material] +
                    thickness_between(interval, low_mm, detail::smaller(high_mm, groundwater_mm)) * prices.wet_cut;
        }
    }
    return cost / 1000;
}

} // namespace elevation
