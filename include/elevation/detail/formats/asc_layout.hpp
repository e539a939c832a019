#pragma once

// The header of an ESRI ASCII grid, and how its numbers are spelled.

#include <elevation/detail/formats/decimal.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace asc {

/// The word after each keyword; empty where the file has none.
struct Header {
    std::string_view ncols, nrows, xllcorner, yllcorner, xllcenter, yllcenter, cellsize, dx, dy, nodata_value;
};

struct Keyword {
    std::string_view name;
    std::string_view Header::*word;
};

inline constexpr std::array<Keyword, 13> keywords{{{"ncols", &Header::ncols},
                                                   {"nrows", &Header::nrows},
                                                   {"xllcorner", &Header::xllcorner},
                                                   {"yllcorner", &Header::yllcorner},
                                                   {"xllcenter", &Header::xllcenter},
                                                   {"yllcenter", &Header::yllcenter},
                                                   {"xllcentre", &Header::xllcenter},
                                                   {"yllcentre", &Header::yllcenter},
                                                   {"cellsize", &Header::cellsize},
                                                   {"dx", &Header::dx},
                                                   {"dy", &Header::dy},
                                                   {"nodata_value", &Header::nodata_value},
                                                   {"nodata", &Header::nodata_value}}};

inline const Keyword* keyword_at(std::string_view rest) {
    std::size_t length = 0;
    while (length < rest.size() && (text::is_letter(rest[length]) || rest[length] == '_')) {
        ++length;
    }
    for (const Keyword& keyword : keywords) {
        if (text::same_word(rest.substr(0, length), keyword.name)) {
            return &keyword;
        }
    }
    return nullptr;
}

/// Leaves the scanner at the first value. Lines above the first keyword are a title.
inline Result<Header> read_header(text::Scanner& scanner) {
    Header header;
    bool begun = false;
    for (scanner.skip_gap(); !scanner.rest().empty(); scanner.skip_gap()) {
        const Keyword* const keyword = keyword_at(scanner.rest());
        if (keyword == nullptr) {
            const std::string_view word = text::Scanner{scanner}.word();
            if (begun && !text::same_word(word, "byteorder")) {
                break;
            }
            scanner.skip_line();
            continue;
        }
        begun = true;
        scanner.advance(keyword->name.size());
        scanner.advance(smaller(scanner.rest().find_first_not_of(" \t=:,;\""), scanner.rest().size()));
        if (scanner.rest().empty() || text::is_line_end(scanner.rest()[0])) {
            return text::fault_at(scanner, keyword->name, " has no value");
        }
        const std::string_view word = scanner.word();
        std::string_view& known = header.*keyword->word;
        if (!known.empty() && known != word) {
            return text::fault_at(scanner, keyword->name, " is given twice, as ", text::excerpt(known), " and ",
                                  text::excerpt(word));
        }
        known = word;
    }
    if (header.ncols.empty() || header.nrows.empty()) {
        return Error{ErrorCode::corrupt, "its header has no ", header.ncols.empty() ? "ncols" : "nrows",
                     ", which an ESRI ASCII grid needs"};
    }
    return header;
}

/// What the words say about one of the two marks.
struct MarkEvidence {
    bool decimal = false;
    bool thousands = false;
    std::optional<text::Scanner> doubt{}; ///< Just before the first word that reads either way.

    void weigh(std::string_view word, char mark, const text::Scanner& before) {
        const std::size_t at = word.find(mark);
        if (at == std::string_view::npos) {
            return;
        }
        // No ground stands 30,000 units high, even in feet.
        constexpr std::int64_t highest_thousands = 29;
        const bool grouped = text::groups_thousands(word, mark);
        if (grouped && word.find_first_of(".,", at + 1) != std::string_view::npos) {
            thousands = true;
        } else if (!grouped || magnitude(text::parse_whole(word.substr(0, at)).value_or(0)) > highest_thousands) {
            decimal = true;
        } else if (!doubt) {
            doubt = before;
        }
    }
};

