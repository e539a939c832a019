#include <elevation/core/validate.hpp>
#include <elevation/gpu/ground.hpp>
#include <elevation/render/patch_mesh.hpp>
#include <elevation/surface/view.hpp>

#include "batch.hpp"
#include "shaders.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::gpu {
namespace {

using Float4 = std::array<float, 4>;

// The structs of lod.wgsl and ground.wgsl.

struct SelectionBand {
    Size cells;
    std::uint32_t first;
    float morph_start;
    float reach;
    float unused;
};

struct Selection {
    std::array<Float4, 6> sides;
    Tile eye_tile;
    Size tiles;
    Float3 eye;
    float smooth_scale;
    std::int32_t patch_quads;
    std::uint32_t levels;
};

struct Look {
    std::array<Float4, 4> to_clip;
    Float3 eye;
    float smooth_scale;
    Float3 sun;
    std::int32_t patch_quads;
    Float3 colour;
    std::uint32_t is_linear;
    Float4 strengths;
    Tile eye_tile;
    float dry_at;
    float wet_at;
    float contour_interval;
    float grid_tiles;
};

Error no_ground() { return Error{ErrorCode::invalid_argument, "the Ground is empty: make it with Ground::create"}; }

Vector3 unit(Vector3 vector) { return vector * (1 / std::sqrt(dot(vector, vector))); }

Status require_camera(const Camera& camera) {
    for (const double part : {camera.eye.x, camera.eye.y, camera.eye.z}) {
        ELEVATION_TRY(detail::require_between("a coordinate of the eye", part, -1e9, 1e9));
    }
    for (const double term : camera.matrix) {
        ELEVATION_TRY(detail::require_between("a term of the matrix", term, -1e18, 1e18));
    }
    const Frame& frame = camera.frame;
    ELEVATION_TRY(detail::require_between("frame.tile_size", frame.tile_size, 1e-9, 1e9));
    for (const double part : {frame.origin.x, frame.origin.y, frame.origin.z}) {
        ELEVATION_TRY(detail::require_between("a coordinate of frame.origin", part, -1e18, 1e18));
    }
    return {};
}

Status require_look(const GroundLook& look, const host::Words& corners) {
    const host::Words tiles{.device = corners.device, .size = {corners.size.width - 1, corners.size.height - 1}};
    const std::pair<const char*, const Tint*> tints[]{{"slope", &look.slope},
                                                      {"buildability", &look.buildability},
                                                      {"wetness", &look.wetness},
                                                      {"pollution", &look.pollution}};
    for (const auto& [name, tint] : tints) {
        if (const Status status = detail::require_between("strength", tint->strength, 0, 1); !status) {
            return status.error().within(name);
        }
        const host::Words& like = tint->layer.placement() == Placement::corners ? corners : tiles;
        ELEVATION_TRY(tint->layer.empty() ? Status{} : host::require_texture(name, tint->layer.internal(), like));
    }
    ELEVATION_TRY(look.holes.empty() ? Status{} : host::require_texture("holes", look.holes.internal(), tiles));
    for (const float part : {look.colour.x, look.colour.y, look.colour.z}) {
        ELEVATION_TRY(detail::require_between("a part of colour", part, 0, 1));
    }
    ELEVATION_TRY(detail::require_positive("the length of sun", std::sqrt(dot(look.sun, look.sun))));
    ELEVATION_TRY(detail::require_between("dry_at", look.dry_at, -1e9, 1e9));
    ELEVATION_TRY(detail::require_between("wet_at", look.wet_at, -1e9, 1e9));
    if (static_cast<float>(look.dry_at) == static_cast<float>(look.wet_at)) {
        return Error{ErrorCode::invalid_argument, "dry_at and wet_at are both ", look.dry_at, ", and must differ"};
    }
    ELEVATION_TRY(detail::require_between("contour_interval", look.contour_interval, 0, 1e9));
    return detail::require_between("grid_tiles", look.grid_tiles, 0, 1e9);
}

std::array<Float4, 6> sides_from_eye(const Camera& camera) {
    const Frustum frustum = Frustum::of_matrix(camera.matrix, camera.frame);
    std::array<Float4, 6> sides{};
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const HalfSpace& side = frustum.sides[i];
        const double offset = side.offset + dot(side.normal, camera.eye - Point3{});
        const double scale = 1 / std::max({std::sqrt(dot(side.normal, side.normal)), std::abs(offset) * 1e-30, 1e-300});
        const Float3 normal = detail::floats_of(side.normal * scale);
        sides[i] = {normal.x, normal.y, normal.z, static_cast<float>(offset * scale)};
    }
    return sides;
}

