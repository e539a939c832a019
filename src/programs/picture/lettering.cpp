#include "picture/lettering.hpp"

namespace elevation::picture {
namespace {

// From the space to the tilde. Each pair of digits is a point on a grid where the baseline is at y = 2, small letters
// reach 6 and capitals 8. A space lifts the pen.
// clang-format off
constexpr std::array<std::string_view, 95> glyphs{
    "", "0804 02", "0807 2827", "1812 3832 0646 0444", "473818070615354443321203 2921",
    "0248 0818170708 3343423233", "4216172837360403122244", "0807", "19070311", "09171301",
    "2723 0644 0446", "2723 0545", "1201", "0535", "0203131202", "0238",
    "120307183847433212", "072822 0242", "07183847460242", "07183847463525 354443321203", "32380444",
    "480805354443321203", "38180703123243443505", "084812", "15060718384746351504031232434435", "12324347381807061545",
    "06 02", "16 1201", "370533", "0646 0444", "073503", "07183847462524 22", "3424253635344447381807031242",
    "022842 1434", "02083847463505 3544433202", "4738180703123243", "02083847433202", "48080242 0535", "480802 0535",
    "47381807031232434525", "0802 4842 0545", "0828 1812 0222", "3833221203", "0802 4804 1542", "080242", "0208244842",
    "02084248", "120307183847433212", "02083847463505", "120307183847433212 2441", "02083847463505 2542",
    "473818070615354443321203", "0848 2822", "080312324348", "082248", "0812263248", "0842 0248", "082548 2522",
    "08480242", "19090111", "0832", "09191101", "062846", "0141", "0817",
    "06263532 341403122233", "0802 0516263533221203", "3526160503122233", "3832 3526160503122233", "043435261605031232",
    "281712 0626", "3526160503122233 36312000", "0802 0516263532", "0602 08", "161100 18", "0802 3603 1432", "080312",
    "0602 05162522 25364542", "0602 0516263532", "120305162635332212", "0600 0516263533221203",
    "3630 3526160503122233", "0602 051626", "3616051424332202", "181322 0626", "0603122233 3632", "062246",
    "0612253246", "0632 0236", "0622 461000", "06360232", "29181605141221", "0901", "09181625141201", "05163445"};
// clang-format on
constexpr std::string_view degree_glyph = "0718271607";

} // namespace

Lettering lettering(std::string_view words, Spot baseline_start, double size) {
    const double rise = size / 6;
    const double run = rise * 0.9;
    const double spacing = run * 1.6;
    Lettering letters;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const char letter = words[at];
        if ((static_cast<unsigned char>(letter) & 0xC0U) == 0x80U) { // The rest of a character of several bytes.
            continue;
        }
        const bool printable = letter >= ' ' && letter <= '~';
        const std::string_view glyph = words.substr(at).starts_with("\xC2\xB0")
                                           ? degree_glyph
                                           : glyphs[static_cast<std::size_t>((printable ? letter : '?') - ' ')];
        double extent = glyph.empty() ? 2 * run : 0;
        for (std::size_t i = 0; i < glyph.size(); i += 2) {
            if (i == 0 || glyph[i] == ' ') {
                letters.strokes.emplace_back();
                i += i == 0 ? 0 : 1;
            }
            const double x = (glyph[i] - '0') * run;
            letters.strokes.back().push_back(
                {baseline_start.x + letters.width + x, baseline_start.y - (glyph[i + 1] - '2') * rise});
            extent = std::max(extent, x);
        }
        letters.width += extent + spacing;
    }
    letters.width = std::max(0.0, letters.width - spacing);
    return letters;
}

} // namespace elevation::picture
