#include "cli/number_lines.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace elevation::cli {
namespace {

std::span<const std::byte> bytes_of(std::string_view letters) { return std::as_bytes(std::span{letters}); }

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

std::string without_comment(std::string line) {
    // A spreadsheet's failed cell is no comment: skipping its row would pair later answers with the wrong lines.
    for (const char* failure : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
        replace_all(line, failure, failure + 1);
    }
    line.erase(std::min(line.find('#'), line.size()));
    return line;
}

bool has_comma(const std::string& field) { return field.find(',') != std::string::npos; }

/// Commas part numbers only where nothing else parts them, or as in `1,2,3 0,0,-1`. Otherwise a line of decimal commas
/// that lacks a number could pass for a whole one.
std::vector<std::string> fields_of(std::string line, std::size_t count) {
    std::vector<std::string> fields = split(line, " \t;\"");
    if (fields.size() == count) {
        return fields;
    }
    replace_all(line, ", ", ",");
    const std::vector<std::string> groups = split(line, " \t;\"");
    const bool commas_part = groups.size() == 1 || (groups.size() == 2 && 2 * split(groups[0], ",").size() == count);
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

bool is_number(const std::string& word) {
    char* end = nullptr;
    static_cast<void>(std::strtod(word.c_str(), &end));
    return *end == '\0';
}

bool is_name(const std::string& word) { return detail::text::is_letter(word[0]) && !is_number(word); }

} // namespace

NumberLines::NumberLines(std::streambuf& input, std::string rule, std::vector<std::string> headings)
    : input_(input), rule_(std::move(rule)), headings_(std::move(headings)), columns_(headings_.size()),
      column_count_(headings_.size()) {
    std::iota(columns_.begin(), columns_.end(), std::size_t{0});
}

/// A table of floats writes 20 as 20.0 or 2E+01. With three decimals, as in 20.000, the point may part thousands.
std::string NumberLines::as_whole(const std::string& field) {
    char* end = nullptr;
    const double value = std::strtod(field.c_str(), &end);
    const bool is_whole = !field.empty() && *end == 0 && std::abs(value) < 1e15 && value == std::trunc(value);
    const bool is_plain = field.find_first_not_of("+-.0123456789eE") == std::string::npos;
    return is_whole && is_plain && !field.ends_with(".000") ? std::to_string(std::llround(value)) : field;
}

/// The next byte, or two of UTF-16. Empty at the end.
std::string NumberLines::next_unit() {
    const std::size_t wanted = encoding_ ? encoding_->unit_bytes : 2;
    for (int byte = 0; unread_.size() < wanted && (byte = input_.sbumpc()) != std::streambuf::traits_type::eof();) {
        unread_ += static_cast<char>(byte);
    }
    if (!encoding_) {
        encoding_ = detail::text::Encoding::of(bytes_of(unread_));
    }
    const std::size_t taken = unread_.size() < encoding_->unit_bytes ? 0 : encoding_->unit_bytes;
    std::string unit = unread_.substr(0, taken);
    unread_.erase(0, taken);
    return unit;
}

std::optional<std::string> NumberLines::next_line(std::size_t longest_line) {
    ++line_number_;
    std::string bytes;
    std::string unit;
    while (!(unit = next_unit()).empty()) {
        const char letter = detail::text::Letters{bytes_of(unit), *encoding_}.next();
        if (letter == 0) { // As between the digits that PowerShell appends to a plain file.
            continue;
        }
        const bool ends_a_pair = std::exchange(after_carriage_return_, letter == '\r') && letter == '\n';
        if (!detail::text::is_line_end(letter)) {
            bytes += unit;
        } else if (!ends_a_pair) {
            break;
        }
        if (bytes.size() > longest_line * unit.size()) {
            throw std::runtime_error{"it is longer than " + std::to_string(longest_line) + " characters"};
        }
    }
    std::string line;
    for (detail::text::Letters letters{bytes_of(bytes), *encoding_}; !letters.done();) {
        const std::string_view rest = letters.rest();
        const char letter = letters.next();
        // An error quotes the user's own letters.
        const bool foreign = letter == '?' && encoding_->unit_bytes == 1;
        line += foreign ? rest.substr(0, rest.size() - letters.rest().size()) : std::string_view{&letter, 1};
    }
    return line.empty() && unit.empty() ? std::nullopt : std::optional{line};
}

bool NumberLines::take_headings(const std::string& line) {
    std::string lower = line;
    std::transform(lower.begin(), lower.end(), lower.begin(), detail::text::lower);
    for (const char separator : {';', '\t', ',', ' '}) {
        const std::vector<std::string> cells = cells_of(lower, separator);
        std::vector<std::size_t> columns(headings_.size());
        std::transform(headings_.begin(), headings_.end(), columns.begin(), [&cells](const std::string& name) {
            return static_cast<std::size_t>(std::find(cells.begin(), cells.end(), name) - cells.begin());
        });
        if (std::find(columns.begin(), columns.end(), cells.size()) == columns.end()) {
            columns_ = columns;
            column_count_ = cells.size();
            separator_ = separator;
            seen_headings_ = true;
            doubtful_.reset();
            return true;
        }
    }
    return lower.find("sep=") <= 1; // Excel's note of the separator.
}

/// Skipping a slip in the first row would pair later answers with the wrong lines, and skipping unknown headings would
/// guess at their order. So a line that could be either is a title only if the headings follow it.
bool NumberLines::take_title(const std::string& line) {
    std::string lower = line;
    std::transform(lower.begin(), lower.end(), lower.begin(), detail::text::lower);
    const std::vector<std::string> words = split(lower, " \t;\",");
    const auto numbers = static_cast<std::size_t>(std::count_if(words.begin(), words.end(), is_number));
    const std::size_t count = headings_.size();
    if (seen_headings_ || numbers == words.size() || numbers >= std::max<std::size_t>(count - 1, 2)) {
        return false;
    }
    const bool is_plain =
        !is_number(words[0]) && 2 * numbers < count && words.size() != count && split(lower, "\t;\",").size() < count &&
        std::find_first_of(words.begin(), words.end(), headings_.begin(), headings_.end()) == words.end();
    if (!doubtful_ || (doubtful_->is_plain && !is_plain)) {
        doubtful_ = Title{line, line_number_, is_plain};
    }
    return true;
}

std::vector<std::string> NumberLines::wanted_fields_of(const std::string& line) const {
    const bool all_wanted = column_count_ == headings_.size();
    const std::vector<std::string> cells = all_wanted ? fields_of(line, column_count_) : cells_of(line, separator_);
    if (cells.size() != column_count_) {
        throw std::runtime_error{fmt::format("it has {} field{}, and {}", cells.size(), cells.size() == 1 ? "" : "s",
                                             all_wanted ? fmt::format("{}: {}", rule_, fmt::join(headings_, " "))
                                                        : fmt::format("the headings have {}", column_count_))};
    }
    std::vector<std::string> fields(columns_.size());
    std::transform(columns_.begin(), columns_.end(), fields.begin(), [&](std::size_t column) { return cells[column]; });
    return fields;
}

void NumberLines::settle_commas(std::vector<std::string>& fields) {
    const auto is_decimal = [](const std::string& field) { return has_comma(field) && !may_part_thousands(field); };
    seen_a_decimal_comma_ = seen_a_decimal_comma_ || std::any_of(fields.begin(), fields.end(), is_decimal);
    for (std::string& field : fields) {
        if (has_comma(field) && (!seen_a_decimal_comma_ || field.find('.') != std::string::npos)) {
            throw std::runtime_error{"'" + field + "' may hold a thousands separator: write it without a comma"};
        }
        replace_all(field, ",", ".");
    }
}

/// In `local 1,2 3,4` and `local,1,2,3,4` commas part numbers. They are decimal where that leaves whole points, and
/// either some number lacks one or a spreadsheet's separators stand between them.
std::vector<std::string> NumberLines::read_named_points() {
    while (const std::optional<std::string> whole = next_line(std::size_t{1} << 22U)) {
        std::string line = without_comment(*whole);
        replace_all(line, ", ", ",");
        std::vector<std::string> fields = split(line, " \t;\"");
        if (fields.empty() || line.find("sep=") <= 1) {
            continue;
        }
        const bool is_table = line.find_first_of(";\t", line.find(fields[0])) != std::string::npos;
        const bool are_decimal = fields.size() >= 5 && fields.size() % 2 == 1 && !has_comma(fields[0]) &&
                                 line.find('.') == std::string::npos &&
                                 (is_table || !std::all_of(fields.begin() + 1, fields.end(), has_comma));
        if (!are_decimal) {
            return split(line, " \t;\",");
        }
        for (std::string& field : fields) {
            replace_all(field, ",", ".");
        }
        return fields;
    }
    return {};
}

std::vector<std::string> NumberLines::next_fields() {
    std::optional<std::string> line;
    while ((line = next_line())) {
        line = without_comment(*line);
        if (line->find_first_not_of(" \t;\",") != std::string::npos &&
            (seen_numbers_ || !(take_headings(*line) || take_title(*line)))) {
            break;
        }
    }
    // A title with nothing under it is no list. Read as numbers, it fails with its own line's error.
    if (const std::optional<Title> title = std::exchange(doubtful_, {}); title && (!line || !title->is_plain)) {
        line = title->text;
        line_number_ = title->line_number;
    }
    if (!line) {
        return {};
    }
    std::vector<std::string> fields = wanted_fields_of(*line);
    if (!seen_numbers_ && !seen_headings_ && std::all_of(fields.begin(), fields.end(), is_name)) {
        throw std::runtime_error{
            fmt::format("'{}' starts neither numbers nor the headings {}", fields[0], fmt::join(headings_, " "))};
    }
    settle_commas(fields);
    seen_numbers_ = true;
    return fields;
}

} // namespace elevation::cli
