#include <elevation/io/exr.hpp>

#include "exr_session.hpp"
#include "maps/half_float.hpp"

#include <cstring>

namespace elevation {
namespace {

/// The index of the channel that holds the heights.
Result<int> height_channel(const exr_attr_chlist_t& channels, PixelEncoding encoding) {
    const auto named = [&channels](std::string_view name) {
        const exr_attr_chlist_entry_t* const end = channels.entries + channels.num_channels;
        const exr_attr_chlist_entry_t* const found = std::find_if(
            channels.entries, end, [name](const exr_attr_chlist_entry_t& entry) { return entry.name.str == name; });
        return found == end ? -1 : static_cast<int>(found - channels.entries);
    };
    if (encoding >= PixelEncoding::red && encoding <= PixelEncoding::alpha) {
        const std::size_t letter = static_cast<std::size_t>(encoding) - static_cast<std::size_t>(PixelEncoding::red);
        const std::string_view name = std::string_view{"RGBA"}.substr(letter, 1);
        if (named(name) < 0) {
            return Error{ErrorCode::invalid_argument, "it has no channel ", name, " for the option encoding to take"};
        }
        return named(name);
    }
    if (encoding != PixelEncoding::grey) {
        return Error{ErrorCode::invalid_argument,
                     "an EXR holds the heights themselves, so the option encoding can only name a channel"};
    }
    for (const std::string_view name : {"Y", "R"}) {
        if (named(name) >= 0) {
            return named(name);
        }
    }
    if (channels.num_channels == 1) {
        return 0;
    }
    if (channels.num_channels == 2 && named("A") >= 0) {
        return 1 - named("A");
    }
    return Error{ErrorCode::ambiguous, "none of its ", channels.num_channels,
                 " channels is Y or R: save the heights alone, or name G, B or A by the option encoding"};
}

/// OpenEXR 3.1 mixes up such channels, and reports nothing. B44 packs only halves, so few files have them.
Status require_sound_b44(exr_compression_t compression, const exr_attr_chlist_t& channels) {
    const auto is_half = [](const exr_attr_chlist_entry_t& entry) { return entry.pixel_type == EXR_PIXEL_HALF; };
    if ((compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A) && channels.num_channels > 1 &&
        !std::all_of(channels.entries, channels.entries + channels.num_channels, is_half)) {
        return Error{ErrorCode::unsupported, "it has several channels of 32 bits under B44: save it with ZIP"};
    }
    return {};
}

float height_of(const std::byte* sample, std::uint16_t type) {
    const double value = type == EXR_PIXEL_HALF    ? detail::read_half(sample)
                         : type == EXR_PIXEL_FLOAT ? double{detail::read_number<float, std::endian::native>(sample)}
                                                   : detail::read_number<std::uint32_t, std::endian::native>(sample);
    return is_missing(value) ? missing_height : static_cast<float>(value);
}

class ExrReader : detail::ExrSession {
public:
    ExrReader(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator)
        : ExrSession(ErrorCode::corrupt), bytes_(bytes), options_(options), allocator_(allocator), samples_(allocator) {
    }
    ExrReader(const ExrReader&) = delete;
    ExrReader& operator=(const ExrReader&) = delete;
    ~ExrReader() {
        if (decoder_.context != nullptr) {
            exr_decoding_destroy(context, &decoder_);
        }
    }

    Result<Heightmap> read() {
        ELEVATION_TRY(open());
        ELEVATION_TRY(read_layout());
        ELEVATION_TRY(admit_chunks());
        Heightmap heightmap;
        ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(size_, missing_height, allocator_)));
        const CornerGrid<float> rows = detail::top_row_first(heightmap.heights, options_.image_origin);
        for (std::int32_t y = 0; y < size_.height; y += chunk_.height) {
            for (std::int32_t x = 0; x < size_.width; x += chunk_.width) {
                ELEVATION_TRY(read_chunk({x, y}, rows));
            }
        }
        return heightmap;
    }

private:
    static std::span<const std::byte> bytes_of(void* session) {
        return static_cast<ExrReader*>(static_cast<ExrSession*>(session))->bytes_;
    }

    Status open() {
        exr_context_initializer_t all = settings();
        all.size_fn = [](exr_const_context_t, void* session) {
            return static_cast<std::int64_t>(bytes_of(session).size());
        };
        all.read_fn = [](exr_const_context_t, void* session, void* out, std::uint64_t count, std::uint64_t offset,
                         exr_stream_error_func_ptr_t) {
            const std::span<const std::byte> file = bytes_of(session);
            const std::uint64_t present = offset < file.size() ? std::min(count, file.size() - offset) : 0;
            if (present != 0) {
                std::memcpy(out, &file[static_cast<std::size_t>(offset)], static_cast<std::size_t>(present));
            }
            return static_cast<std::int64_t>(present);
        };
        return checked(exr_start_read(&context, "memory", &all));
    }

