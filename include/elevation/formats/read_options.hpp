#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/core/image_origin.hpp>
#include <elevation/core/limits.hpp>

namespace elevation {

// The numbers of these enumerators never change.

/// How a Warcraft III terrain's corners become ramps and blocked tiles.
enum class RampRule : std::uint8_t {
    automatic = 0,    ///< `pathing` if the map has a `.wpm`, and otherwise `slopes`.
    corner_flags = 1, ///< A ramp wherever a corner is flagged. Cliff tiles stay open, so some regions join wrongly.
    slopes = 2,       ///< Ramps on whole flagged slopes and their upper landings. Other cliff tiles are blocked.
    pathing = 3,      ///< Whatever the `.wpm` lets units walk. It needs one.
};

/// How a picture's pixel becomes a height.
enum class PixelEncoding : std::uint8_t {
    grey = 0,        ///< The grey value, or a colour's luma. A fully transparent pixel is missing.
    terrain_rgb = 1, ///< Mapbox: −10000 + (R × 65536 + G × 256 + B) / 10 metres.
    terrarium = 2,   ///< Mapzen: R × 256 + G + B / 256 − 32768 metres.
    red = 3,         ///< This and the next three take one channel as it is, transparent or not.
    green = 4,
    blue = 5,
    alpha = 6,
};

/// One sample of a headerless file.
enum class RawSample : std::uint8_t { automatic = 0, uint8 = 1, uint16 = 2, int16 = 3, float32 = 4 };

enum class ByteOrder : std::uint8_t { automatic = 0, little = 1, big = 2 };
enum class DecimalMark : std::uint8_t { automatic = 0, point = 1, comma = 2 };
enum class CellUnit : std::uint8_t { automatic = 0, metres = 1, feet = 2, degrees = 3 };

/// The heights that the two ends of a scale stand for.
struct HeightRange {
    double low = 0;
    double high = 0;

    friend constexpr bool operator==(HeightRange, HeightRange) = default;
};

/// What a file does not say about itself, and what to do with it. Each format's decoder takes the fields that concern
/// it. The calls that find the format themselves, such as `load_map`, refuse a field that is set for another.
/// An `ErrorCode::ambiguous` message names the field that settles it.
struct ReadOptions {
    // Warcraft III terrains.
    RampRule ramp_rule = RampRule::automatic;
    bool dense_levels = false; ///< Renumbers levels from 0 with no gaps (2, 4, 7 to 0, 1, 2). No crossing changes.

    // Pictures: PNG, TIFF, EXR and, for the origin alone, PGM.
    PixelEncoding encoding = PixelEncoding::grey;
    ImageOrigin image_origin = ImageOrigin::bottom_left; ///< The pixel that becomes sample (0, 0).

    // Headerless files.
    Size raw_size{}; ///< In samples. Empty: the file must be square.
    RawSample raw_sample = RawSample::automatic;
    ByteOrder raw_byte_order = ByteOrder::automatic; ///< Little, unless that reads as noise.
    bool raw_north_first = false;                    ///< The first row is the south unless this is set.

    // ESRI ASCII grids.
    DecimalMark decimal_mark = DecimalMark::automatic;

    // Every heightmap, in the order in which they apply.
    std::optional<double> no_data{};          ///< A height that means "missing", besides any that the file names.
    CellUnit cell_unit = CellUnit::automatic; ///< Of the file's cell size, whatever its system says.
                                              ///< With feet, so are heights that name no unit.
    double cell_size = 0;                     ///< Metres between samples, in place of the file's. 0: the file's.

    /// Heights for black and white. In a format with no fixed scale, for the lowest and highest samples.
    std::optional<HeightRange> range{};
    bool fill_gaps = false;    ///< Calls `fill_gaps`.
    bool square_cells = false; ///< Resamples oblong cells, such as those of a grid in degrees, to their shorter side.
    Size resample{};           ///< A new size in samples. Empty: the file's.

    Limits limits{};

    bool trees = false; ///< Makes a Warcraft III map's trees block walking and sight. See `decode_warcraft`.

    /// If not null, it gains an entry for each part of a map that could not be read, which says why, and what the map
    /// lacks for it. Any format takes this. A call that fails adds none.
    Buffer<Error>* warnings = nullptr;
};

} // namespace elevation
