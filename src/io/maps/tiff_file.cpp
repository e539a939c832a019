#include "tiff_file.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace elevation::detail {

struct TiffFile::Callbacks {
    static TiffFile& self(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

    static tmsize_t read(thandle_t handle, void* into, tmsize_t size) {
        TiffFile& file = self(handle);
        if (size <= 0 || file.position_ >= file.bytes_.size()) {
            return 0;
        }
        const std::span<const std::byte> rest = file.bytes_.subspan(static_cast<std::size_t>(file.position_));
        const std::size_t count = smaller(static_cast<std::size_t>(size), rest.size());
        std::memcpy(into, rest.data(), count);
        file.position_ += count;
        return static_cast<tmsize_t>(count);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        TiffFile& file = self(handle);
        file.position_ = offset + (from == SEEK_CUR ? file.position_ : from == SEEK_END ? file.bytes_.size() : 0);
        return file.position_;
    }

    /// libtiff treats a mapping as read-only.
    static int map(thandle_t handle, void** base, toff_t* length) {
        *base = const_cast<std::byte*>(self(handle).bytes_.data());
        *length = size(handle);
        return 1;
    }

    static toff_t size(thandle_t handle) { return self(handle).bytes_.size(); }
    static tmsize_t write(thandle_t /*handle*/, void* /*from*/, tmsize_t /*size*/) { return -1; }
    static int close(thandle_t /*handle*/) { return 0; }
    static void unmap(thandle_t /*handle*/, void* /*base*/, toff_t /*length*/) {}

    /// Returning 1 keeps a message from the handlers that print.
    static int note(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, std::va_list values) {
        if (handle != nullptr) {
            std::vsnprintf(self(handle).complaint_.data(), self(handle).complaint_.size(), format, values);
        }
        return 1;
    }
};

TiffFile::~TiffFile() {
    if (tiff_ != nullptr) {
        TIFFClose(tiff_);
    }
}

Status TiffFile::open(std::span<const std::byte> bytes, const Limits& limits) {
    bytes_ = bytes;
    TIFFOpenOptions* const options = TIFFOpenOptionsAlloc();
    if (options == nullptr) {
        return Error{ErrorCode::out_of_memory, "no memory for libtiff"};
    }
    constexpr std::uint64_t working_bytes = 1U << 20U;
    TIFFOpenOptionsSetMaxSingleMemAlloc(
        options, static_cast<tmsize_t>(clamped<std::uint64_t>(limits.max_bytes, working_bytes, PTRDIFF_MAX)));
    TIFFOpenOptionsSetErrorHandlerExtR(options, Callbacks::note, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options, Callbacks::note, nullptr);
    tiff_ = TIFFClientOpenExt("TIFF", "r", this, Callbacks::read, Callbacks::write, Callbacks::seek, Callbacks::close,
                              Callbacks::size, Callbacks::map, Callbacks::unmap, options);
    TIFFOpenOptionsFree(options);
    return tiff_ != nullptr ? Status{} : failure();
}

Error TiffFile::failure() const {
    return Error{ErrorCode::corrupt, "the TIFF is truncated or damaged", complaint_[0] != 0 ? ": " : "",
                 complaint_.data()};
}

// How libtiff hands a tag over depends on its version, and on whether the program has also loaded libgeotiff.
TiffFile::Values TiffFile::find(std::uint32_t tag, TIFFDataType type, int value_bytes) const {
    const TIFFField* const field = TIFFFindField(tiff_, tag, TIFF_ANY);
    if (field == nullptr || TIFFFieldDataType(field) != type || TIFFFieldSetGetSize(field) != value_bytes) {
        return {};
    }
    void* data = nullptr;
    if (TIFFFieldPassCount(field) == 0) {
        const bool found = type == TIFF_ASCII && TIFFGetField(tiff_, tag, &data) == 1 && data != nullptr;
        return found ? Values{data, std::strlen(static_cast<const char*>(data))} : Values{};
    }
    std::uint16_t short_count = 0;
    std::uint32_t long_count = 0;
    const int found = TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? TIFFGetField(tiff_, tag, &long_count, &data)
                                                                  : TIFFGetField(tiff_, tag, &short_count, &data);
    return found == 1 && data != nullptr ? Values{data, long_count + short_count} : Values{};
}

std::string_view TiffFile::text(std::uint32_t tag) const {
    const std::span<const char> letters = array<char>(tag, TIFF_ASCII);
    const std::string_view whole{letters.data(), letters.size()};
    return whole.substr(0, whole.find('\0'));
}

} // namespace elevation::detail