    Status read_layout() {
        exr_storage_t storage{};
        exr_attr_box2i_t window{};
        const exr_attr_chlist_t* channels = nullptr;
        ELEVATION_TRY(checked(exr_get_storage(context, 0, &storage)));
        if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) {
            return Error{ErrorCode::unsupported, "it is a deep EXR, with no single height at a pixel: flatten it"};
        }
        ELEVATION_TRY(checked(exr_get_data_window(context, 0, &window)));
        ELEVATION_TRY(checked(exr_get_channels(context, 0, &channels)));
        const std::int64_t width = std::int64_t{window.max.x} - window.min.x + 1;
        const std::int64_t height = std::int64_t{window.max.y} - window.min.y + 1;
        ELEVATION_TRY(detail::admit_samples(options_.limits, width, height));
        ELEVATION_TRY(assign(channel_, height_channel(*channels, options_.encoding)));
        if (channels->entries[channel_].x_sampling != 1 || channels->entries[channel_].y_sampling != 1) {
            return Error{ErrorCode::unsupported, "its channel of heights is subsampled"};
        }
        exr_compression_t compression{};
        ELEVATION_TRY(checked(exr_get_compression(context, 0, &compression)));
        ELEVATION_TRY(require_sound_b44(compression, *channels));
        size_ = {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
        top_ = window.min.y;
        channel_count_ = channels->num_channels;
        tiled_ = storage == EXR_STORAGE_TILED;
        chunk_ = size_;
        ELEVATION_TRY(checked(tiled_ ? exr_get_tile_sizes(context, 0, 0, 0, &chunk_.width, &chunk_.height)
                                     : exr_get_scanlines_per_chunk(context, 0, &chunk_.height)));
        chunk_ = {std::clamp(chunk_.width, 1, size_.width), std::clamp(chunk_.height, 1, size_.height)};
        return {};
    }

    /// The library holds a table of the chunks, and unpacks every channel of one at a time, through four buffers.
    Status admit_chunks() {
        std::int32_t chunks = 0;
        ELEVATION_TRY(checked(exr_get_chunk_count(context, 0, &chunks)));
        constexpr std::size_t least_chunk_bytes = 16; // Its entry in the table, and its own header.
        if (chunks < 1 || static_cast<std::size_t>(chunks) > bytes_.size() / least_chunk_bytes) {
            return Error{ErrorCode::corrupt,       "it is truncated: ", chunks,
                         " chunks cannot fit in ", bytes_.size(),       " bytes"};
        }
        if (channel_count_ > INT16_MAX) {
            return Error{ErrorCode::unsupported, "it has ", channel_count_, " channels"};
        }
        const std::uint64_t buffers = 4 * static_cast<std::uint64_t>(channel_count_) + 1;
        ELEVATION_TRY(detail::admit_bytes(options_.limits, (size_.area() + buffers * chunk_.area()) * sizeof(float)));
        return samples_.resize(chunk_.area() * sizeof(float));
    }

    /// `first` counts from the top left of the data window.
    Status read_chunk(Tile first, CornerGrid<float> rows) {
        exr_chunk_info_t chunk{};
        ELEVATION_TRY(checked(
            tiled_ ? exr_read_tile_chunk_info(context, 0, first.x / chunk_.width, first.y / chunk_.height, 0, 0, &chunk)
                   : exr_read_scanline_chunk_info(context, 0, top_ + first.y, &chunk)));
        const Size size{std::min(chunk_.width, size_.width - first.x), std::min(chunk_.height, size_.height - first.y)};
        const bool is_short = chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size;
        if (Size{chunk.width, chunk.height} != size || chunk.packed_size == 0 || is_short ||
            chunk.data_offset > bytes_.size() || chunk.packed_size > bytes_.size() - chunk.data_offset) {
            return Error{ErrorCode::corrupt, "its chunk at pixel ", first, " is truncated or damaged"};
        }
        ELEVATION_TRY(checked(decoder_.context == nullptr ? exr_decoding_initialize(context, 0, &chunk, &decoder_)
                                                          : exr_decoding_update(context, 0, &chunk, &decoder_)));
        exr_coding_channel_info_t& channel = decoder_.channels[channel_];
        // Asked to widen one channel of three or four, OpenEXR 3.1 writes them all. So it converts nothing.
        channel.user_data_type = channel.data_type;
        channel.user_bytes_per_element = channel.data_type == EXR_PIXEL_HALF ? 2 : 4;
        channel.user_pixel_stride = channel.user_bytes_per_element;
        channel.user_line_stride = size.width * channel.user_pixel_stride;
        channel.decode_to_ptr = reinterpret_cast<std::uint8_t*>(samples_.data());
        ELEVATION_TRY(checked(exr_decoding_choose_default_routines(context, 0, &decoder_)));
        const exr_result_t result = exr_decoding_run(context, 0, &decoder_);
        if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED) {
            return Error{ErrorCode::unsupported,
                         "this version of OpenEXR cannot unpack its compression, such as DWA: save it with ZIP"};
        }
        ELEVATION_TRY(checked(result));
        const std::byte* sample = samples_.data();
        for (std::int32_t y = 0; y < size.height; ++y) {
            for (std::int32_t x = 0; x < size.width; ++x, sample += channel.user_pixel_stride) {
                rows[{first.x + x, first.y + y}] = height_of(sample, channel.data_type);
            }
        }
        return {};
    }

    std::span<const std::byte> bytes_;
    const ReadOptions& options_;
    Allocator allocator_;
    Buffer<std::byte> samples_; ///< Of one chunk.
    exr_decode_pipeline_t decoder_{};
    Size size_{};
    Size chunk_{};
    std::int32_t top_ = 0;
    int channel_ = 0;
    int channel_count_ = 0;
    bool tiled_ = false;
};

} // namespace

Result<Heightmap> decode_exr(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator) {
    Heightmap heightmap;
    ELEVATION_TRY(assign(heightmap, ExrReader{bytes, options, allocator}.read()));
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

} // namespace elevation
