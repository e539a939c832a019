#include "cli/ray_lines.hpp"

#include "cli/values.hpp"

#include <algorithm>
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

/// A comma is a decimal mark only if the line has six fields without it.
std::vector<std::string> fields_of(std::string line) {
    line.erase(std::min(line.find('#'), line.size()));
    for (const char* blank : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", "\xC2\xA0", "\x1A"}) {
        replace_all(line, blank, " ");
    }
    replace_all(line, "\xE2\x88\x92", "-");
    std::vector<std::string> fields = split(line, " \t;\"");
    if (fields.size() != 6) {
        return split(line, " \t;\",");
    }
    for (std::string& field : fields) {
        replace_all(field, ",", ".");
    }
    return fields;
}

bool is_heading(const std::vector<std::string>& fields) {
    return std::all_of(fields.begin(), fields.end(), [](const std::string& field) {
        return field.size() == 2 && std::string_view{"odOD"}.find(field[0]) != std::string_view::npos &&
               std::string_view{"xyzXYZ"}.find(field[1]) != std::string_view::npos;
    });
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

std::optional<Ray> RayLines::next() {
    while (const std::optional<std::string> line = next_line()) {
        const std::vector<std::string> fields = fields_of(*line);
        if (fields.empty() || (!seen_a_ray_ && is_heading(fields))) {
            continue;
        }
        if (fields.size() != 6) {
            throw std::runtime_error{"it has " + std::to_string(fields.size()) +
                                     " fields, and a ray is six: ox oy oz dx dy dz"};
        }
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
