// Reading a baked texture in HLSL. Rows count from the top of the file: define KINEO_ROWS_FROM_BOTTOM first if your
// loader flips them, as Unity's does.
#ifndef KINEO_TEXTURE
#define KINEO_TEXTURE Texture2D<float4>

float2 kineo_texture_size(KINEO_TEXTURE image) {
    uint width, height;
    image.GetDimensions(width, height);
    return float2(width, height);
}

float4 kineo_texel(KINEO_TEXTURE image, int column, int row) {
#ifdef KINEO_ROWS_FROM_BOTTOM
    row = int(kineo_texture_size(image).y) - 1 - row;
#endif
    return image.Load(int3(column, row, 0));
}

#endif
