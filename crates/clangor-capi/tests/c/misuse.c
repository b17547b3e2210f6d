/* Mistakes, stale handles, and structs from other versions. */

#include <pthread.h>

#include "rig.h"

#define SOUNDS SOUND(hum, flat, "") "Sound() { Name(blip); SampleList() { Sample(flat); } }"

static void a_destroyed_object_is_an_error_even_when_its_slot_is_used_again(void) {
    start(SOUNDS);
    clangor_engine old_engine = audio;
    clangor_renderer old_renderer = renderer;
    clangor_loader loader = loader_of("");
    clangor_bank bank = load(loader);
    clangor_feeder feeder;
    size_t frames;
    OK(clangor_play_pushed(audio, "hum", NULL, RATE, 1, NULL, &feeder));
    OK(clangor_destroy(feeder));
    OK(clangor_destroy(bank));
    start(SOUNDS);
    FAILS(clangor_update(old_engine), CLANGOR_ERROR_HANDLE, "clangor_update: `engine` is 0, has been destroyed");
    FAILS(clangor_loader_path(loader, "."), CLANGOR_ERROR_HANDLE, "`loader`");
    FAILS(clangor_add_bank(audio, bank, NULL), CLANGOR_ERROR_HANDLE, "`bank`");
    FAILS(clangor_feeder_get_room(feeder, &frames), CLANGOR_ERROR_HANDLE, "`feeder`");
    FAILS(clangor_destroy(bank), CLANGOR_ERROR_HANDLE, "destroyed");
    FAILS(clangor_update(renderer), CLANGOR_ERROR_HANDLE, "another kind");
    float samples[2] = {1, 1};
    GIVES(clangor_render_f32(old_renderer, samples, 2), CLANGOR_ERROR_HANDLE);
    CHECK(samples[0] == 0 && samples[1] == 0 && strstr(clangor_result_text(CLANGOR_ERROR_HANDLE), "stale"));
    play("hum", NULL);
    HEARS(1, 1);

    OK(clangor_destroy(audio));
    audio = 0;
    OK(clangor_render_f32(renderer, output, 2 * TICK));
    NEAR(gain(0), 1);
}

static void an_instance_that_has_ended_is_no_error_but_a_removed_emitter_is(void) {
    start(SOUNDS);
    clangor_instance blip = play("blip", NULL);
    clangor_emitter emitter;
    OK(clangor_add_emitter(audio, V(0, 0, 0), &emitter));
    OK(clangor_remove_emitter(audio, emitter));
    run(1.1);
    GIVES(clangor_stop(audio, blip), CLANGOR_ENDED);
    GIVES(clangor_set_number(audio, blip, "x", 1), CLANGOR_ENDED);
    FAILS(clangor_move_to(audio, emitter, V(0, 0, 0)), CLANGOR_ERROR_HANDLE, "clangor_move_to: the emitter has been removed");
    FAILS(clangor_stop(audio, emitter), CLANGOR_ERROR_HANDLE, "removed");
    FAILS(clangor_play_on(audio, emitter, "hum", NULL), CLANGOR_ERROR_HANDLE, "removed");
    FAILS(clangor_move_to(audio, blip, V(0, 0, 0)), CLANGOR_ERROR_HANDLE, "another kind");
    FAILS(clangor_stop(audio, CLANGOR_GLOBAL), CLANGOR_ERROR_HANDLE, "`target`");
    FAILS(clangor_destroy(blip), CLANGOR_ERROR_HANDLE, "never made");

    /* An instance that no engine gave is as one that has ended. */
    clangor_play_options options = defaults();
    options.after = blip + ((uint64_t)0xffffff << 32);
    play("hum", &options);
    HEARS(1, 1);
}

static void a_bad_argument_is_explained_and_changes_nothing(void) {
    start(SOUNDS);
    clangor_instance hum = play("hum", NULL), none = 1;
    clangor_play_options options = defaults();
    options.gain = NAN;
    FAILS(clangor_play(audio, "hum", &options, &none), CLANGOR_ERROR_ARGUMENT, "not finite");
    CHECK(none == 0);
    FAILS(clangor_play(audio, "hum", &(clangor_play_options){.size = sizeof options}, NULL), CLANGOR_ERROR_ARGUMENT, "_init");
    FAILS(clangor_play(audio, "hmu", NULL, NULL), CLANGOR_ERROR_ARGUMENT, "no sound named `hmu`");
    FAILS(clangor_play(audio, "\xff", NULL, NULL), CLANGOR_ERROR_ARGUMENT, "UTF-8");
    FAILS(clangor_play(audio, NULL, NULL, NULL), CLANGOR_ERROR_NULL, "clangor_play: `sound` is null");
    FAILS(clangor_set_gain(audio, hum, -1), CLANGOR_ERROR_ARGUMENT, "clangor_set_gain: -1 is not from 0");
    FAILS(clangor_set_bus_gain(audio, "nowhere", 0), CLANGOR_ERROR_ARGUMENT, "no bus named `nowhere`");
    FAILS(clangor_at_next(audio, 99), CLANGOR_ERROR_ARGUMENT, "`clangor_boundary` has no such value");
    FAILS(clangor_update_after(audio, -1), CLANGOR_ERROR_ARGUMENT, "-1");
    OK(clangor_over(audio, -1));
    FAILS(clangor_stop(audio, hum), CLANGOR_ERROR_ARGUMENT, "negative");
    OK(clangor_layer(audio, "drums"));
    FAILS(clangor_set_bus_gain(audio, "Root", 0), CLANGOR_ERROR_ARGUMENT, "no target");
    OK(clangor_at(audio, 100));
    FAILS(clangor_update(audio), CLANGOR_ERROR_ARGUMENT, "no timed call");
    HEARS(1, 1);
    CHECK(strstr(next(CLANGOR_EVENT_IGNORED).text, "set_gain") != NULL);
    OK(clangor_stop(audio, hum));
    HEARS(0, 0);

    clangor_settings settings = {.size = sizeof settings, .rate = 5};
    clangor_engine engine;
    FAILS(clangor_open_offline(0, &settings, &engine, &none), CLANGOR_ERROR_FAILED, "rate");
}

