// A character and a batch of sprites, drawn by OpenGL 3.3 code of its own with kineo::runtime alone.
//
//     kineo import build/release/mannequin.glb examples/scenes/art/walker.json -o game.kineo
//     example_opengl game.kineo [IMAGE.ppm]
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <kineo/runtime.h>

#include <fstream>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace {

constexpr int width = 800;
constexpr int height = 500;

constexpr const char* vertex_shader = R"(#version 330
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 uv;
    layout(location = 2) in vec3 normal;
    uniform mat4 camera;
    out vec2 at;
    out float light;
    void main() {
        gl_Position = camera * vec4(position, 1);
        at = uv;
        light = 0.7 + 0.3 * dot(normal, vec3(0, 0.6, 0.8));
    })";
constexpr const char* fragment_shader = R"(#version 330
    uniform sampler2D image;
    in vec2 at;
    in float light;
    out vec4 colour;
    void main() {
        colour = texture(image, at) * vec4(vec3(light), 1);
        if (colour.a < 0.5) discard;
    })";

void initialize_gl() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, text] :
         {std::pair(GL_VERTEX_SHADER, vertex_shader), {GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    const glm::mat4 camera = glm::perspective(0.6f, float{width} / height, 0.1f, 50.0f) *
                             glm::lookAt(kineo::Vec3(0, 1.4f, 4), kineo::Vec3(0, 0.85f, 0), kineo::Vec3(0, 1, 0));
    glUniformMatrix4fv(glGetUniformLocation(program, "camera"), 1, GL_FALSE, glm::value_ptr(camera));

    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.55f, 0.62f, 0.72f, 1);
}

/// White if there are no pixels.
GLuint make_texture(kineo::Image image, GLint filter) {
    if (image.empty()) image = kineo::Image(1, 1, {255, 255, 255, 255});
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(image.width), static_cast<GLsizei>(image.height), 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    return texture;
}

/// Buffers that every draw fills anew.
class StreamBuffers {
public:
    StreamBuffers() { glGenBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data()); }

    /// Takes `float_count` from each item, `offset` bytes into it. Without items, the attribute is constant.
    template <class Items>
    void set_attribute(GLuint location, const Items& items, GLint float_count, const void* offset = nullptr) const {
        upload(GL_ARRAY_BUFFER, location, std::as_bytes(std::span(items)));
        glVertexAttribPointer(location, float_count, GL_FLOAT, GL_FALSE, sizeof items[0], offset);
        glVertexAttrib3f(location, 0, 0.6f, 0.8f);
        (items.empty() ? glDisableVertexAttribArray : glEnableVertexAttribArray)(location);
    }

    void draw(std::span<const uint32_t> indices, GLuint texture) const {
        upload(GL_ELEMENT_ARRAY_BUFFER, 3, std::as_bytes(indices));
        glBindTexture(GL_TEXTURE_2D, texture);
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices.size()), GL_UNSIGNED_INT, nullptr);
    }

private:
    void upload(GLenum target, size_t buffer, std::span<const std::byte> bytes) const {
        glBindBuffer(target, buffers_[buffer]);
        glBufferData(target, std::ssize(bytes), bytes.data(), GL_STREAM_DRAW);
    }

    std::array<GLuint, 4> buffers_{};
};

/// Plays a character's last clip, and skins it on the CPU.
class CharacterRenderer {
public:
    explicit CharacterRenderer(const kineo::Character& character) : character_(character), animator_(character) {
        if (!character.clips.empty()) animator_.play(character.clips.back(), {.wrap = kineo::Wrap::loop});
        for (const kineo::Material& material : character.materials) {
            kineo::Image image;
            if (material.colour_map) image = character.textures[material.colour_map->texture].image().value_or(image);
            textures_.push_back(make_texture(image, GL_LINEAR));
        }
    }

