#version 460
// Cuts a sprite's shadow to the shape of its present frame.

#include "sprites/sprite.glsl"
#include "sprites/sprite_color.glsl"

void main() {
    if (tests_alpha && sample_sprite_color().a < sprites.alpha_cutoff) discard;
}
