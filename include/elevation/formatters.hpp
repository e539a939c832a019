#pragma once

/// Opt-in: lets fmt print the library's small values. No other header needs fmt.
/// The single header has these if fmt is included before it.

#include <elevation/core/backend.hpp>
#include <elevation/core/error.hpp>
#include <elevation/core/geometry.hpp>

#include <fmt/format.h>

namespace elevation::detail {

/// Writes "(a, b, c)". A format such as "{:.2f}" applies to each number.
template <class Number>
struct TupleFormatter : fmt::formatter<Number> {
    fmt::appender write(std::initializer_list<Number> numbers, fmt::format_context& context, const char* open = "(",
                        const char* between = ", ", const char* close = ")") const {
        const char* before = open;
        for (const Number number : numbers) {
            context.advance_to(fmt::format_to(context.out(), "{}", std::exchange(before, between)));
            context.advance_to(fmt::formatter<Number>::format(number, context));
        }
        return fmt::format_to(context.out(), "{}", close);
    }
};

template <class T>
concept GridPosition = std::is_same_v<T, Tile> || std::is_same_v<T, Corner>;

template <class T>
concept Triple = std::is_same_v<T, Point3> || std::is_same_v<T, Vector3> || std::is_same_v<T, Float3>;

} // namespace elevation::detail

template <elevation::detail::GridPosition T>
struct fmt::formatter<T> : elevation::detail::TupleFormatter<std::int32_t> {
    fmt::appender format(T at, fmt::format_context& context) const { return write({at.x, at.y}, context); }
};

template <>
struct fmt::formatter<elevation::Size> : elevation::detail::TupleFormatter<std::int32_t> {
    fmt::appender format(elevation::Size size, fmt::format_context& context) const {
        return write({size.width, size.height}, context, "", " x ", "");
    }
};

template <>
struct fmt::formatter<elevation::Rect> : elevation::detail::TupleFormatter<std::int32_t> {
    fmt::appender format(elevation::Rect area, fmt::format_context& context) const {
        context.advance_to(write({area.x0, area.x1}, context, "["));
        return write({area.y0, area.y1}, context, " x [");
    }
};

template <>
struct fmt::formatter<elevation::Point2> : elevation::detail::TupleFormatter<double> {
    fmt::appender format(elevation::Point2 point, fmt::format_context& context) const {
        return write({point.x, point.y}, context);
    }
};

template <elevation::detail::Triple T>
struct fmt::formatter<T> : elevation::detail::TupleFormatter<decltype(T::x)> {
    fmt::appender format(const T& triple, fmt::format_context& context) const {
        return this->write({triple.x, triple.y, triple.z}, context);
    }
};

template <>
struct fmt::formatter<elevation::Error> : formatter<string_view> {
    fmt::appender format(const elevation::Error& error, fmt::format_context& context) const {
        return formatter<string_view>::format(error.message(), context);
    }
};

template <>
struct fmt::formatter<elevation::Backend> : formatter<string_view> {
    ELEVATION_PER_ISA fmt::appender format(elevation::Backend backend, fmt::format_context& context) const {
        return formatter<string_view>::format(name_of(backend), context);
    }
};
