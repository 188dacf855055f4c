#include "transport.h"

#include <cmath>

namespace kineo::viewer {

void Transport::advance(double elapsed_seconds, const Track& track) {
    if (!is_playing || track.length <= 0) return;
    seconds += elapsed_seconds * speed;
    if (track.is_unbounded || seconds < track.length) return;
    if (is_looping) {
        seconds = std::fmod(seconds, track.length);
    } else {
        pause_at(track.get_end_seconds());
    }
}

void Transport::toggle_playback(const Track& track) {
    is_playing = !is_playing;
    if (is_playing && !track.is_unbounded && seconds >= track.get_end_seconds()) seconds = 0;
}

}  // namespace kineo::viewer
