#pragma once

#include <elevation/detail/formats/text_scanner.hpp>

#include "cli/values.hpp"

#include <streambuf>

namespace elevation::cli {

/// Reads lines that each hold the same few numbers, as people and spreadsheets save them: with any line ending, a byte
/// order mark or UTF-16; spaces, tabs, commas or semicolons between numbers; quotes, decimal commas and `#` comments.
/// A row of headings may put the columns in any order, among others, and a title may stand above it all.
class NumberLines {
public:
    /// `headings` name the numbers, in lower case. `rule` leads up to them in an error, as "a ray is six" does.
    NumberLines(std::streambuf& input, std::string rule, std::vector<std::string> headings);

    /// Takes a number of any type that `parse` knows for each heading, or returns false at the end of the input. It
    /// reads no further than the end of that line, so a program at the other end of a pipe can wait for each answer.
    /// Throws if the line holds anything else.
    template <class... Number>
    [[nodiscard]] bool read(Number&... numbers) {
        const std::vector<std::string> fields = next_fields();
        if (fields.empty()) {
            return false;
        }
        std::size_t field = 0;
        ((parse(std::is_integral_v<Number> ? as_whole(fields.at(field)) : fields.at(field), numbers), ++field), ...);
        return true;
    }

    /// For lines of a name and then any number of points, where the headings are not used. Returns the name and the
    /// numbers, or nothing at the end of the input.
    [[nodiscard]] std::vector<std::string> read_named_points();

    /// Of the line last read, from 1.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }

private:
    struct Title {
        std::string text;
        std::size_t line_number;
        bool is_plain; ///< It looks like neither numbers nor headings.
    };

    [[nodiscard]] static std::string as_whole(const std::string& field);
    [[nodiscard]] std::string next_unit();
    [[nodiscard]] std::optional<std::string> next_line(std::size_t longest_line = 4096);
    [[nodiscard]] std::vector<std::string> next_fields();
    [[nodiscard]] bool take_headings(const std::string& line);
    [[nodiscard]] bool take_title(const std::string& line);
    [[nodiscard]] std::vector<std::string> wanted_fields_of(const std::string& line) const;
    void settle_commas(std::vector<std::string>& fields);

    std::streambuf& input_;
    std::string rule_;
    std::vector<std::string> headings_;

    std::optional<detail::text::Encoding> encoding_;
    std::string unread_; ///< Bytes that were taken from the input to tell its encoding.
    std::size_t line_number_ = 0;
    bool after_carriage_return_ = false;
    std::optional<Title> doubtful_; ///< The least likely line of a title that no headings have followed.
    bool seen_headings_ = false;
    bool seen_numbers_ = false;
    bool seen_a_decimal_comma_ = false;

    std::vector<std::size_t> columns_; ///< Of each heading.
    std::size_t column_count_;
    char separator_ = ' '; ///< That of the headings. It matters only with other columns, which may be empty or text.
};

} // namespace elevation::cli
