#pragma once

#include "kineo/archive/bytes.h"
#include "kineo/core/result.h"

namespace kineo {

struct Character;
struct EffectGraph;
struct Flipbook;
namespace spec {
struct Controller;
}

/// The assets to write to a .kineo file. Each may be null, but at least one must be set.
struct ArchiveContents {
    const Character* character = nullptr;
    const Flipbook* flipbook = nullptr;
    const spec::Controller* controller = nullptr;
    const EffectGraph* effect = nullptr;
};

/// Returns a .kineo file with `contents`. Equal contents give equal bytes, and warnings are not stored. Fails if
/// `contents` is empty, if the file would not open again, or if the controller does not match the character or, without
/// one, the flipbook.
Result<AlignedBytes> write_archive(const ArchiveContents& contents);

}  // namespace kineo
