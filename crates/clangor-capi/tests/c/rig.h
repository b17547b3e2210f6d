/* An offline engine with a few samples, and assertions. Each file of tests is a program. */

#include <clangor.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, 0, __FILE__, __LINE__)
#define GIVES(call, result) gives((call), (result), #call, __FILE__, __LINE__)
#define OK(call) GIVES(call, CLANGOR_OK)
#define FAILS(call, result, words) (GIVES(call, result), CHECK(strstr(clangor_last_error(), words) != NULL))
#define WITHIN(value, expected, error) within((value), (expected), (error), #value, __FILE__, __LINE__)
#define NEAR(value, expected) WITHIN(value, expected, 0.002)
/* Runs for a tenth of a second, and compares the gains by which the flat sample is heard on each side. */
#define HEARS(left, right) (run(0.1), NEAR(gain(0), left), NEAR(gain(1), right))
#define V(...) ((float[]){__VA_ARGS__})
#define SOUND(name, sample, properties) \
    "Sound() { Name(" #name "); Looping(1); " properties " SampleList() { Sample(" #sample "); } }\n"

enum { RATE = 48000, TICK = 480 };
static const double FLAT = 0.25, HALF_POWER = 0.70710678, PI = 3.14159265358979;

static int failures;
static clangor_engine audio;
static clangor_renderer renderer;
/* The last tick of audio. */
static float output[8 * TICK];
static uint32_t channels;

static inline void check(int holds, const char *text, double value, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s (%g; last error: %s)\n", file, line, text, value, clangor_last_error());
    failures++;
}

static inline void gives(clangor_result result, clangor_result wanted, const char *text, const char *file, int line) {
    check(result == wanted, text, result, file, line);
}

static inline void within(double value, double wanted, double error, const char *text, const char *file, int line) {
    check(fabs(value - wanted) <= error, text, value, file, line);
}

/* It has a second each of `flat`, and of `tone` at 1 kHz, both at a quarter of full scale. */
static inline clangor_loader loader_of(const char *text) {
    static float flat[RATE], tone[RATE];
    for (int frame = 0; frame < RATE && !flat[RATE - 1]; frame++) {
        flat[frame] = (float)FLAT;
        tone[frame] = (float)(FLAT * sin(2 * PI * frame / 48));
    }
    clangor_sample_format format = {.size = sizeof format, .encoding = CLANGOR_ENCODING_F32, .rate = RATE, .channels = 1};
    clangor_loader loader;
    OK(clangor_loader_create(&loader));
    OK(clangor_loader_file(loader, "test.snd", text, strlen(text)));
    OK(clangor_loader_sample(loader, "flat", &format, flat, sizeof flat));
    OK(clangor_loader_sample(loader, "tone", &format, tone, sizeof tone));
    return loader;
}

static inline clangor_bank load(clangor_loader loader) {
    clangor_bank bank;
    OK(clangor_loader_load(loader, &bank));
    OK(clangor_destroy(loader));
    return bank;
}

static inline int finish(void) {
    OK(clangor_destroy(audio));
    OK(clangor_destroy(renderer));
    audio = renderer = 0;
    return failures > 0;
}

static inline void start_with(clangor_bank bank, const clangor_settings *settings) {
    finish();
    OK(clangor_open_offline(bank, settings, &audio, &renderer));
    OK(clangor_renderer_get_channels(renderer, &channels));
    OK(clangor_destroy(bank));
}

static inline void expect_no_errors(void) {
    clangor_diagnostic problem = {.size = sizeof problem};
    for (uint32_t index = 0; clangor_get_diagnostic(audio, index, &problem) == CLANGOR_OK; index++)
        check(!problem.is_error, problem.report, 0, __FILE__, __LINE__);
}

static inline void start(const char *text) {
    start_with(load(loader_of(text)), NULL);
    expect_no_errors();
}

static inline void run(double seconds) {
    for (long tick = lround(seconds * RATE / TICK); tick > 0; tick--) {
        OK(clangor_update_after(audio, (double)TICK / RATE));
        OK(clangor_render_f32(renderer, output, channels * TICK));
    }
}

static inline double gain(uint32_t channel) { return output[channels * (TICK - 1) + channel] / FLAT; }

/* The gain of a tone on the left, from its root mean square. */
static inline double tone_gain(void) {
    double sum = 0;
    for (uint32_t frame = 0; frame < TICK; frame++) sum += pow(output[channels * frame], 2);
    return sqrt(2 * sum / TICK) / FLAT;
}

/* The frequency of a tone on the left, from the recurrence that every sine obeys. */
static inline double hertz(void) {
    double product = 0, power = 0;
    for (const float *at = output + channels; at < output + channels * (TICK - 1); at += channels) {
        product += (double)*at * (*(at - channels) + *(at + channels));
        power += 2.0 * *at * *at;
    }
    return acos(product / power) * RATE / (2 * PI);
}

static inline clangor_play_options defaults(void) {
    clangor_play_options options;
    OK(clangor_play_options_init(&options, sizeof options));
    return options;
}

static inline clangor_instance play(const char *sound, const clangor_play_options *options) {
    clangor_instance instance;
    OK(clangor_play(audio, sound, options, &instance));
    return instance;
}

static inline void hush(void) {
    OK(clangor_stop(audio, CLANGOR_ALL));
    run(0.1);
}

/* Passes over events of other kinds. */
static inline clangor_event next(clangor_event_kind kind) {
    clangor_event event = {.size = sizeof event, .sound = "", .sample = "", .rival = "", .text = ""};
    while (event.kind != kind && clangor_next_event(audio, &event) == CLANGOR_OK) continue;
    check(event.kind == kind, "an event of this kind", kind, __FILE__, __LINE__);
    return event;
}
