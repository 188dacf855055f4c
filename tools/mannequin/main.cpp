#include <iostream>
#include <string_view>

#include "kineo/formats/glb_writer.h"
#include "kineo/load/files.h"
#include "mannequin.h"

int main(int argc, char** argv) {
    if (argc != 2 || std::string_view(argv[1]).starts_with('-')) {
        std::cerr << "Writes Kineo's mannequin.\nUsage: kineo-mannequin OUT.glb\n";
        return 2;
    }
    const auto bytes = kineo::formats::write_glb(kineo::mannequin::make_model());
    if (!bytes) return kineo::report(bytes.error());
    const auto result = kineo::write_file(argv[1], *bytes);
    return result ? 0 : kineo::report(result.error());
}
