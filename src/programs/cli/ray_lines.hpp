#pragma once

#include <elevation/core/geometry.hpp>

#include <array>
#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace elevation::cli {

/// Reads rays, one a line, as people and spreadsheets save them: with any line ending, a byte order mark or UTF-16;
/// spaces, tabs, commas or semicolons between numbers; quotes, decimal commas and `#` comments. A row of headings
/// may put the six columns in any order, among others.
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
    [[nodiscard]] bool take_heading(const std::string& line);
    [[nodiscard]] std::vector<std::string> six_fields_of(const std::string& line) const;
    void settle_commas(std::vector<std::string>& fields);

    std::streambuf& input_;
    std::size_t line_number_ = 0;
    bool after_carriage_return_ = false;
    bool seen_a_ray_ = false;
    bool seen_a_decimal_comma_ = false;

    std::array<std::size_t, 6> columns_{0, 1, 2, 3, 4, 5}; ///< Of ox, oy, oz, dx, dy and dz.
    std::size_t column_count_ = 6;
    char separator_ = ' '; ///< That of the headings. It matters only with other columns, which may be empty or text.
};

} // namespace elevation::cli
