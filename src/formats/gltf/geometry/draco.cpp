#include "formats/gltf/geometry/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <cstring>

namespace kineo::formats::gltf {
namespace {

/// Draco allocates for any counts that its data declares. This decoder checks them against the JSON and the budget
/// before each of the two decoding stages.
template <class Decoder>
class BudgetedDecoder final : public Decoder {
public:
    BudgetedDecoder(Document& document, const Json& primitive) : document_(document), primitive_(primitive) {}

private:
    bool DecodeGeometryData() override {
        draco::DecoderBuffer peek_buffer = *this->buffer();
        uint32_t point_count = 0;
        uint32_t face_count = 0;
        uint8_t seam_table_count = 0;
        if (!draco::DecodeVarint(&point_count, &peek_buffer) || !draco::DecodeVarint(&face_count, &peek_buffer))
            return false;
        if constexpr (std::is_same_v<Decoder, draco::MeshSequentialDecoder>) {
            std::swap(point_count, face_count);
        } else if (!peek_buffer.Decode(&seam_table_count)) {
            return false;
        }

        // Exporters' counts are often those from before compression, which splits and joins vertices.
        const auto get_declared_count = [](const Json& accessor) {
            return accessor.is_reference() ? accessor.resolve_index("accessors")["count"].as_uint32() : 0;
        };
        const uint64_t max_count = std::max(get_declared_count(primitive_["indices"]),
                                            get_declared_count(primitive_["attributes"]["POSITION"]));
        const Json compression = primitive_.get_extension(draco_extension);
        if (std::max(point_count, face_count) > max_count) {
            compression.throw_error("the data has {} vertices and {} triangles; the accessors allow at most {}",
                                    point_count, face_count, max_count);
        }
        constexpr size_t table_bytes_per_face = 24;
        document_.consume_budget(compression, face_count, table_bytes_per_face * (1 + size_t{seam_table_count}));
        return Decoder::DecodeGeometryData();
    }

    bool DecodeAllAttributes() override {
        const draco::Mesh& decoded = *this->mesh();
        for (int index = 0; index < decoded.num_attributes(); ++index) {
            document_.consume_budget(primitive_.get_extension(draco_extension), decoded.num_points(),
                                     sizeof(float) * (1 + size_t{decoded.attribute(index)->num_components()}));
        }
        return Decoder::DecodeAllAttributes();
    }

    Document& document_;
    Json primitive_;
};

void decode_mesh(Document& document, const Json& primitive, draco::Mesh& mesh) {
    const Json compression = primitive.get_extension(draco_extension);
    const Bytes bytes = document.get_view(compression["bufferView"]);
    document.consume_budget(compression, bytes.size(), 1);
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());

    draco::DecoderBuffer peek_buffer = buffer;
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&peek_buffer, &header).ok())
        compression.throw_error("the data has no valid Draco header");
    if (header.version_major != 2 || header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH) {
        compression.throw_error(ErrorCode::unsupported,
                                "the data is Draco {}.{} with geometry type {}; expected a Draco 2.2 triangle mesh",
                                header.version_major, header.version_minor, header.encoder_type);
    }
    const draco::DecoderOptions options;
    const draco::Status status =
        header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? BudgetedDecoder<draco::MeshSequentialDecoder>(document, primitive).Decode(options, &buffer, &mesh)
            : BudgetedDecoder<draco::MeshEdgebreakerDecoder>(document, primitive).Decode(options, &buffer, &mesh);
    if (!status.ok()) compression.throw_error("the data is corrupt: {}", status.error_msg());
}

ComponentType read_component_type(const draco::PointAttribute& attribute, const Json& id) {
    static const std::map<draco::DataType, ComponentType> components{
        {draco::DT_INT8, ComponentType::int8},      {draco::DT_UINT8, ComponentType::uint8},
        {draco::DT_INT16, ComponentType::int16},    {draco::DT_UINT16, ComponentType::uint16},
        {draco::DT_INT32, ComponentType::int32},    {draco::DT_UINT32, ComponentType::uint32},
        {draco::DT_FLOAT32, ComponentType::float32}};
    const auto found = components.find(attribute.data_type());
    if (found == components.end())
        id.throw_error("the attribute has Draco data type {}; expected a glTF component type",
                       static_cast<int>(attribute.data_type()));
    return found->second;
}

/// Expands an attribute to one value per vertex. Draco stores each distinct value once.
DracoMesh::Attribute expand_attribute(Document& document, const draco::Mesh& mesh, const Json& id) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id.as_uint32()));
    if (attribute == nullptr) id.throw_error("the data has no attribute {}", id.as_uint32());
    const ComponentType component = read_component_type(*attribute, id);
    const size_t count = mesh.num_points();
    const size_t width = attribute->num_components();
    const size_t size = width * static_cast<size_t>(draco::DataTypeLength(attribute->data_type()));
    document.consume_budget(id, count, size);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < count)
        id.throw_error("the data is corrupt");

    std::vector<std::byte> bytes(count * size);
    for (uint32_t point = 0; point < count; ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute->size()) id.throw_error("the data is corrupt");
        std::memcpy(bytes.data() + point * size, attribute->GetAddress(value), size);
    }
    const ElementLayout layout{.data = bytes.data(),
                               .count = count,
                               .stride = size,
                               .component = component,
                               .component_count_per_element = width};
    return {std::move(bytes), layout};
}

}  // namespace

DracoMesh decode_draco(Document& document, const Json& primitive) {
    draco::Mesh mesh;
    decode_mesh(document, primitive, mesh);

    DracoMesh result;
    result.indices.reserve(size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());
    }
    for (const auto& [name, id] : primitive.get_extension(draco_extension)["attributes"].get_sorted_members()) {
        if (primitive["attributes"][name]) result.attributes.emplace(name, expand_attribute(document, mesh, id));
    }
    return result;
}

}  // namespace kineo::formats::gltf
