/* Emitters, listeners, axes, spaces, and a law of the game's own. */

#include "rig.h"

/* At half of its level 5 m away. */
#define RANGE "MinDistance(1); MaxDistance(9);"
#define SOUNDS SOUND(hum, flat, RANGE) SOUND(whistle, tone, "MinDistance(100); MaxDistance(200);")

static clangor_emitter sounding(const char *sound, const float position[3]) {
    clangor_emitter emitter;
    OK(clangor_add_emitter(audio, position, &emitter));
    OK(clangor_play_on(audio, emitter, sound, NULL));
    return emitter;
}

static void sounds_follow_emitters_and_listeners(void) {
    start(SOUNDS);
    clangor_emitter emitter = sounding("hum", V(5, 0, 0)), second;
    HEARS(0, 0.5);
    OK(clangor_teleport(audio, emitter, V(-3, 0, 0)));
    HEARS(0.75, 0);
    OK(clangor_listen_from(audio, V(2, 0, 0), V(0, 1, 0, 0)));
    run(0.5);
    HEARS(0, 0.5);
    OK(clangor_listen_along(audio, V(4, 0, 0), V(-1, 0, 0), V(0, 1, 0)));
    run(0.5);
    HEARS(0.25 * HALF_POWER, 0.25 * HALF_POWER);
    OK(clangor_turn(audio, CLANGOR_LISTENER, V(0, 0, 0, 1)));
    HEARS(0.25, 0);
    OK(clangor_turn_along(audio, CLANGOR_LISTENER, V(0, 0, 1), V(0, 1, 0)));
    HEARS(0, 0.25);
    OK(clangor_add_emitter(audio, V(0, 0, 0), &second));
    OK(clangor_add_listener(audio, second));
    run(0.5);
    HEARS(0.75, 0);
    OK(clangor_remove_listener(audio, second));
    run(0.5);
    HEARS(0, 0.25);
    clangor_bool before, after;
    OK(clangor_has_emitter(audio, emitter, &before));
    OK(clangor_remove_emitter(audio, emitter));
    OK(clangor_has_emitter(audio, emitter, &after));
    CHECK(before && !after);
    HEARS(0, 0);
}

static void velocity_is_given_or_comes_from_moves(void) {
    start(SOUNDS "Profile() { Name(slow); SpeedOfSound(100); }");
    OK(clangor_set_profile(audio, "slow"));
    clangor_emitter emitter = sounding("whistle", V(-50, 0, 0));
    OK(clangor_set_velocity(audio, emitter, V(20, 0, 0)));
    run(0.3);
    WITHIN(hertz(), 1000 * 100 / 80.0, 2);
    OK(clangor_derive_velocity(audio, emitter));
    for (int tick = 1; tick <= 40; tick++) {
        OK(clangor_move_to(audio, emitter, V(-50 - 0.25f * tick, 0, 0)));
        run(0.01);
    }
    WITHIN(hertz(), 1000 * 100 / 125.0, 2);
}

static void settings_give_axes_a_unit_and_speakers(void) {
    clangor_settings settings = {.size = sizeof settings, .axes = CLANGOR_AXES_Z_UP_LEFT_HANDED, .unit = 0.01f};
    start_with(load(loader_of(SOUNDS)), &settings);
    OK(clangor_play_at(audio, V(0, 500, 0), "hum", NULL));
    HEARS(0, 0.5);

    settings = (clangor_settings){.size = sizeof settings, .layout = CLANGOR_LAYOUT_SURROUND_51, .axes = CLANGOR_AXES_CUSTOM,
                                  .right = {0, 0, 1}, .up = {1, 0, 0}, .forward = {0, -1, 0}};
    start_with(load(loader_of(SOUNDS)), &settings);
    clangor_play_options options = defaults();
    options.has_position = 1, options.position[1] = -5;
    play("hum", &options);
    HEARS(0, 0);
    CHECK(channels == 6);
    NEAR(gain(2), 0.5);
}

