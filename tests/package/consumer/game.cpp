// Plays a .kineo file with the runtime alone.
#include <kineo/runtime.h>

#include <fstream>
#include <iostream>

int main(int /*argc*/, char** argv) {
    std::ifstream file(argv[1], std::ios::binary | std::ios::ate);
    kineo::AlignedBytes bytes(file.tellg());
    file.seekg(0).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    const auto hero = kineo::open_character(bytes);
    if (!hero) return kineo::report(hero.error());

    kineo::Animator animator(*hero);
    animator.play(hero->clips.front());
    animator.advance(0.5);
    std::cout << animator.skinning_matrices().size() << " matrices\n";
}
