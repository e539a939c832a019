#include <elevation/formats/mesh_files.hpp>

#include "formats/sample_bytes.hpp"
#include "support/maps.hpp"
#include "support/meshes.hpp"

#include <sstream>

using namespace elevation;
using namespace elevation::test;

namespace {

Mesh stepped_mesh() {
    Map map = draw({"0ab1", "0021"});
    map.smooth = must(CornerLayer<float>::create(map.size.corners(), 0.1F));
    map.smooth[{2, 1}] = 1.F / 3;
    return mesh_of(map.surface());
}

template <class T>
std::vector<T> vector_of(const Buffer<T>& buffer) {
    return {buffer.begin(), buffer.end()};
}

} // namespace

TEST_CASE("an OBJ holds the mesh exactly, with the walls in a group of their own") {
    const Mesh mesh = stepped_mesh();
    std::vector<Float3> positions;
    std::vector<Float3> normals;
    std::vector<std::uint32_t> indices;
    std::size_t first_wall = 0;
    std::istringstream words{text_of(must(encode_obj(mesh)))};
    for (std::string word; words >> word;) {
        if (word == "v" || word == "vn") {
            Float3& vector = (word == "v" ? positions : normals).emplace_back();
            words >> vector.x >> vector.y >> vector.z;
        } else if (word == "walls") {
            first_wall = indices.size() / 3;
        } else if (const std::size_t slashes = word.find("//"); slashes != std::string::npos) {
            REQUIRE(word.substr(0, slashes) == word.substr(slashes + 2));
            indices.push_back(static_cast<std::uint32_t>(std::stoul(word) - 1));
        }
    }
    CHECK((positions == vector_of(mesh.positions)));
    CHECK((normals == vector_of(mesh.normals)));
    CHECK(indices == vector_of(mesh.indices));
    CHECK(first_wall == mesh.ground_triangles);
}

TEST_CASE("binary glTF holds the mesh exactly, in aligned chunks") {
    const Mesh mesh = stepped_mesh();
    const Buffer<std::byte> file = must(encode_glb(mesh));
    const auto number_at = [&](std::size_t at) { return detail::read_number<std::uint32_t>(&file[at]); };
    const std::string text = text_of(file);
    const std::size_t json_bytes = number_at(12);
    CHECK(text.starts_with("glTF\2"));
    CHECK(number_at(8) == file.size());
    CHECK(json_bytes % 4 == 0);
    CHECK(number_at(20 + json_bytes) == file.size() - json_bytes - 28);
    CHECK(text.substr(28 + json_bytes) == text_of(std::as_bytes(std::span{mesh.positions})) +
                                              text_of(std::as_bytes(std::span{mesh.normals})) +
                                              text_of(std::as_bytes(std::span{mesh.indices})));
    CHECK(text.find(R"("byteOffset":)" + std::to_string(12 * mesh.ground_triangles)) < json_bytes);
    CHECK(text.find("rotation") < json_bytes);
    CHECK(text_of(must(encode_glb(mesh, UpAxis::y))).find("rotation") == std::string::npos);
    survives_refusals([&](Allocator allocator) { return encode_glb(mesh, UpAxis::z, allocator); });
}

TEST_CASE("a file's triangles run anticlockwise round their normals, whatever the frame") {
    const Map map = draw({"0ab1", "0021"});
    for (const Frame frame : {Frame{}, Frame::unreal(), Frame::unity(), Frame::godot(), Frame::ogre()}) {
        // A mirror turns a triangle over, and clockwise fronts turn it back.
        Frame filed = frame;
        filed.clockwise_fronts = frame.handedness == Handedness::left;
        const Mesh mesh = mesh_of(map.surface(), {.frame = frame});
        const Mesh expected = mesh_of(map.surface(), {.frame = filed});
        const std::string first_face = "f " + std::to_string(expected.indices[0] + 1) + "//" +
                                       std::to_string(expected.indices[0] + 1) + " " +
                                       std::to_string(expected.indices[1] + 1) + "//";
        CHECK(text_of(must(encode_obj(mesh))).find("ground\n" + first_face) != std::string::npos);
        CHECK(text_of(must(encode_obj(mesh))) == text_of(must(encode_obj(expected))));
        CHECK(text_of(must(encode_glb(mesh))).ends_with(text_of(std::as_bytes(std::span{expected.indices}))));
    }
}

TEST_CASE("a flat mesh with no normals has neither walls nor normals in its files") {
    Mesh mesh = mesh_of(draw({"0"}).surface());
    mesh.normals.clear();
    for (const std::string& file : {text_of(must(encode_obj(mesh))), text_of(must(encode_glb(mesh)))}) {
        for (const char* const word : {"walls", "NORMAL", "vn", "//"}) {
            CHECK(file.find(word) == std::string::npos);
        }
    }
}

TEST_CASE("an unsound mesh is not exported") {
    CHECK(fails(encode_glb(Mesh{}), ErrorCode::invalid_argument, "no triangles"));
    Mesh mesh = stepped_mesh();
    mesh.positions[2].z = missing_height;
    CHECK(fails(encode_obj(mesh), ErrorCode::invalid_argument, "position of vertex 2"));
    mesh.indices[0] = 9999;
    CHECK(fails(encode_glb(mesh), ErrorCode::invalid_argument, "vertex 9999"));
    mesh.normals.pop_back();
    CHECK(fails(encode_obj(mesh), ErrorCode::size_mismatch, "normals"));
    mesh.ground_triangles = 9999;
    CHECK(fails(encode_obj(mesh), ErrorCode::size_mismatch, "9999 of them ground"));
}