    void draw_frame(double delta_seconds, const StreamBuffers& buffers) {
        animator_.advance(delta_seconds);
        for (const kineo::MeshInstance& instance : character_.instances) {
            if (!kineo::is_visible(instance, animator_.pose().morph_weights())) continue;
            const kineo::Mesh& mesh = character_.meshes[instance.mesh];
            positions_.resize(mesh.vertex_count);
            normals_.resize(mesh.vertex_count);
            kineo::deform(mesh, instance, animator_.skinning_matrices(), animator_.pose().morph_weights(),
                          {positions_, normals_});
            buffers.set_attribute(0, positions_, 3);
            buffers.set_attribute(1, mesh.uvs, 2);
            buffers.set_attribute(2, normals_, 3);
            for (size_t sub_mesh = 0; sub_mesh < mesh.sub_meshes.size(); ++sub_mesh) {
                const auto [first, count] = mesh.sub_meshes[sub_mesh];
                buffers.draw({mesh.indices.data() + first, count}, textures_[instance.materials[sub_mesh]]);
            }
        }
    }

private:
    const kineo::Character& character_;
    kineo::Animator animator_;
    std::vector<GLuint> textures_;
    std::vector<kineo::Vec3> positions_, normals_;
};

/// A row of sprites from one page, out of step with each other.
class SpriteRenderer {
public:
    explicit SpriteRenderer(const kineo::Flipbook& sprites)
        : batch_(sprites), texture_(make_texture(sprites.pages.front(), GL_NEAREST)) {
        const kineo::Vec2 scale(0.7f / sprites.frames[0].size.y);
        for (const float x : {-2.1f, -1.5f, -0.9f, 0.9f, 1.5f, 2.1f}) {
            batch_.add(sprites.clips.front(), {.position = {x, 0.2f, -1}, .scale = scale}, {.offset = x});
        }
        vertices_.resize(4 * batch_.size());
        indices_.resize(6 * batch_.size());
        kineo::SpriteBatch::write_indices(indices_);
    }

    void draw_frame(double delta_seconds, const StreamBuffers& buffers) {
        batch_.advance(delta_seconds);
        batch_.write(vertices_);
        buffers.set_attribute(0, vertices_, 3);
        buffers.set_attribute(1, vertices_, 2, reinterpret_cast<const void*>(offsetof(kineo::SpriteVertex, uv)));
        buffers.set_attribute(2, std::span<const kineo::Vec3>(), 3);
        buffers.draw(indices_, texture_);
    }

private:
    kineo::SpriteBatch batch_;
    GLuint texture_;
    std::vector<kineo::SpriteVertex> vertices_;
    std::vector<uint32_t> indices_;
};

bool save_image(const char* path) {
    std::ofstream file(path, std::ios::binary);
    file << "P6 " << width << " " << height << " 255\n";
    std::array<char, size_t{3} * width> row{};
    for (int y = height - 1; y >= 0; --y) {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
        file.write(row.data(), std::ssize(row));
    }
    return file.flush().good();
}

}  // namespace

int main(int argc, char** argv) {
    std::ifstream file(argc > 1 ? argv[1] : "game.kineo", std::ios::binary | std::ios::ate);
    if (!file) return kineo::report({"usage: example_opengl GAME.kineo [IMAGE.ppm]"});
    kineo::AlignedBytes bytes(file.tellg());
    file.seekg(0).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    const auto character = kineo::open_character(bytes);
    if (!character) return kineo::report(character.error());
    const auto sprites = kineo::open_flipbook(bytes);
    if (!sprites) return kineo::report(sprites.error());

    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(width, height, "Kineo in OpenGL", nullptr, nullptr);
    if (window == nullptr) return kineo::report({"there is no display with OpenGL 3.3"});
    glfwMakeContextCurrent(window);
    initialize_gl();

    const StreamBuffers buffers;
    CharacterRenderer character_renderer(*character);
    SpriteRenderer sprite_renderer(*sprites);
    for (double elapsed_seconds = 0; glfwWindowShouldClose(window) == 0; glfwPollEvents()) {
        const double delta_seconds = argc > 2 ? 1 : glfwGetTime() - elapsed_seconds;
        elapsed_seconds += delta_seconds;
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        character_renderer.draw_frame(delta_seconds, buffers);
        sprite_renderer.draw_frame(delta_seconds, buffers);
        if (argc > 2) return save_image(argv[2]) ? 0 : kineo::report({"the image cannot be written"});
        glfwSwapBuffers(window);
    }
    glfwTerminate();
}
