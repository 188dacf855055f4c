// Plays a clip of a .kineo file through the C API.
#include <kineo/c.h>
#include <stdio.h>
#include <stdlib.h>

static KineoAsset* open_file(const char* path, KineoError* error) {
    FILE* file = fopen(path, "rb");
    const long size = file != nullptr && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void* bytes = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size) : nullptr;
    KineoAsset* asset = nullptr;
    if (bytes != nullptr) asset = kineo_asset_open(bytes, fread(bytes, 1, (size_t)size, file), error);
    free(bytes);
    if (file != nullptr) fclose(file);
    return asset;
}

static void print_event(void* user, const KineoEvent* event) {
    fprintf(user, "event: %s\n", event->name);
}

int main(int argc, char** argv) {
    if (argc != 3) return fputs("usage: example_play FILE.kineo CLIP\n", stderr), 2;
    KineoError error = {"the file can't be read"};
    KineoAsset* hero = open_file(argv[1], &error);
    uint32_t clip = 0;
    KineoAnimator* animator = nullptr;
    if (hero != nullptr && kineo_asset_find(hero, kineo_clips, argv[2], &clip, &error)) {
        animator = kineo_animator_new(hero, &error);
    }
    if (animator == nullptr) {
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
        kineo_asset_free(hero);
        return 1;
    }

    kineo_animator_play(animator, clip, nullptr);
    for (int frame = 0; frame < 600; ++frame) kineo_animator_advance(animator, 1.0 / 60, print_event, stdout);
    if (kineo_animator_matrices(animator) != nullptr) {
        printf("%u matrices, ready to upload\n", kineo_asset_matrix_count(hero));
    }
    kineo_animator_free(animator);
    kineo_asset_free(hero);
    return 0;
}