/* Each is on the heap, where valgrind sees a step past its end. */
static void a_shorter_struct_has_defaults_and_is_not_overrun(void) {
    struct { uint32_t size, rate; } *settings = malloc(sizeof *settings);
    struct { uint32_t size; float gain; } *options = malloc(sizeof *options);
    struct { uint32_t size; clangor_event_kind kind; } *event = malloc(2 * sizeof *event);
    settings->size = event->size = event[1].size = 8;
    settings->rate = 24000;
    start_with(load(loader_of(SOUNDS)), (void *)settings);
    uint32_t rate;
    OK(clangor_get_rate(audio, &rate));
    CHECK(rate == 24000 && channels == 2);
    OK(clangor_play_options_init((void *)options, sizeof *options));
    CHECK(options->size == 8 && options->gain == 1);
    options->gain = 0.5;
    play("hum", (void *)options);
    HEARS(0.5, 0.5);
    OK(clangor_next_event(audio, (void *)event));
    CHECK(event->size == 8 && event->kind == CLANGOR_EVENT_STARTED && event[1].size == 8);
    free(settings), free(options), free(event);
}

static void a_longer_struct_works_until_it_asks_for_something_new(void) {
    struct { clangor_play_options known; uint64_t newer; } options = {.newer = 7};
    struct { clangor_value known; uint64_t newer; } values[2] = {
        {{.size = sizeof values[0], .name = "y"}, 0}, {{.size = sizeof values[0], .name = "x", .number = 0.25}, 0}};
    struct { clangor_event known; uint64_t newer; } event = {{.size = sizeof event}, 7};
    start(SOUND(hum, flat, "ParameterGraph(x, g, Gain);") "ParameterGraph() { Name(g); ControlPoint(0, 0); ControlPoint(1, 1); }");
    OK(clangor_play_options_init(&options.known, sizeof options));
    options.known.values = &values[0].known;
    options.known.value_count = 2;
    play("hum", &options.known);
    HEARS(0.25, 0.25);
    options.newer = 1;
    FAILS(clangor_play(audio, "hum", &options.known, NULL), CLANGOR_ERROR_UNSUPPORTED, "newer");

    clangor_event unset = {0};
    FAILS(clangor_next_event(audio, &unset), CLANGOR_ERROR_ARGUMENT, "`size`");
    OK(clangor_next_event(audio, &event.known));
    CHECK(event.known.kind == CLANGOR_EVENT_STARTED && event.known.size == sizeof event && event.newer == 0);
}

static void *fail_elsewhere(void *unused) {
    CHECK(*clangor_last_error() == 0);
    FAILS(clangor_update(0), CLANGOR_ERROR_HANDLE, "clangor_update");
    return unused;
}

static void each_thread_has_its_own_message(void) {
    pthread_t thread;
    GIVES(clangor_loader_create(NULL), CLANGOR_ERROR_NULL);
    CHECK(!pthread_create(&thread, NULL, fail_elsewhere, NULL) && !pthread_join(thread, NULL));
    CHECK(!strcmp(clangor_last_error(), "clangor_loader_create: `loader` is null"));
}

static clangor_bool meddle(void *calls, const clangor_emission *emission, clangor_heard *heard) {
    (void)emission, (void)heard;
    GIVES(clangor_render_f32(renderer, NULL, 0), CLANGOR_ERROR_BUSY);
    FAILS(clangor_destroy(renderer), CLANGOR_ERROR_BUSY, "in use");
    return ++*(int *)calls;
}

static void an_object_that_is_in_use_is_refused(void) {
    static int calls;
    clangor_law law = {.size = sizeof law, .name = "modern", .user = &calls, .hear = meddle};
    start_with(load(loader_of(SOUNDS)), &(clangor_settings){.size = sizeof(clangor_settings), .laws = &law, .law_count = 1});
    play("hum", NULL);
    run(0.01);
    CHECK(calls > 0);
}

int main(void) {
    a_destroyed_object_is_an_error_even_when_its_slot_is_used_again();
    an_instance_that_has_ended_is_no_error_but_a_removed_emitter_is();
    a_bad_argument_is_explained_and_changes_nothing();
    a_shorter_struct_has_defaults_and_is_not_overrun();
    a_longer_struct_works_until_it_asks_for_something_new();
    each_thread_has_its_own_message();
    an_object_that_is_in_use_is_refused();
    return finish();
}
