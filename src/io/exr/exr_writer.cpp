#include <elevation/core/validate.hpp>
#include <elevation/io/exr.hpp>

#include "exr_session.hpp"

#include <cstring>

namespace elevation {
namespace {

class ExrWriter : detail::ExrSession {
public:
    explicit ExrWriter(Allocator allocator) : ExrSession(ErrorCode::io), bytes_(allocator), samples_(allocator) {}
    ExrWriter(const ExrWriter&) = delete;
    ExrWriter& operator=(const ExrWriter&) = delete;
    ~ExrWriter() { close(); }

    /// `rows` has the top row first.
    Result<Buffer<std::byte>> write(Grid<const float> rows) {
        ELEVATION_TRY(write_header(rows.size()));
        std::int32_t lines = 0;
        ELEVATION_TRY(checked(exr_get_scanlines_per_chunk(context, 0, &lines)));
        ELEVATION_TRY(samples_.resize(Size{rows.width(), lines}.area()));
        for (std::int32_t y = 0; y < rows.height(); y += lines) {
            ELEVATION_TRY(write_chunk(rows, y));
        }
        ELEVATION_TRY(checked(close()));
        return std::move(bytes_);
    }

private:
    /// It may write, so it cannot wait until the members are gone.
    exr_result_t close() {
        if (encoder_.context != nullptr) {
            exr_encoding_destroy(context, &encoder_);
            encoder_ = {};
        }
        return exr_finish(&context);
    }

    /// The table of chunks is written last, into room that was skipped.
    std::int64_t store(const void* data, std::uint64_t count, std::uint64_t offset) {
        const std::uint64_t end = offset + count;
        const auto length = static_cast<std::size_t>(std::max<std::uint64_t>(end, bytes_.size()));
        if (end > SIZE_MAX / 2 || (length > bytes_.capacity() && !bytes_.reserve(length + length / 2)) ||
            !bytes_.resize(length)) {
            code = ErrorCode::out_of_memory;
            return -1;
        }
        std::copy_n(static_cast<const std::byte*>(data), count, bytes_.data() + offset);
        return static_cast<std::int64_t>(count);
    }

    Status write_header(Size size) {
        exr_context_initializer_t all = settings();
        all.write_fn = [](exr_const_context_t, void* session, const void* data, std::uint64_t count,
                          std::uint64_t offset, exr_stream_error_func_ptr_t) {
            return static_cast<ExrWriter*>(static_cast<ExrSession*>(session))->store(data, count, offset);
        };
        int part = 0;
        ELEVATION_TRY(checked(exr_start_write(&context, "memory", EXR_WRITE_FILE_DIRECTLY, &all)));
        ELEVATION_TRY(checked(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part)));
        ELEVATION_TRY(
            checked(exr_initialize_required_attr_simple(context, part, size.width, size.height, EXR_COMPRESSION_ZIP)));
        ELEVATION_TRY(
            checked(exr_add_channel(context, part, "Y", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1)));
        return checked(exr_write_header(context));
    }

    Status write_chunk(Grid<const float> rows, std::int32_t first) {
        exr_chunk_info_t chunk{};
        ELEVATION_TRY(checked(exr_write_scanline_chunk_info(context, 0, first, &chunk)));
        ELEVATION_TRY(checked(encoder_.context == nullptr ? exr_encoding_initialize(context, 0, &chunk, &encoder_)
                                                          : exr_encoding_update(context, 0, &chunk, &encoder_)));
        float* sample = samples_.data();
        for (std::int32_t y = first; y < first + chunk.height; ++y) {
            sample = std::transform(rows.row(y), rows.row(y) + rows.width(), sample,
                                    [](float height) { return is_missing(height) ? missing_height : height; });
        }
        exr_coding_channel_info_t& channel = encoder_.channels[0];
        channel.user_data_type = EXR_PIXEL_FLOAT;
        channel.user_bytes_per_element = sizeof(float);
        channel.user_pixel_stride = sizeof(float);
        channel.user_line_stride = rows.width() * channel.user_pixel_stride;
        channel.encode_from_ptr = reinterpret_cast<const std::uint8_t*>(samples_.data());
        ELEVATION_TRY(checked(exr_encoding_choose_default_routines(context, 0, &encoder_)));
        return checked(exr_encoding_run(context, 0, &encoder_));
    }

    Buffer<std::byte> bytes_;
    Buffer<float> samples_; ///< Of one chunk.
    exr_encode_pipeline_t encoder_{};
};

} // namespace

Result<Buffer<std::byte>> encode_exr(Samples<const float> heights, Allocator allocator) {
    if (heights.empty()) {
        return Error{ErrorCode::invalid_argument, "heights is absent, so there is nothing to write"};
    }
    ELEVATION_TRY(detail::require_grid("heights", heights.cells(), heights.size()));
    return ExrWriter{allocator}.write(heights.cells().flipped());
}

} // namespace elevation