/// The mark that parts thousands in the values, or 0 if none does.
inline Result<char> find_thousands_mark(text::Scanner scanner, const Header& header) {
    MarkEvidence comma;
    MarkEvidence point;
    for (text::Scanner before = scanner;; before = scanner) {
        const std::string_view word = scanner.word();
        if (word.empty()) {
            break;
        }
        comma.weigh(word, ',', before);
        point.weigh(word, '.', before);
    }
    if (point.thousands || comma.thousands) {
        return point.thousands ? '.' : ',';
    }
    for (const Keyword& keyword : keywords) {
        const std::string_view word = header.*keyword.word;
        comma.decimal |= word.find(',') != std::string_view::npos && !text::groups_thousands(word, ',');
    }
    std::optional<text::Scanner> doubt = comma.decimal ? (point.decimal ? std::nullopt : point.doubt) : comma.doubt;
    if (!doubt) {
        return '\0';
    }
    const std::string_view word = doubt->word();
    return Error{ErrorCode::ambiguous,
                 "line ",
                 doubt->line(),
                 ": '",
                 word,
                 "' may hold a decimal mark or a thousands separator: set the option decimal_mark"};
}

/// An opened grid. It points into the file and into the storage that `open` was given.
struct Source {
    Header header{};
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    text::Scanner values{{}};
    char thousands = 0;

    [[nodiscard]] Size size() const { return {static_cast<std::int32_t>(columns), static_cast<std::int32_t>(rows)}; }
};

inline Result<std::int64_t> read_count(std::string_view name, std::string_view word) {
    const std::optional<std::int64_t> count = text::parse_whole(word, text::groups_thousands(word, ',') ? ',' : '\0');
    if (!count || *count < 1) {
        return Error{ErrorCode::corrupt, name, " is '", text::excerpt(word), "', and must be a whole number above 0"};
    }
    return *count;
}

/// Reads the header alone, so that its claim can be tested against the limits.
inline Result<Source> open(std::span<const std::byte> bytes, const Limits& limits, Buffer<char>& storage) {
    std::string_view ascii;
    ELEVATION_TRY(assign(ascii, text::as_ascii(bytes, limits, storage)));
    Source source{.values = text::Scanner{ascii}};
    ELEVATION_TRY(assign(source.header, read_header(source.values)));
    ELEVATION_TRY(assign(source.columns, read_count("ncols", source.header.ncols)));
    ELEVATION_TRY(assign(source.rows, read_count("nrows", source.header.nrows)));
    return source;
}

/// Whether commas alone part the values of each line. If spaces do too, a comma is no separator, and half a file of
/// decimal commas must not pass for a whole one of integers.
inline bool is_comma_separated(text::Scanner scanner) {
    for (scanner.word();;) {
        const std::string_view rest = scanner.rest();
        const std::string_view word = scanner.word();
        if (word.empty()) {
            return true;
        }
        if (rest.find_first_of(",\r\n") > static_cast<std::size_t>(word.data() - rest.data())) {
            return false;
        }
    }
}

/// Checks that the values are all there, and settles what a comma means among them.
inline Status check_values(Source& source, DecimalMark mark) {
    const std::uint64_t expected = source.size().area();
    std::uint64_t found = source.values.count_words();
    const bool has_commas = source.values.rest().find(',') != std::string_view::npos;
    source.thousands = mark == DecimalMark::automatic ? '\0' : mark == DecimalMark::point ? ',' : '.';
    if (found == expected) {
        const bool in_doubt = has_commas && mark == DecimalMark::automatic;
        return in_doubt ? assign(source.thousands, find_thousands_mark(source.values, source.header)) : Status{};
    }
    text::Scanner by_commas = source.values;
    by_commas.part_at_commas();
    if (has_commas && mark != DecimalMark::comma && is_comma_separated(by_commas)) {
        source.values = by_commas;
        found = by_commas.count_words();
    }
    for (text::Scanner scanner = source.values; found > expected && !scanner.rest().empty();) {
        const std::string_view word = scanner.word();
        if (!word.empty() && !text::parse_decimal(word, ',') && !text::means_missing(word)) {
            return text::fault_at(scanner, "'", text::excerpt(word), "' is not a number");
        }
    }
    return found == expected ? Status{} : text::miscounted(found, source.size());
}

} // namespace asc
} // namespace elevation::detail::inline ELEVATION_ISA
