// Reading a baked texture in GLSL 3.00 or later. Rows count from the top of the file: define KINEO_ROWS_FROM_BOTTOM
// first if your loader flips them, as that of three.js does.
#ifndef KINEO_TEXTURE
#define KINEO_TEXTURE highp sampler2D

vec2 kineo_texture_size(KINEO_TEXTURE image) {
    return vec2(textureSize(image, 0));
}

vec4 kineo_texel(KINEO_TEXTURE image, int column, int row) {
#ifdef KINEO_ROWS_FROM_BOTTOM
    row = textureSize(image, 0).y - 1 - row;
#endif
    return texelFetch(image, ivec2(column, row), 0);
}

#endif
