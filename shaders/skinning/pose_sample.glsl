// Samples one joint of a packed clip, as src/skeletal/unpack-inl.h does. src/render/passes/gpu_animation_data.h has the
// layouts.

struct ClipHeader {
    float duration;
    float intervals_per_second;
    uint last_interval;
    uint first_time;
    uint first_segment;
    uint last_segment;
    uint segment_shift;
    uint animated_track_count;
};
struct SampleTime {
    float seconds;
    uint first_in_slot;
};
struct Segment {
    uint first_field;
    uint first_word;
    uint frame_bytes;
    uint padding;
};
struct Field {
    uint base_and_width;
    uint first_bit;
};

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Clips { ClipHeader values[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer SampleTimes { SampleTime values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Segments { Segment values[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Fields { Field values[]; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint values[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Tracks { vec4 values[]; };

struct ClipBuffers {
    Clips clips;
    SampleTimes times;
    Segments segments;
    Fields fields;
    Words frames;
    Tracks tracks;
};

struct Transform {
    vec4 rotation;
    vec3 translation;
    vec3 scale;
};

// The two frames around a time.
struct FramePair {
    uint first_field;
    uint field_stride;
    uvec2 words;
    uvec2 bits;
    float weight;
};

const uint uniform_times = ~0u;
const uint width_mask = 511;

uint find_interval(SampleTimes times, ClipHeader clip, float seconds, out float weight) {
    float time = seconds > 0 ? min(seconds, clip.duration) : 0;
    uint slot = min(uint(time * clip.intervals_per_second), clip.last_interval);
    weight = time * clip.intervals_per_second - slot;
    if (clip.first_time == uniform_times) return slot;

    uint first = clip.first_time;
    uint interval = times.values[first + slot].first_in_slot;
    uint last = times.values[first + slot + 1].first_in_slot;
    while (interval < last) {
        uint middle = (interval + last + 1) / 2;
        if (times.values[first + middle].seconds <= time) {
            interval = middle;
        } else {
            last = middle - 1;
        }
    }
    float start_time = times.values[first + interval].seconds;
    float end_time = times.values[first + interval + 1].seconds;
    weight = end_time > start_time ? clamp((time - start_time) / (end_time - start_time), 0, 1) : 1;
    return interval;
}

FramePair find_frame_pair(ClipBuffers buffers, uint clip_index, float seconds) {
    ClipHeader clip = buffers.clips.values[clip_index];
    float weight;
    uint interval = find_interval(buffers.times, clip, seconds, weight);
    uint index = min(interval >> clip.segment_shift, clip.last_segment);
    Segment segment = buffers.segments.values[clip.first_segment + index];
    uvec2 bytes = (interval - (index << clip.segment_shift) + uvec2(0, 1)) * segment.frame_bytes;
    return FramePair(segment.first_field, clip.animated_track_count, segment.first_word + bytes / 4, bytes % 4 * 8,
                     weight);
}

// The 32 bits that start at `bit` from `word`.
uint read_bits(Words frames, uint word, uint bit) {
    word += bit / 32;
    bit %= 32;
    // Two shifts, since one by 32 is undefined.
    return frames.values[word] >> bit | frames.values[word + 1] << 1 << (31 - bit);
}

// An animated track's value in each of the two frames.
mat2x3 unpack_track(ClipBuffers buffers, FramePair pair, uint track, vec3 steps) {
    mat2x3 endpoints;
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        Field field = buffers.fields.values[pair.first_field + axis * pair.field_stride + track];
        float base = uintBitsToFloat(field.base_and_width & ~width_mask) * steps[axis];
        uint mask = (1u << (field.base_and_width & width_mask)) - 1;
        [[unroll]] for (uint end = 0; end < 2; ++end) {
            uint value = read_bits(buffers.frames, pair.words[end], pair.bits[end] + field.first_bit) & mask;
            endpoints[end][axis] = value * steps[axis] + base;
        }
    }
    return endpoints;
}

vec3 interpolate_vector(mat2x3 endpoints, float weight) {
    return endpoints[0] + (endpoints[1] - endpoints[0]) * weight;
}

vec4 add_by_shorter_arc(vec4 sum, vec4 rotation, float weight) {
    return sum + rotation * (dot(sum, rotation) < 0 ? -weight : weight);
}

// From `p = xyz / (1 + w)`.
vec4 decode_rotation(vec3 p) {
    return vec4(2 * p, 1 - dot(p, p)) / (1 + dot(p, p));
}

vec4 interpolate_rotation(mat2x3 endpoints, float weight) {
    return normalize(
        add_by_shorter_arc(decode_rotation(endpoints[0]) * (1 - weight), decode_rotation(endpoints[1]), weight));
}

Transform sample_joint(ClipBuffers buffers, uint clip, float seconds, uint joint, uint joint_count) {
    uint row = 3 * clip * joint_count + joint;
    vec4 rotation = buffers.tracks.values[row];
    vec4 translation = buffers.tracks.values[row + joint_count];
    vec4 scale = buffers.tracks.values[row + 2 * joint_count];
    uint track = uint(translation.w);
    uint animated = uint(scale.w);

    FramePair pair = find_frame_pair(buffers, clip, seconds);
    if ((animated & 1) != 0)
        rotation = interpolate_rotation(unpack_track(buffers, pair, track++, rotation.xyz), pair.weight);
    if ((animated & 2) != 0)
        translation.xyz = interpolate_vector(unpack_track(buffers, pair, track++, translation.xyz), pair.weight);
    if ((animated & 4) != 0) scale.xyz = interpolate_vector(unpack_track(buffers, pair, track, scale.xyz), pair.weight);
    return Transform(rotation, translation.xyz, scale.xyz);
}
