#pragma once

#include <elevation/core/geometry.hpp>

#include <istream>
#include <optional>
#include <string>

namespace elevation::cli {

/// Reads rays, one a line, as people and spreadsheets save them: with any line ending, a byte order mark or UTF-16;
/// spaces, tabs, commas or semicolons between numbers; quotes, decimal commas, `#` comments and a row of headings.
class RayLines {
public:
    explicit RayLines(std::streambuf& input) : input_(input) {}

    /// Nothing at the end of the input. It reads no further than the end of the ray's line, so a program at the other
    /// end of a pipe can wait for each answer. Throws if the line is no ray.
    [[nodiscard]] std::optional<Ray> next();

    /// Of the last ray, from 1.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }

private:
    [[nodiscard]] std::optional<std::string> next_line();

    std::streambuf& input_;
    std::size_t line_number_ = 0;
    bool after_carriage_return_ = false;
    bool seen_a_ray_ = false;
};

} // namespace elevation::cli
