/* Lets Clangor open the sound device, and plays a beep that is defined in code.
 *
 *     device [SECONDS OF BUFFER]
 */

#define _POSIX_C_SOURCE 199309L
#include <clangor.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) { Sleep(16); }
#else
#include <time.h>
static void wait_a_frame(void) { nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL); }
#endif

enum { RATE = 48000, FRAMES = RATE / 2 };

static const char SOUNDS[] =
    "Sound() { Name(\"beep\"); MinDistance(1); MaxDistance(9); SampleList() { Sample(\"tone\"); } }";

static clangor_result check(clangor_result result) {
    if (result < 0) {
        fprintf(stderr, "%s\n", clangor_last_error());
        exit(1);
    }
    return result;
}

/* A game with files would call clangor_bank_load("assets/audio", &bank). */
static clangor_bank make_bank(void) {
    static float tone[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) tone[frame] = (float)(0.5 * sin(6.283185307 * 440 * frame / RATE));
    clangor_sample_format format = {
        .size = sizeof format, .encoding = CLANGOR_ENCODING_F32, .rate = RATE, .channels = 1};

    clangor_loader loader;
    clangor_bank bank;
    check(clangor_loader_create(&loader));
    check(clangor_loader_file(loader, "beep.snd", SOUNDS, sizeof SOUNDS - 1));
    check(clangor_loader_sample(loader, "tone", &format, tone, sizeof tone));
    check(clangor_loader_load(loader, &bank));
    clangor_destroy(loader);
    return bank;
}

int main(int argc, char **argv) {
    clangor_settings settings = {.size = sizeof settings, .buffer = argc > 1 ? atof(argv[1]) : 0};
    clangor_bank bank = make_bank();
    clangor_engine audio;
    check(clangor_open(bank, &settings, &audio));
    clangor_destroy(bank);

    clangor_diagnostic problem = {.size = sizeof problem};
    for (uint32_t index = 0; check(clangor_get_diagnostic(audio, index, &problem)) == CLANGOR_OK; index++)
        fprintf(stderr, "%s\n", problem.report);

    /* Five metres away, ahead and to the right. */
    clangor_instance beep;
    check(clangor_play_at(audio, (float[]){3, 0, -4}, "beep", &beep));

    /* The game's loop, which here lasts until the end of the beep has left the device's buffer. */
    for (double now = 0, latency = 0, end = INFINITY; now < end + latency + 0.1; wait_a_frame()) {
        check(clangor_update(audio));
        clangor_event event = {.size = sizeof event};
        while (check(clangor_next_event(audio, &event)) == CLANGOR_OK) {
            if (event.kind == CLANGOR_EVENT_DEVICE_LOST) fprintf(stderr, "no sound device: %s\n", event.text);
            if (event.instance == beep && event.is_final) {
                printf("%s: %s\n", event.sound, event.text);
                end = event.time;
            }
        }
        check(clangor_get_time(audio, &now));
        check(clangor_get_latency(audio, &latency));
    }
    clangor_destroy(audio);
    return 0;
}
