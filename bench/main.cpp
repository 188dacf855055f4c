// Times Kineo, and any peer that the build was given, on our own two rigs or on the files named.
#include "dragon.h"
#include "mannequin.h"
#include "program.h"

int main(int argc, char** argv) {
    using namespace kineo;
    return bench::run_program(argc, argv,
                              {.rigs = {{"mannequin", mannequin::make_model}, {"dragon", bench::make_dragon}}});
}
