#pragma once

#include <elevation/core/limits.hpp>

#include <tiffio.h>

namespace elevation::detail {

/// A TIFF in memory, opened so that libtiff's errors become values and its warnings go nowhere.
class TiffFile {
public:
    TiffFile() = default;
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    /// Call it once. `bytes` must outlast this object.
    [[nodiscard]] Status open(std::span<const std::byte> bytes, const Limits& limits);

    [[nodiscard]] TIFF* handle() const { return tiff_; }

    /// What libtiff last complained of.
    [[nodiscard]] Error failure() const;

    /// A tag that holds one number, or its default, or 0.
    template <class T>
    [[nodiscard]] T number(std::uint32_t tag) const {
        T value = 0;
        TIFFGetFieldDefaulted(tiff_, tag, &value);
        return value;
    }

    /// A tag that libtiff may not know. Empty if it is absent, or not of `type`.
    template <class T>
    [[nodiscard]] std::span<const T> array(std::uint32_t tag, TIFFDataType type) const {
        const Values values = find(tag, type, sizeof(T));
        return {static_cast<const T*>(values.data), values.count};
    }

    [[nodiscard]] std::string_view text(std::uint32_t tag) const;

private:
    struct Values {
        const void* data = nullptr;
        std::size_t count = 0;
    };
    struct Callbacks;

    [[nodiscard]] Values find(std::uint32_t tag, TIFFDataType type, int value_bytes) const;

    std::span<const std::byte> bytes_;
    std::uint64_t position_ = 0;
    std::array<char, 160> complaint_{};
    TIFF* tiff_ = nullptr;
};

} // namespace elevation::detail
