#pragma once

#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/formats/heightmap.hpp>

namespace elevation::detail {

/// Turns the pixels of a PNG or a TIFF into heights.
class PixelDecoder {
public:
    /// Grey, grey and alpha, RGB or RGBA: as many as there are channels.
    using Pixel = std::array<double, 4>;

    /// `white` is the highest value of a channel, or 0 if its samples are signed or floats.
    PixelDecoder(PixelEncoding encoding, std::size_t channels, double white)
        : encoding_(encoding), colour_(channels >= 3), alpha_(channels % 2 == 0 ? channels - 1 : 0), white_(white) {}

    [[nodiscard]] Status require_fit() const {
        if (is_packed() && (!colour_ || white_ != UINT8_MAX)) {
            return Error{ErrorCode::invalid_argument,
                         "the option encoding asks for heights packed in 8-bit RGB, and this picture is ",
                         colour_ ? "of another depth" : "grey"};
        }
        return {};
    }

    [[nodiscard]] double height(const Pixel& pixel) {
        const double red = pixel[0];
        const double green = pixel[colour_ ? 1 : 0];
        const double blue = pixel[colour_ ? 2 : 0];
        const double alpha = alpha_ != 0 ? pixel[alpha_] : white_;
        const bool clear = alpha_ != 0 && alpha == 0;
        switch (encoding_) {
        case PixelEncoding::red: return red;
        case PixelEncoding::green: return green;
        case PixelEncoding::blue: return blue;
        case PixelEncoding::alpha: return alpha;
        case PixelEncoding::terrain_rgb:
            return clear ? missing_height : (red * 65536 + green * 256 + blue - 100000) / 10;
        case PixelEncoding::terrarium: return clear ? missing_height : red * 256 + green + blue / 256 - 32768;
        case PixelEncoding::grey: break;
        }
        if (clear || !colour_ || (red == green && green == blue)) {
            return clear ? missing_height : red;
        }
        saw_colours_ = true;
        return (2126 * red + 7152 * green + 722 * blue) / 10000; // Rec. 709.
    }

    /// Records what the pixels have shown.
    void describe(Heightmap& heightmap) const {
        heightmap.from_colours = saw_colours_;
        if (!is_packed() && white_ > 0) {
            heightmap.full_range = {0, white_};
        }
    }

private:
    [[nodiscard]] bool is_packed() const {
        return encoding_ == PixelEncoding::terrain_rgb || encoding_ == PixelEncoding::terrarium;
    }

    PixelEncoding encoding_;
    bool colour_;
    std::size_t alpha_; ///< Its channel, or 0.
    double white_;
    bool saw_colours_ = false;
};

/// Deflate packs no more bytes than this into one, so a short file cannot hold a large picture.
inline constexpr std::uint64_t deflate_ratio = 1032;

[[nodiscard]] inline Status require_room(std::uint64_t file_bytes, std::uint64_t ratio, std::uint64_t claimed_bytes) {
    if (claimed_bytes / ratio > file_bytes) {
        return Error{ErrorCode::corrupt, "it is truncated or damaged: its ", file_bytes, " bytes cannot hold the ",
                     claimed_bytes,      " that its header claims"};
    }
    return {};
}

} // namespace elevation::detail