static void spaces_and_walls_muffle(void) {
    start(SOUND(hum, flat, RANGE) "Space() { Name(booth); DirectGain(0.5); }");
    clangor_emitter emitter = sounding("hum", V(5, 0, 0));
    /* The box is long enough to hold both only once it has been turned. */
    clangor_shape shapes[2] = {
        {.size = sizeof shapes[0], .kind = CLANGOR_SHAPE_SPHERE, .centre = {50, 0, 0}, .radius = 1},
        {.size = sizeof shapes[0], .corner = {-2, -2, -9}, .opposite = {2, 2, 9}, .rotation = {0, 1, 0, 1}}};
    OK(clangor_set_shapes(audio, "booth", shapes, 2));
    run(1);
    HEARS(0, 0.25);
    OK(clangor_enter(audio, emitter, "Default"));
    OK(clangor_enter(audio, CLANGOR_LISTENER, "Default"));
    run(1);
    HEARS(0, 0.5);
    OK(clangor_leave(audio, emitter));
    OK(clangor_leave(audio, CLANGOR_LISTENER));
    run(1);
    HEARS(0, 0.25);
    OK(clangor_set_obstruction(audio, emitter, 1));
    run(1);
    HEARS(0, 0.25 * pow(10, -3 / 20.0));
    OK(clangor_set_occlusion(audio, emitter, 1));
    run(1);
    HEARS(0, 0.25 * pow(10, -13 / 20.0));
}

typedef struct { float reach, speed_of_sound; uint32_t is_flipped; } scroller;
static int scrollers;

static void *make(void *count, clangor_constants *constants) {
    scroller *law = malloc(sizeof *law);
    OK(clangor_constants_number(constants, "Reach", 256, 1, 1e6, &law->reach));
    OK(clangor_constants_choice(constants, "Side", 0, (const char *[]){"same", "other"}, 2, &law->is_flipped));
    OK(clangor_constants_speed_of_sound(constants, &law->speed_of_sound));
    ++*(int *)count;
    return law;
}

static void release(void *law) {
    free(law);
    scrollers--;
}

static clangor_bool hear(void *state, const clangor_emission *sound, clangor_heard *heard) {
    const scroller *law = state;
    float nearness = 1 - fabsf(sound->offset[0]) / law->reach;
    heard->is_point = 1;
    heard->gains[(sound->offset[0] > 0) != law->is_flipped] = nearness * sound->sound_gain * sound->play_gain * sound->bus_gain;
    heard->pitch = law->speed_of_sound / 100;
    return nearness > 0;
}

static void a_law_and_its_constants_decide_what_is_heard(void) {
    clangor_law law = {.size = sizeof law, .name = "scroller", .user = &scrollers, .hear = hear, .make = make,
                       .release = release, .fixes_point = CLANGOR_FIXING_ANSWER};
    clangor_settings settings = {.size = sizeof settings, .profile = "arcade", .laws = &law, .law_count = 1};
    start_with(load(loader_of("Profile() { Name(arcade); Law(scroller); Constant(Reach, 100); SpeedOfSound(150); }"
                              SOUND(coin, flat, "Gain(0.5);") SOUND(whistle, tone, "")
                              SOUND(boss, flat, "Constant(Reach, 400); Constant(Side, other);"))), &settings);
    expect_no_errors();
    OK(clangor_play_at(audio, V(200, 0, 0), "coin", NULL));
    OK(clangor_play_at(audio, V(50, 0, 0), "coin", NULL));
    sounding("boss", V(100, 0, 0));
    HEARS(0.75, 0.25);
    CHECK(next(CLANGOR_EVENT_REFUSED).reason == CLANGOR_REASON_OUT_OF_RANGE);
    OK(clangor_set_bus_gain(audio, "Root", 0.5));
    HEARS(0.375, 0.25);
    hush();
    play("whistle", NULL);
    run(0.1);
    WITHIN(hertz(), 1500, 1);
    CHECK(scrollers >= 2);
    finish();
    CHECK(scrollers == 0);
}

int main(void) {
    sounds_follow_emitters_and_listeners();
    velocity_is_given_or_comes_from_moves();
    settings_give_axes_a_unit_and_speakers();
    spaces_and_walls_muffle();
    a_law_and_its_constants_decide_what_is_heard();
    return finish();
}