/// The columns of a matrix that takes a point of the map, less the eye, to clip space.
std::array<Float4, 4> clip_from_eye(const Camera& camera) {
    std::array<Float4, 4> columns{};
    for (std::size_t row = 0; row < 4; ++row) {
        const Vector3 terms{camera.matrix[4 * row], camera.matrix[4 * row + 1], camera.matrix[4 * row + 2]};
        const Float3 on_map = detail::floats_of(camera.frame.to_map(terms) * camera.frame.tile_size);
        columns[0][row] = on_map.x;
        columns[1][row] = on_map.y;
        columns[2][row] = on_map.z;
        columns[3][row] =
            static_cast<float>(dot(terms, camera.frame.to_engine(camera.eye) - Point3{}) + camera.matrix[4 * row + 3]);
    }
    return columns;
}

bool takes_linear_light(WGPUTextureFormat format) {
    return format == WGPUTextureFormat_RGBA8UnormSrgb || format == WGPUTextureFormat_BGRA8UnormSrgb ||
           format == WGPUTextureFormat_RG11B10Ufloat || format == WGPUTextureFormat_RGBA16Float ||
           format == WGPUTextureFormat_RGBA32Float;
}

host::Shared<WGPURenderPipeline> ground_pipeline(host::Batch& batch, const GroundTarget& target) {
    WGPUShaderModule module = batch.module(shaders::ground);
    if (module == nullptr) {
        return nullptr;
    }
    const WGPUVertexAttribute attributes[]{{WGPUVertexFormat_Sint32x2, offsetof(LodPatch, origin), 0},
                                           {WGPUVertexFormat_Sint32, offsetof(LodPatch, step), 1},
                                           {WGPUVertexFormat_Float32x2, offsetof(LodPatch, morph_start), 2}};
    const WGPUVertexBufferLayout instances{WGPUVertexStepMode_Instance, sizeof(LodPatch), 3, attributes};
    const WGPUColorTargetState colour{nullptr, target.colour, nullptr, WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{nullptr, module, host::text_for("shade_ground"), 0, nullptr, 1, &colour};
    WGPUDepthStencilState depth{};
    depth.format = target.depth;
    depth.depthWriteEnabled = WGPUOptionalBool_True;
    depth.depthCompare = target.nearer;
    depth.stencilFront = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep, WGPUStencilOperation_Keep,
                          WGPUStencilOperation_Keep};
    depth.stencilBack = depth.stencilFront;
    WGPURenderPipelineDescriptor wanted{};
    wanted.label = host::text_for("ground");
    wanted.vertex = {nullptr, module, host::text_for("place_vertex"), 0, nullptr, 1, &instances};
    wanted.primitive.topology = WGPUPrimitiveTopology_TriangleList;
    wanted.primitive.frontFace = WGPUFrontFace_CCW;
    wanted.primitive.cullMode = WGPUCullMode_None; // An engine's frame may be mirrored.
    wanted.depthStencil = &depth;
    wanted.multisample = {nullptr, target.samples, UINT32_MAX, 0};
    wanted.fragment = &fragment;
    return host::adopt(wgpuDeviceCreateRenderPipeline(batch.device(), &wanted), wgpuRenderPipelineRelease);
}

} // namespace

Result<Camera> Camera::perspective(const Ray& gaze, double degrees, Size pixels) {
    const Vector3 up = gaze.direction.x == 0 && gaze.direction.y == 0 ? Vector3{0, 1, 0} : Vector3{0, 0, 1};
    const Result<CameraView> view = CameraView::perspective(gaze, degrees, pixels, up);
    ELEVATION_TRY(view);
    const auto per_half = [](Vector3 turn, std::int32_t count) { return turn * (2 / (count * dot(turn, turn))); };
    const Vector3 ahead = unit(gaze.direction);
    const Vector3 rows[4]{per_half(view->turn_right, pixels.width), per_half(view->turn_down, -pixels.height), ahead,
                          ahead};
    Camera camera{.eye = gaze.origin};
    for (std::size_t i = 0; i < 4; ++i) {
        const double offset = dot(rows[i], Point3{} - gaze.origin) - (i == 2 ? 0.1 : 0);
        std::ranges::copy(std::array{rows[i].x, rows[i].y, rows[i].z, offset}, &camera.matrix[4 * i]);
    }
    return camera;
}

struct Ground::State {
    Texture<float> heights;
    Texture<float> no_layer;
    Texture<std::uint8_t> no_holes;
    GroundTarget target;
    std::int32_t patch_quads = 0;
    std::uint32_t levels = 0;
    float smooth_scale = 1;
    host::GpuBuffer selection_buffer;
    host::GpuBuffer look_buffer;
    host::GpuBuffer bands;
    host::GpuBuffer bounds;
    host::GpuBuffer patches;
    host::GpuBuffer draw;
    host::GpuBuffer indices;
    host::Kernel select;
    host::Shared<WGPURenderPipeline> pipeline;
    host::Shared<WGPUBindGroupLayout> layout;
    host::Shared<WGPUBindGroup> bindings; ///< Null until `prepare`.

