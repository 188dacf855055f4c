// A controller from a file takes a character from standing to running.
#include <kineo/kineo.h>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 3) return kineo::report({"usage: example_controller CHARACTER CONTROLLER"});
    auto hero = kineo::load_character(argv[1]);
    if (!hero) return kineo::report(hero.error());
    auto file = kineo::load_controller_for_character(argv[2], *hero);
    if (!file) return kineo::report(file.error());
    auto controller = kineo::Controller::create(file->spec, *hero);
    if (!controller) return kineo::report(controller.error());
    auto speed = controller->parameter("speed");
    if (!speed) return kineo::report(speed.error());

    kineo::Animator animator(*hero, *controller);
    for (int second = 0; second < 4; ++second) {
        animator.set(*speed, second);
        for (int frame = 0; frame < 60; ++frame) animator.advance(1.0 / 60);
        std::cout << "speed " << second << ": " << animator.status().state << "\n";
    }
}
