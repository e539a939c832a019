#include "cli/ray_lines.hpp"

#include "cli/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace elevation::cli {
namespace {

constexpr std::size_t longest_line = 4096;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

std::vector<std::string> split(const std::string& line, const char* separators) {
    std::vector<std::string> fields;
    for (std::size_t at = line.find_first_not_of(separators); at != std::string::npos;) {
        const std::size_t end = line.find_first_of(separators, at);
        std::string field = line.substr(at, end - at);
        field.erase(field.find_last_not_of(',') + 1);
        field.erase(0, field.find_first_not_of(','));
        if (!field.empty()) {
            fields.push_back(field);
        }
        at = line.find_first_not_of(separators, end);
    }
    return fields;
}

/// The line without its comment, and with a word processor's blanks and minus signs made plain.
std::string plain(std::string line) {
    for (const char* blank : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", "\xC2\xA0", "\x1A"}) {
        replace_all(line, blank, " ");
    }
    replace_all(line, "\xE2\x88\x92", "-");
    // A spreadsheet's failed cell is no comment: skipping its row would pair later answers with the wrong rays.
    for (const char* failure : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
        replace_all(line, failure, failure + 1);
    }
    line.erase(std::min(line.find('#'), line.size()));
    return line;
}

bool has_comma(const std::string& field) { return field.find(',') != std::string::npos; }

/// Commas part numbers only where nothing else parts them, or as in `1,2,3 0,0,-1`. Otherwise a line of decimal commas
/// that lacks a number could pass for a whole ray.
std::vector<std::string> fields_of(std::string line) {
    std::vector<std::string> fields = split(line, " \t;\"");
    if (fields.size() == 6) {
        return fields;
    }
    replace_all(line, ", ", ",");
    const std::vector<std::string> groups = split(line, " \t;\"");
    const bool commas_part = groups.size() == 1 || (groups.size() == 2 && split(groups[0], ",").size() == 3);
    return commas_part ? split(line, " \t;\",") : fields;
}

/// The cells of a table's row, empty ones included.
std::vector<std::string> cells_of(const std::string& line, char separator) {
    if (separator == ' ') {
        return split(line, " \t\"");
    }
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char letter : line) {
        if (letter == '"') {
            quoted = !quoted;
        } else if (letter == separator && !quoted) {
            cells.emplace_back();
        } else {
            cells.back() += letter;
        }
    }
    for (std::string& cell : cells) {
        cell.erase(cell.find_last_not_of(" \t") + 1);
        cell.erase(0, cell.find_first_not_of(" \t"));
    }
    return cells;
}

/// As in 1,200.
bool may_part_thousands(const std::string& field) {
    const std::size_t first = field.find_first_not_of("+-");
    const std::size_t comma = field.find(',');
    return comma > first && comma <= first + 3 && field[first] != '0' && field.size() == comma + 4;
}

} // namespace

std::optional<std::string> RayLines::next_line() {
    std::string line;
    ++line_number_;
    for (int letter = input_.sbumpc(); letter != std::streambuf::traits_type::eof(); letter = input_.sbumpc()) {
        if (letter == 0) { // The other half of a digit in UTF-16.
            continue;
        }
        const bool ends_a_pair = std::exchange(after_carriage_return_, letter == '\r') && letter == '\n';
        if (letter != '\r' && letter != '\n') {
            line += static_cast<char>(letter);
        } else if (!ends_a_pair) {
            return line;
        }
        if (line.size() > longest_line) {
            throw std::runtime_error{"it is longer than " + std::to_string(longest_line) + " characters"};
        }
    }
    return line.empty() ? std::nullopt : std::optional{line};
}

bool RayLines::take_heading(const std::string& line) {
    constexpr std::array<std::string_view, 6> names{"ox", "oy", "oz", "dx", "dy", "dz"};
    std::string lower = line;
    for (char& letter : lower) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    for (const char separator : {';', '\t', ',', ' '}) {
        const std::vector<std::string> cells = cells_of(lower, separator);
        std::array<std::size_t, 6> columns{};
        std::transform(names.begin(), names.end(), columns.begin(), [&cells](std::string_view name) {
            return static_cast<std::size_t>(std::find(cells.begin(), cells.end(), name) - cells.begin());
        });
        if (std::find(columns.begin(), columns.end(), cells.size()) == columns.end()) {
            columns_ = columns;
            column_count_ = cells.size();
            separator_ = separator;
            return true;
        }
    }
    return lower.find("sep=") <= 1; // Excel's note of the separator.
}

std::vector<std::string> RayLines::six_fields_of(const std::string& line) const {
    const std::vector<std::string> cells = column_count_ == 6 ? fields_of(line) : cells_of(line, separator_);
    if (cells.size() != column_count_) {
        throw std::runtime_error{fmt::format("it has {} field{}, and {}", cells.size(), cells.size() == 1 ? "" : "s",
                                             column_count_ == 6 ? "a ray is six: ox oy oz dx dy dz"
                                                                : fmt::format("the headings have {}", column_count_))};
    }
    std::vector<std::string> fields(columns_.size());
    std::transform(columns_.begin(), columns_.end(), fields.begin(), [&](std::size_t column) { return cells[column]; });
    return fields;
}

void RayLines::settle_commas(std::vector<std::string>& fields) {
    const auto is_decimal = [](const std::string& field) { return has_comma(field) && !may_part_thousands(field); };
    seen_a_decimal_comma_ = seen_a_decimal_comma_ || std::any_of(fields.begin(), fields.end(), is_decimal);
    for (std::string& field : fields) {
        if (has_comma(field) && (!seen_a_decimal_comma_ || field.find('.') != std::string::npos)) {
            throw std::runtime_error{"'" + field + "' may hold a thousands separator: write it without a comma"};
        }
        replace_all(field, ",", ".");
    }
}

std::optional<Ray> RayLines::next() {
    while (const std::optional<std::string> raw = next_line()) {
        const std::string line = plain(*raw);
        if (line.find_first_not_of(" \t;\",") == std::string::npos || (!seen_a_ray_ && take_heading(line))) {
            continue;
        }
        std::vector<std::string> fields = six_fields_of(line);
        settle_commas(fields);
        Ray ray;
        std::size_t field = 0;
        for (double* number :
             {&ray.origin.x, &ray.origin.y, &ray.origin.z, &ray.direction.x, &ray.direction.y, &ray.direction.z}) {
            parse(fields[field++], *number);
        }
        seen_a_ray_ = true;
        return ray;
    }
    return std::nullopt;
}

} // namespace elevation::cli
