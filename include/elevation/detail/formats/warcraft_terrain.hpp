#pragma once

// Views of the bytes of war3map.w3e and war3map.wpm.

#include <elevation/core/grid.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/detail/formats/byte_reader.hpp>

namespace elevation::detail::inline ELEVATION_ISA::warcraft {

/// A point of the game's world, where a tile is 128 wide.
struct Position {
    float x = 0;
    float y = 0;
};

/// What a tile's four corners say.
struct TileShape {
    std::uint8_t lowest = 0;
    std::uint8_t rise = 0; ///< From the lowest corner to the highest.
    std::int32_t flagged_corners = 0;
    bool saddle = false;

    [[nodiscard]] bool is_cliff() const { return rise != 0; }
    [[nodiscard]] bool is_slope() const { return flagged_corners == 4 && rise == 1 && !saddle; }
};

class Terrain {
public:
    static Result<Terrain> open(std::span<const std::byte> bytes, const Limits& limits) {
        ByteReader in{bytes};
        if (as_text(in.bytes(4)) != "W3E!") {
            return Error{ErrorCode::corrupt, "it does not start with W3E!, as a Warcraft III terrain does"};
        }
        const auto version = in.binary<std::uint32_t>();
        if (!in.overran() && version != 11 && version != 12) {
            return Error{ErrorCode::unsupported, "it is .w3e version ", version, ", and only 11 and 12 can be read"};
        }
        in.bytes(5);                                             // The tileset, and whether it is custom.
        in.bytes(std::uint64_t{in.binary<std::uint32_t>()} * 4); // Ground textures.
        in.bytes(std::uint64_t{in.binary<std::uint32_t>()} * 4); // Cliff textures.
        const std::int64_t columns = in.binary<std::uint32_t>();
        const std::int64_t rows = in.binary<std::uint32_t>();
        const Position south_west{in.binary<float>(), in.binary<float>()};
        if (in.overran()) {
            return Error{ErrorCode::corrupt, "the terrain is truncated in its header, after ", bytes.size(), " bytes"};
        }
        if (columns < 2 || rows < 2) {
            return Error{ErrorCode::corrupt, "a terrain of ", columns, " x ", rows, " corners has no tiles"};
        }
        ELEVATION_TRY(admit(limits, columns - 1, rows - 1, 7 + sizeof(float)));
        Terrain terrain;
        terrain.corners_ = in.rest().data();
        terrain.size_ = {static_cast<std::int32_t>(columns - 1), static_cast<std::int32_t>(rows - 1)};
        terrain.corner_bytes_ = version == 11 ? 7 : 8;
        terrain.texture_bits_ = version == 11 ? 4 : 6;
        terrain.south_west_ = south_west;
        const std::uint64_t needed = static_cast<std::uint64_t>(columns * rows) * terrain.corner_bytes_;
        if (in.rest().size() != needed) {
            return Error{ErrorCode::corrupt,
                         "the terrain is ",
                         in.rest().size() < needed ? "truncated" : "damaged",
                         ": ",
                         terrain.size_.corners(),
                         " corners take ",
                         needed,
                         " bytes, and it has ",
                         in.rest().size()};
        }
        return terrain;
    }

    [[nodiscard]] Size size() const { return size_; }

    /// In tiles.
    [[nodiscard]] float ground(Corner corner) const {
        return static_cast<float>(read_number<std::uint16_t>(record(corner)) - 8192) / 512;
    }

    [[nodiscard]] TileShape shape(Tile tile) const {
        std::array<std::uint8_t, 4> levels{};
        TileShape shape;
        for (std::int32_t i = 0; i < 4; ++i) {
            const Corner corner{tile.x + i % 2, tile.y + i / 2};
            levels[static_cast<std::size_t>(i)] = level(corner);
            shape.flagged_corners += has_flag(corner, ramp_flag) ? 1 : 0;
        }
        shape.lowest = *std::min_element(levels.begin(), levels.end());
        shape.rise = static_cast<std::uint8_t>(*std::max_element(levels.begin(), levels.end()) - shape.lowest);
        shape.saddle = shape.is_cliff() && levels[0] == levels[3] && levels[1] == levels[2];
        return shape;
    }

    /// In 1/256 tile: the mean over the corners. Nothing if none has water, or the tile is painted out as boundary.
    [[nodiscard]] std::optional<std::uint16_t> water_depth(Tile tile) const {
        // Heights are in 1/512 tile. The game draws the water 0.7 tile below the height that is stored.
        constexpr std::int32_t lowered = 358;
        std::int32_t sum = 0;
        bool has_water = false;
        for (std::int32_t i = 0; i < 4; ++i) {
            const Corner corner{tile.x + i % 2, tile.y + i / 2};
            const std::int32_t bed = read_number<std::uint16_t>(record(corner)) + (level(corner) - 2) * 512;
            sum += (read_number<std::uint16_t>(record(corner) + 2) & 0x3FFF) - lowered - bed;
            has_water |= has_flag(corner, water_flag);
        }
        if (!has_water || has_flag({tile.x, tile.y}, boundary_flag)) {
            return std::nullopt;
        }
        return static_cast<std::uint16_t>(larger(sum / 8, 0));
    }

