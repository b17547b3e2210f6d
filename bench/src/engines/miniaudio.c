/* Plays a scene in miniaudio's engine, for miniaudio.rs. miniaudio's structures are allocated by the
 * caller and change with its version, so they are handled here, beside its header. */

#define MA_NO_DEVICE_IO
#define MA_NO_DECODING
#define MA_NO_ENCODING
#define MA_NO_RESOURCE_MANAGER
#define MA_API static
#define MINIAUDIO_IMPLEMENTATION
#include "miniaudio.h"

typedef struct {
    ma_audio_buffer_ref cursor;
    ma_sound sound;
} Voice;

typedef struct {
    ma_engine engine;
    size_t count;
    Voice voices[];
} Mix;

/* As scene.rs has it. */
typedef struct {
    float position[3];
    float velocity[3];
} Motion;

const char *mix_version(void) { return ma_version_string(); }

/* A stereo engine with room for `capacity` voices, or null. */
Mix *mix_open(size_t capacity, ma_uint32 rate, ma_uint32 block) {
    ma_engine_config config = ma_engine_config_init();
    config.noDevice = MA_TRUE;
    config.channels = 2;
    config.sampleRate = rate;
    config.periodSizeInFrames = block;
    Mix *mix = calloc(1, sizeof(Mix) + capacity * sizeof(Voice));
    if (mix && ma_engine_init(&config, &mix->engine) != MA_SUCCESS) {
        free(mix);
        return NULL;
    }
    return mix;
}

/* Starts a mono loop, whose frames must outlive the engine. Returns 0, or miniaudio's error. */
int mix_play(Mix *mix, const float *frames, size_t length, ma_uint32 rate, float pitch, float gain,
             const float position[3], float near, float far) {
    Voice *voice = &mix->voices[mix->count];
    ma_sound *sound = &voice->sound;
    ma_result result = ma_audio_buffer_ref_init(ma_format_f32, 1, frames, length, &voice->cursor);
    if (result != MA_SUCCESS) return result;
    voice->cursor.sampleRate = rate;
    result = ma_sound_init_from_data_source(&mix->engine, &voice->cursor, 0, NULL, sound);
    if (result != MA_SUCCESS) return result;
    mix->count++;
    ma_sound_set_looping(sound, MA_TRUE);
    ma_sound_set_pitch(sound, pitch);
    ma_sound_set_volume(sound, gain);
    ma_sound_set_attenuation_model(sound, ma_attenuation_model_linear);
    ma_sound_set_min_distance(sound, near);
    ma_sound_set_max_distance(sound, far);
    ma_sound_set_position(sound, position[0], position[1], position[2]);
    return ma_sound_start(sound);
}

void mix_move(Mix *mix, const Motion *moves, size_t count) {
    for (size_t index = 0; index < count && index < mix->count; index++) {
        const float *at = moves[index].position, *velocity = moves[index].velocity;
        ma_sound_set_position(&mix->voices[index].sound, at[0], at[1], at[2]);
        ma_sound_set_velocity(&mix->voices[index].sound, velocity[0], velocity[1], velocity[2]);
    }
}

void mix_render(Mix *mix, float *out, size_t frames) {
    ma_engine_read_pcm_frames(&mix->engine, out, frames, NULL);
}

void mix_stop(Mix *mix) {
    for (size_t index = 0; index < mix->count; index++) ma_sound_stop(&mix->voices[index].sound);
}

void mix_close(Mix *mix) {
    for (size_t index = 0; index < mix->count; index++) {
        ma_sound_uninit(&mix->voices[index].sound);
        ma_audio_buffer_ref_uninit(&mix->voices[index].cursor);
    }
    ma_engine_uninit(&mix->engine);
    free(mix);
}