    [[nodiscard]] const Device& device() const { return heights.internal().device; }
    [[nodiscard]] Size tiles() const { return {heights.size().width - 1, heights.size().height - 1}; }
};

Result<Ground> Ground::create(const Texture<float>& heights, const LodTree& tree, const GroundTarget& target) {
    ELEVATION_TRY(detail::require_made("LodTree", tree.size()));
    const Device& device = heights.internal().device;
    ELEVATION_TRY(
        host::require_texture("heights", heights.internal(), {.device = device, .size = tree.size().corners()}));
    if (target.colour == WGPUTextureFormat_Undefined || target.depth == WGPUTextureFormat_Undefined ||
        target.nearer == WGPUCompareFunction_Undefined) {
        return Error{ErrorCode::invalid_argument, "the target needs a colour format, a depth format and a comparison"};
    }
    const detail::LodTables tables = detail::tables_of(tree);
    Ground made;
    made.state_ = std::make_shared<State>();
    State& state = *made.state_;
    state.heights = heights;
    state.target = target;
    state.patch_quads = tree.patch_quads();
    state.levels = static_cast<std::uint32_t>(tables.bands.size());
    ELEVATION_TRY(assign(state.no_layer, Texture<float>::create(device, {1, 1})));
    ELEVATION_TRY(assign(state.no_holes, Texture<std::uint8_t>::create(device, {1, 1})));

    const Result<PatchMesh> mesh = PatchMesh::create(tree.patch_quads());
    ELEVATION_TRY(mesh);

    host::Batch batch{device};
    state.selection_buffer = batch.uniform(Selection{});
    state.look_buffer = batch.uniform(Look{});
    state.bands = batch.buffer("the bands", tables.bands.size() * sizeof(SelectionBand));
    state.patches =
        batch.buffer("the patches", std::uint64_t{sizeof(LodPatch)} * tree.max_patches(), WGPUBufferUsage_Vertex);
    state.bounds = batch.buffer("the tree", tables.bounds.size_bytes());
    state.draw = batch.buffer("the draw", 20, WGPUBufferUsage_Indirect);
    state.indices = batch.copy_of("the patch", mesh->indices, WGPUBufferUsage_Index);
    state.select = batch.bind(
        shaders::lod, "select_patches",
        {{0, state.selection_buffer}, {1, state.bands}, {2, state.bounds}, {3, state.patches}, {4, state.draw}});
    state.pipeline = ground_pipeline(batch, target);
    ELEVATION_TRY(batch.status());
    state.layout =
        host::adopt(wgpuRenderPipelineGetBindGroupLayout(state.pipeline.get(), 0), wgpuBindGroupLayoutRelease);
    ELEVATION_TRY(made.update(tree));
    return made;
}

Status Ground::update(const LodTree& tree) {
    if (!state_) {
        return no_ground();
    }
    if (tree.size() != state_->tiles() || tree.patch_quads() != state_->patch_quads) {
        return Error{ErrorCode::size_mismatch, "the tree is ",     tree.size(),
                     " in patches of ",        tree.patch_quads(), ", and the Ground was made for ",
                     state_->tiles(),          " in patches of ",  state_->patch_quads};
    }
    const detail::LodTables tables = detail::tables_of(tree);
    std::vector<SelectionBand> bands;
    for (const detail::LodBand& band : tables.bands) {
        bands.push_back({band.cells, static_cast<std::uint32_t>(band.first), band.morph_start, band.reach, 0});
    }
    state_->smooth_scale = tables.smooth_scale;
    host::Batch batch{state_->device()};
    batch.write(state_->bands, std::as_bytes(std::span{bands}));
    batch.write(state_->bounds, std::as_bytes(tables.bounds));
    return batch.submit();
}