    /// Nothing if it is off the map. A point on the line between two tiles lies in the east or north one.
    [[nodiscard]] std::optional<Tile> tile_under(Position point) const {
        if (!all_finite(point.x, point.y, south_west_.x, south_west_.y)) {
            return std::nullopt;
        }
        const double x = (double{point.x} - double{south_west_.x}) / 128;
        const double y = (double{point.y} - double{south_west_.y}) / 128;
        if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) {
            return std::nullopt;
        }
        return Tile{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
    }

private:
    static constexpr std::uint32_t ramp_flag = 1;
    static constexpr std::uint32_t water_flag = 4;
    static constexpr std::uint32_t boundary_flag = 8;

    [[nodiscard]] bool has_flag(Corner corner, std::uint32_t flag) const {
        return (read_number<std::uint16_t>(record(corner) + 4) & (flag << texture_bits_)) != 0;
    }

    [[nodiscard]] std::uint8_t level(Corner corner) const {
        return static_cast<std::uint8_t>(record(corner)[corner_bytes_ - 1] & std::byte{0x0F});
    }

    [[nodiscard]] const std::byte* record(Corner corner) const {
        return corners_ + static_cast<std::size_t>(corner.y * (size_.width + 1) + corner.x) * corner_bytes_;
    }

    const std::byte* corners_ = nullptr;
    Size size_{};
    std::size_t corner_bytes_ = 0;
    std::uint32_t texture_bits_ = 0; ///< Below the flags.
    Position south_west_{};
};

/// The baked pathing, four cells to a tile's side. An absent one forbids nothing.
class Pathing {
public:
    static Result<Pathing> open(std::span<const std::byte> bytes, Size tiles) {
        Pathing pathing;
        if (bytes.empty()) {
            return pathing;
        }
        ByteReader in{bytes};
        const bool signed_right = as_text(in.bytes(4)) == "MP3W";
        const auto version = in.binary<std::uint32_t>();
        const std::int64_t columns = in.binary<std::uint32_t>();
        const std::int64_t rows = in.binary<std::uint32_t>();
        if (!signed_right || in.overran()) {
            return Error{ErrorCode::corrupt, "the .wpm does not start with a whole MP3W header"};
        }
        if (version != 0) {
            return Error{ErrorCode::unsupported, "the .wpm is version ", version, ", and only 0 can be read"};
        }
        if (columns != tiles.width * 4 || rows != tiles.height * 4) {
            return Error{ErrorCode::size_mismatch,
                         "the .wpm is ",
                         columns,
                         " x ",
                         rows,
                         " cells, and a terrain of ",
                         tiles,
                         " tiles needs ",
                         Size{tiles.width * 4, tiles.height * 4}};
        }
        if (in.rest().size() < static_cast<std::uint64_t>(columns * rows)) {
            return Error{ErrorCode::corrupt, "the .wpm is truncated: it has ",
                         in.rest().size(),   " of its ",
                         columns * rows,     " cells"};
        }
        pathing.cells_ = {in.rest().data(), {tiles.width * 4, tiles.height * 4}};
        return pathing;
    }

    [[nodiscard]] bool empty() const { return cells_.empty(); }

    /// Units and ships need half of a tile's cells. A building covers them all.
    [[nodiscard]] bool is_walkable(Tile tile) const { return cells_without(no_walking, tile) >= 8; }
    [[nodiscard]] bool is_navigable(Tile tile) const { return cells_without(no_floating, tile) >= 8; }
    [[nodiscard]] bool is_buildable(Tile tile) const { return cells_without(no_building, tile) == 16; }

private:
    static constexpr std::byte no_walking{0x02};
    static constexpr std::byte no_building{0x08};
    static constexpr std::byte no_floating{0x40};

    [[nodiscard]] std::int32_t cells_without(std::byte ban, Tile tile) const {
        std::int32_t count = 0;
        for (std::int32_t i = 0; i < 16; ++i) {
            const std::byte cell = cells_.value_or({tile.x * 4 + i % 4, tile.y * 4 + i / 4}, std::byte{});
            count += (cell & ban) == std::byte{} ? 1 : 0;
        }
        return count;
    }

    Grid<const std::byte> cells_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::warcraft
