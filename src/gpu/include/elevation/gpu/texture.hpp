#pragma once

#include <elevation/core/samples.hpp>
#include <elevation/gpu/device.hpp>

namespace elevation::gpu {
namespace host {

/// A texture of 32 bits a sample, whatever they mean.
struct Words {
    Device device{};
    Shared<WGPUTexture> texture{};
    Shared<WGPUTextureView> view{};
    Size size{};
    Placement placement = Placement::corners;
};

/// Samples in memory, of 1 or 4 bytes each.
template <class Byte>
struct Cells {
    template <class T>
    Cells(Samples<T> samples)
        : south_row(reinterpret_cast<Byte*>(samples.cells().row(0))), size(samples.size()),
          stride(samples.cells().stride()), bytes(sizeof(T)) {}

    Byte* south_row;
    Size size;
    std::ptrdiff_t stride;
    std::ptrdiff_t bytes;
};

[[nodiscard]] Result<Words> make_words(const Device& device, Size size, Placement placement, bool holds_floats);
[[nodiscard]] Status write_words(const Words& words, Cells<const std::byte> cells, Rect area);
[[nodiscard]] Status read_words(const Words& words, Cells<std::byte> out, Rect area);

} // namespace host

/// Samples on the GPU, with the south row first. Floats are R32Float, and bytes are widened to R32Uint, which a shader
/// may write. Copies share the samples. A default texture is absent.
template <class T>
class Texture {
    static_assert(std::is_same_v<T, float> || sizeof(T) == 1, "A texture holds floats or bytes");

public:
    Texture() = default;

    /// Zeros. `size` counts samples, and a side over the device's limit is an `ErrorCode::too_large`.
    [[nodiscard]] static Result<Texture> create(const Device& device, Size size,
                                                Placement placement = Placement::corners) {
        Texture texture;
        ELEVATION_TRY(assign(texture.words_, host::make_words(device, size, placement, std::is_same_v<T, float>)));
        return texture;
    }

    [[nodiscard]] static Result<Texture> copy_of(const Device& device, Samples<const T> samples) {
        Result<Texture> texture = create(device, samples.size(), samples.placement());
        ELEVATION_TRY(texture);
        ELEVATION_TRY(texture->write(samples));
        return texture;
    }

    /// These copy the tiles of `area`, with the corners around them, from and to a grid of the texture's own size.
    [[nodiscard]] Status write(Samples<const T> samples, Rect area = everywhere) const {
        return host::write_words(words_, samples, area);
    }
    [[nodiscard]] Status read(Samples<T> out, Rect area = everywhere) const {
        return host::read_words(words_, out, area);
    }

    [[nodiscard]] bool empty() const { return words_.texture == nullptr; }
    [[nodiscard]] Size size() const { return empty() ? Size{} : words_.size; }
    [[nodiscard]] Placement placement() const { return words_.placement; }

    /// For the engine's own shaders.
    [[nodiscard]] WGPUTexture handle() const { return words_.texture.get(); }
    [[nodiscard]] WGPUTextureView view() const { return words_.view.get(); }

    /// The library's own.
    [[nodiscard]] const host::Words& internal() const { return words_; }

private:
    host::Words words_;
};

} // namespace elevation::gpu
