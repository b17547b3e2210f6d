/* Mixes five channels in SDL's callback, as a port of Tony Hawk's Underground might: a stream that is named by its
 * checksum, with an effect on top.
 *
 *     sdl2 PATH STREAM
 *
 * PATH is a folder of files such as cc12115e.bik, or a pcm.dat. STREAM is the name that the game knows one by.
 */

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <clangor.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 48000, CHANNELS = 5, FRAMES = RATE / 2 };

static const char SOUNDS[] =
    "SoundStream() { Name(\"any_stream\"); Gain(0.8); }\n"
    "Sound() { Name(\"ollie\"); SampleList() { Sample(\"pop\"); } }\n";

static clangor_result check(clangor_result result) {
    if (result < 0) {
        fprintf(stderr, "%s\n", clangor_last_error());
        exit(1);
    }
    return result;
}

static clangor_bank load(const char *path) {
    static int16_t pop[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        pop[frame] = (int16_t)(16384 * SDL_sin(6.283185307 * 1000 * frame / RATE));
    clangor_sample_format format = {
        .size = sizeof format, .encoding = CLANGOR_ENCODING_S16, .rate = RATE, .channels = 1};

    clangor_loader loader;
    clangor_bank bank;
    check(clangor_loader_create(&loader));
    check(clangor_loader_profile(loader, "thug"));
    check(clangor_loader_file(loader, "port.snd", SOUNDS, sizeof SOUNDS - 1));
    check(clangor_loader_sample(loader, "pop", &format, pop, sizeof pop));
    check(clangor_loader_path(loader, path));
    check(clangor_loader_files_as(loader, "any_stream"));
    check(clangor_loader_load(loader, &bank));
    clangor_destroy(loader);
    return bank;
}

/* On SDL's audio thread. A port that mixes other audio itself would put that in place of the zeros. */
static void mix(void *renderer, Uint8 *bytes, int count) {
    SDL_memset(bytes, 0, (size_t)count);
    clangor_add_to_i16(*(clangor_renderer *)renderer, (int16_t *)bytes, (size_t)count / sizeof(int16_t));
}

static void run_while(clangor_engine audio, clangor_instance instance, clangor_status unwanted) {
    for (clangor_status status = unwanted; status == unwanted; SDL_Delay(16)) {
        check(clangor_update(audio));
        check(clangor_get_status(audio, instance, &status));
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: sdl2 PATH STREAM\n");
        return 2;
    }
    /* SDL takes the third of five channels as the LFE. For real speakers, CLANGOR_LAYOUT_SURROUND_51 avoids that. */
    clangor_settings settings = {.size = sizeof settings, .rate = RATE, .layout = CLANGOR_LAYOUT_SURROUND_50};
    clangor_bank bank = load(argv[1]);
    clangor_engine audio;
    clangor_renderer renderer;
    check(clangor_open_with_renderer(bank, &settings, &audio, &renderer));
    clangor_destroy(bank);

    SDL_AudioSpec wanted = {.freq = RATE, .format = AUDIO_S16SYS, .channels = CHANNELS, .samples = 1024,
                            .callback = mix, .userdata = &renderer};
    SDL_AudioDeviceID device = SDL_Init(SDL_INIT_AUDIO) ? 0 : SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!device) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    SDL_PauseAudioDevice(device, 0);

    /* The game's scripts hold only checksums. In hex, one is a name like any other. */
    uint32_t checksum;
    char name[11];
    check(clangor_thug_checksum(argv[2], &checksum));
    snprintf(name, sizeof name, "0x%08x", (unsigned)checksum);

    /* A stream that starts paused gets ready, and can then be resumed on an exact frame. */
    clangor_play_options options;
    clangor_instance stream;
    clangor_play_options_init(&options, sizeof options);
    options.is_paused = 1;
    check(clangor_play(audio, name, &options, &stream));
    run_while(audio, stream, CLANGOR_STATUS_WAITING);

    /* Half a second into it comes an effect, 510 inches from the camera, ahead and to the right. */
    double now;
    check(clangor_get_time(audio, &now));
    check(clangor_at(audio, now + 0.2));
    check(clangor_resume(audio, stream));
    check(clangor_at(audio, now + 0.7));
    check(clangor_play_at(audio, (float[]){306, 0, -408}, "ollie", NULL));

    for (uint32_t playing = 1; playing; SDL_Delay(16)) {
        check(clangor_update(audio));
        check(clangor_get_instances(audio, &playing));
    }
    SDL_CloseAudioDevice(device);
    SDL_Quit();
    clangor_destroy(renderer);
    clangor_destroy(audio);
    return 0;
}