Status Ground::prepare(const Camera& camera, const GroundLook& look) {
    if (!state_) {
        return no_ground();
    }
    State& state = *state_;
    ELEVATION_TRY(require_camera(camera));
    ELEVATION_TRY(require_look(look, state.heights.internal()));
    const Tile eye_tile = tile_at(flattened(camera.eye));
    const Float3 eye = detail::floats_of(camera.eye - Point3{1.0 * eye_tile.x, 1.0 * eye_tile.y, 0});
    const Selection selection{sides_from_eye(camera), eye_tile,          state.tiles(), eye,
                              state.smooth_scale,     state.patch_quads, state.levels};
    const auto strength = [](const Tint& tint) { return tint.layer.empty() ? 0 : static_cast<float>(tint.strength); };
    const Look settings{
        clip_from_eye(camera),
        eye,
        state.smooth_scale,
        detail::floats_of(unit(look.sun)),
        state.patch_quads,
        look.colour,
        takes_linear_light(state.target.colour) ? 1U : 0U,
        {strength(look.wetness), strength(look.pollution), strength(look.buildability), strength(look.slope)},
        eye_tile,
        static_cast<float>(look.dry_at),
        static_cast<float>(look.wet_at),
        static_cast<float>(look.contour_interval),
        static_cast<float>(look.grid_tiles)};

    host::Batch batch{state.device()};
    batch.write(state.selection_buffer, std::as_bytes(std::span{&selection, 1}));
    batch.write(state.look_buffer, std::as_bytes(std::span{&settings, 1}));
    batch.run(state.select, host::one_workgroup);
    const auto layer = [&state](const Tint& tint) { return tint.layer.empty() ? state.no_layer : tint.layer; };
    const host::Shared<WGPUBindGroup> bindings =
        batch.group(state.layout.get(), {{0, state.look_buffer},
                                         {1, state.heights},
                                         {2, look.holes.empty() ? state.no_holes : look.holes},
                                         {3, layer(look.wetness)},
                                         {4, layer(look.pollution)},
                                         {5, layer(look.buildability)},
                                         {6, layer(look.slope)}});
    ELEVATION_TRY(batch.submit());
    state.bindings = bindings;
    return {};
}

Status Ground::draw(WGPURenderPassEncoder pass) const {
    if (!state_) {
        return no_ground();
    }
    if (pass == nullptr || !state_->bindings) {
        return Error{ErrorCode::invalid_argument,
                     pass == nullptr ? "pass is null" : "there is no camera: call prepare first"};
    }
    ELEVATION_TRY(host::Batch{state_->device()}.status());
    wgpuRenderPassEncoderSetPipeline(pass, state_->pipeline.get());
    wgpuRenderPassEncoderSetBindGroup(pass, 0, state_->bindings.get(), 0, nullptr);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, state_->patches.get(), 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(pass, state_->indices.get(), WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDrawIndexedIndirect(pass, state_->draw.get(), 0);
    return {};
}

Result<Buffer<std::uint8_t>> Ground::render(Size pixels, Allocator allocator) const {
    if (!state_) {
        return no_ground();
    }
    const GroundTarget& target = state_->target;
    if (target.samples != 1 ||
        (target.colour != WGPUTextureFormat_RGBA8Unorm && target.colour != WGPUTextureFormat_RGBA8UnormSrgb)) {
        return Error{ErrorCode::unsupported,
                     "render needs a target of RGBA8 with one sample: draw in a pass of your own"};
    }
    host::Batch batch{state_->device()};
    const host::Words picture =
        batch.texture(pixels, target.colour, WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc);
    const host::Words depths = batch.texture(pixels, target.depth, WGPUTextureUsage_RenderAttachment);
    ELEVATION_TRY(batch.status());
    Buffer<std::uint8_t> bytes{allocator};
    ELEVATION_TRY(bytes.resize(4 * pixels.area()));

    const WGPURenderPassColorAttachment colour{
        nullptr, picture.view.get(), WGPU_DEPTH_SLICE_UNDEFINED, nullptr, WGPULoadOp_Clear, WGPUStoreOp_Store, {}};
    const bool is_reversed =
        target.nearer == WGPUCompareFunction_Greater || target.nearer == WGPUCompareFunction_GreaterEqual;
    WGPURenderPassDepthStencilAttachment depth{};
    depth.view = depths.view.get();
    depth.depthLoadOp = WGPULoadOp_Clear;
    depth.depthStoreOp = WGPUStoreOp_Discard;
    depth.depthClearValue = is_reversed ? 0 : 1;
    depth.stencilReadOnly = 1;
    const WGPURenderPassDescriptor wanted{nullptr, {}, 1, &colour, &depth, nullptr, nullptr};
    const host::Shared<WGPURenderPassEncoder> pass =
        host::adopt(wgpuCommandEncoderBeginRenderPass(batch.encoder(), &wanted), wgpuRenderPassEncoderRelease);
    const Status drawn = draw(pass.get());
    wgpuRenderPassEncoderEnd(pass.get());
    ELEVATION_TRY(drawn);
    ELEVATION_TRY(batch.read(picture, Rect::of(pixels), std::as_writable_bytes(std::span{bytes})));
    return bytes;
}

Result<Buffer<LodPatch>> Ground::read_patches(Allocator allocator) const {
    if (!state_) {
        return no_ground();
    }
    host::Batch batch{state_->device()};
    std::uint32_t arguments[2]{};
    ELEVATION_TRY(batch.read(state_->draw, arguments));
    Buffer<LodPatch> patches{allocator};
    ELEVATION_TRY(patches.resize(arguments[1]));
    ELEVATION_TRY(batch.read(state_->patches, patches));
    return patches;
}

} // namespace elevation::gpu
