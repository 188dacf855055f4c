#include <algorithm>
#include <cmath>

#include "formats/image/codecs.h"
#include "kineo/core/limits.h"
#include "support/error.h"

namespace kineo::formats {

/// Buffers each frame until a different one is added, because only then is its duration known.
class AnimationWriter::FrameQueue {
public:
    FrameQueue(AnimationFormat format, const WebpOptions& options) : format_(format), options_(options) {}

    void add(const Image& frame, double seconds) {
        image::check_encodable_image(frame);
        const bool is_valid_duration = seconds >= 0 && seconds <= limits::max_clip_seconds;
        if (!is_valid_duration)
            throw_error(ErrorCode::invalid_argument, "the frame duration is {:g} s; expected 0 to {:g} s", seconds,
                        limits::max_clip_seconds);
        if (!encoder_) {
            encoder_ = format_ == AnimationFormat::gif ? image::make_gif_encoder(frame.width, frame.height)
                                                       : image::make_webp_encoder(frame.width, frame.height, options_);
            pending_frame_ = frame;
        } else if (frame.width != pending_frame_.width || frame.height != pending_frame_.height) {
            throw_error(ErrorCode::invalid_argument,
                        "the frame size is {}x{}; expected {}x{}, the size of the first frame", frame.width,
                        frame.height, pending_frame_.width, pending_frame_.height);
        } else if (frame != pending_frame_) {
            flush_pending_frame();
            pending_frame_ = frame;
        }
        total_seconds_ += seconds;
    }

    std::vector<std::byte> finish() {
        if (!encoder_) throw_error(ErrorCode::invalid_argument, "the animation has 0 frames; expected at least 1");
        flush_pending_frame();
        if (last_written_frame_.empty())
            encoder_->add(pending_frame_, last_written_frame_, encoder_->get_tick_limits().min_duration);
        std::vector<std::byte> file = encoder_->finish();
        *this = FrameQueue(format_, options_);
        return file;
    }

private:
    /// Encodes the pending frame up to `total_seconds_`. A frame below half the minimum duration is dropped, and one
    /// above the maximum is repeated.
    void flush_pending_frame() {
        const image::TickLimits tick_limits = encoder_->get_tick_limits();
        const int64_t end_tick = std::llround(total_seconds_ * tick_limits.ticks_per_second);
        while (2 * (end_tick - written_ticks_) >= tick_limits.min_duration) {
            const int64_t duration =
                std::clamp(end_tick - written_ticks_, tick_limits.min_duration, tick_limits.max_duration);
            encoder_->add(pending_frame_, last_written_frame_, duration);
            last_written_frame_ = pending_frame_;
            written_ticks_ += duration;
        }
    }

    AnimationFormat format_;
    WebpOptions options_;
    std::unique_ptr<image::FrameEncoder> encoder_;
    Image pending_frame_;
    double total_seconds_ = 0;
    Image last_written_frame_;
    int64_t written_ticks_ = 0;
};

AnimationWriter::AnimationWriter(AnimationFormat format, const WebpOptions& options)
    : queue_(std::make_unique<FrameQueue>(format, options)) {}
AnimationWriter::AnimationWriter(AnimationWriter&& other) noexcept = default;
AnimationWriter& AnimationWriter::operator=(AnimationWriter&& other) noexcept = default;
AnimationWriter::~AnimationWriter() = default;

Result<void> AnimationWriter::add(const Image& frame, double seconds) {
    return catch_to_result([&] { queue_->add(frame, seconds); });
}

Result<std::vector<std::byte>> AnimationWriter::finish() {
    return catch_to_result([&] { return queue_->finish(); });
}

}  // namespace kineo::formats
