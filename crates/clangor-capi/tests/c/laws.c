/* Each game's pure functions, against its formulas. */

#include "rig.h"

static float out[5];

static void modern_battlefront_and_battletech(void) {
    NEAR(clangor_modern_roll_off(3, 1, 9, 1), 6.0 / (8 + 2));
    NEAR(clangor_modern_roll_in(1, 4, 2), 1.0 / (4 + 2 * 3));
    NEAR(clangor_modern_doppler(10, 20, 100), 110.0 / 80);
    OK(clangor_modern_pan(0.5, out));
    NEAR(out[0], cos(3 * PI / 8)), NEAR(out[1], sin(3 * PI / 8));
    OK(clangor_modern_balance(-1, out));
    NEAR(out[0], 1), NEAR(out[1], 0);

    OK(clangor_battlefront_pan(1, 1, out));
    NEAR(out[0], 0.25), NEAR(out[1], 0.75);
    OK(clangor_battlefront_doppler(V(100, 0, 0), V(34.4f, 0, 0), 344, out));
    NEAR(out[0], 0.9);

    NEAR(clangor_battletech_roll_off(260, 60, 0.01f, 3), 1.0 / 9);
    CHECK(clangor_battletech_controller(0.5) == 64);
    NEAR(clangor_battletech_amplitude(64), 64.0 * 64 / 127 / 127);
    NEAR(clangor_battletech_doppler(50, 600, 250), -150);
    OK(clangor_battletech_quadrants(1, -1, out));
    NEAR(out[0] + out[1] + out[2], 0), NEAR(out[3], 1);
}

static void asheron(void) {
    int32_t level, pan;
    OK(clangor_asheron_level(sqrtf(200), 1, 1, &level));
    OK(clangor_asheron_pan(V(10, 10, 0), V(0, 0, 0), 0, &pan));
    OK(clangor_asheron_gains(level, pan, out));
    CHECK(level == -18 && pan == 10);
    NEAR(out[0], pow(10, -28 / 20.0)), NEAR(out[1], pow(10, -18 / 20.0));
    GIVES(clangor_asheron_level(1000, 1, 1, &level), CLANGOR_NONE);
    NEAR(clangor_asheron_audible_radius(1, 1), 5 * pow(10, 51 / 40.0));
    NEAR(clangor_asheron_azimuth(15, 1), 0.776);
    CHECK(clangor_asheron_row(3, 0.9f, 0) == 1 && clangor_asheron_row(3, 0.9f, 1) == 2 && clangor_asheron_row(0, 0, 0) == -1);
    CHECK(clangor_asheron_passes(16000, 0.5) && !clangor_asheron_passes(17000, 0.5));
    NEAR(clangor_asheron_cell_weight(40), 0.25);

    clangor_asheron_random generator;
    uint16_t roll;
    OK(clangor_asheron_random_create(1, &generator));
    OK(clangor_asheron_random_roll(generator, &roll));
    CHECK(roll == 41);

    clangor_asheron_ring ring;
    uint32_t slot;
    OK(clangor_asheron_ring_create(&ring));
    for (int sound = 0; sound < 16; sound++) OK(clangor_asheron_ring_claim(ring, 0, &slot));
    GIVES(clangor_asheron_ring_claim(ring, 0, &slot), CLANGOR_NONE);
    OK(clangor_asheron_ring_release(ring, 5));
    OK(clangor_asheron_ring_claim(ring, 0, &slot));
    CHECK(slot == 5);

    /* The second entry has one of two cells that count alike. */
    clangor_asheron_ambient entries[2] = {{sizeof entries[0], 1, 0, 8, 8}, {sizeof entries[0], 0.6f, 0, 8, 8}};
    clangor_asheron_cell cells[2] = {{sizeof cells[0], {12, 12, 0}, (uint32_t[]){1}, 1}, {sizeof cells[0], {-12, 12, 0}, NULL, 0}};
    clangor_asheron_cue cue = {.size = sizeof cue};
    clangor_asheron_ambience ambience;
    OK(clangor_asheron_ambience_create(entries, 2, 1, &ambience));
    OK(clangor_asheron_ambience_listen_from(ambience, V(0, 0, 0), cells, 2));
    OK(clangor_asheron_ambience_update(ambience, 0));
    OK(clangor_asheron_ambience_next_cue(ambience, &cue));
    CHECK(cue.entry == 1 && !cue.has_position);
    NEAR(cue.volume, 0.3);
    GIVES(clangor_asheron_ambience_next_cue(ambience, &cue), CLANGOR_NONE);
    clangor_destroy(generator), clangor_destroy(ring), clangor_destroy(ambience);
}

static void thug(void) {
    OK(clangor_thug_volume(CLANGOR_THUG_DROPOFF_EXPONENTIAL, 510, 1020, out));
    NEAR(out[0], 25);
    NEAR(clangor_thug_doppler(100, 123.2f, 0.1f), 90);
    CHECK(clangor_thug_is_stopped(1500, 1020) && !clangor_thug_is_stopped(1499, 1020));
    CHECK(clangor_thug_restart_delay(1620, 1020) == 1333 && clangor_thug_restart_delay(1020, 1020) == 0);
    OK(clangor_thug_two_channels(V(3, 0, -4), 100, out));
    OK(clangor_thug_spread(out, out));
    NEAR(out[0], 36), NEAR(out[1], 96), NEAR(out[2], 66), NEAR(out[3], 18), NEAR(out[4], 48);
    OK(clangor_thug_five_speakers(V(0, 0, -1), 80, out));
    NEAR(out[2], 80), NEAR(out[0], 0);
    NEAR(clangor_thug_effect_volume(80, 50, 50, 50), 5);
    NEAR(clangor_thug_pc_gain(50), 0.25);
    NEAR(clangor_thug_pc_stream_gain(50, 50), 0.125);
    CHECK(clangor_thug_xbox_level(50) == -602);

    uint32_t number, tracks[4] = {0, 1, 2, 3};
    OK(clangor_thug_checksum("Song", &number));
    CHECK(number == 0xcc12115e);
    clangor_thug_slot slots[2] = {{sizeof slots[0], 1, 9, 50, 0}, {sizeof slots[0], 1, 3, 50, 0}};
    GIVES(clangor_thug_stream_slot(slots, 2, 49, &number), CLANGOR_NONE);
    OK(clangor_thug_stream_slot(slots, 2, 50, &number));
    CHECK(number == 1);

    clangor_thug_random generator;
    OK(clangor_thug_random_create(1, &generator));
    OK(clangor_thug_random_below(generator, 65536, &number));
    CHECK(number == (314159265u + 178453311u) % 65536);
    OK(clangor_thug_random_shuffle(generator, tracks, 4, 0));
    CHECK(tracks[0] != 0 && (1 << tracks[0] | 1 << tracks[1] | 1 << tracks[2] | 1 << tracks[3]) == 15);
    clangor_destroy(generator);
}

static clangor_dothack_driver driver;
static uint8_t last[8];

/* Takes every message, and keeps the last. */
static int messages(void) {
    uint8_t message[8];
    size_t count;
    int taken = 0;
    for (; clangor_dothack_driver_next_message(driver, message, &count) == CLANGOR_OK; taken++)
        memcpy(memset(last, 0xee, 8), message, count);
    return taken;
}
#define SENDS(count, ...) CHECK(messages() == count && !memcmp(last, (uint8_t[]){__VA_ARGS__, 0xee}, sizeof (uint8_t[]){__VA_ARGS__, 0xee}))

static void dothack(void) {
    clangor_dothack_camera camera = {.size = sizeof camera, .view_point = {1, 0, 0}};
    uint16_t angle;
    OK(clangor_dothack_distance(&camera, V(3, 4, 0), CLANGOR_DOTHACK_INFECTION, out));
    OK(clangor_dothack_angle(&camera, V(0, 9, 0), &angle));
    NEAR(out[0], 5), WITHIN(angle, 16384, 1), NEAR(clangor_dothack_reach(128), 2750);
    CHECK(clangor_dothack_velocity(96, 256, 5000) == 48 && clangor_dothack_velocity(96, 256, 6000) == 0);
    CHECK(clangor_dothack_hum_volume(6500, 0.5) == 32 && clangor_dothack_pan(0) == 63);
    CHECK(clangor_dothack_is_behind(32768) && !clangor_dothack_is_behind(0));

    uint8_t effect[8] = {5, 0, 2, 60, 96, 0, 0, 1}, slot;
    OK(clangor_dothack_driver_create(CLANGOR_DOTHACK_INFECTION, &driver));
    OK(clangor_dothack_driver_set_camera(driver, &camera));
    OK(clangor_dothack_driver_play(driver, effect));
    SENDS(2, 0x92, 60, 96);
    OK(clangor_dothack_driver_play_at(driver, effect, V(5000, 0, 0)));
    SENDS(3, 0xfd, 0x10, 2, 60, 0, 48, 0);
    GIVES(clangor_dothack_driver_start_loop(driver, effect, V(6000, 0, 0), &slot), CLANGOR_NONE);
    OK(clangor_dothack_driver_start_loop(driver, effect, V(5000, 0, 0), &slot));
    OK(clangor_dothack_driver_stop_loop(driver, slot));
    SENDS(4, 0xfd, 0x10, 2, 60, 0, 0, 0);
    OK(clangor_dothack_driver_start_hum(driver));
    OK(clangor_dothack_driver_update_hum(driver, V(6500, 0, 0), 0.5));
    SENDS(5, 0xfd, 0, 15, 60, 0, 32, 0);
    OK(clangor_dothack_driver_change_data(driver));
    OK(clangor_dothack_driver_update_hum(driver, V(0, 0, 0), 1));
    OK(clangor_dothack_driver_load_area(driver));
    SENDS(16, 0xbf, 120, 0);
    clangor_destroy(driver);
}

/* The first frame of the echo of a click, or -1. */
static int first_echo(clangor_ps2_reverb reverb) {
    int16_t samples[2 * 4800] = {20000, 20000};
    OK(clangor_ps2_reverb_process(reverb, samples, 2 * 4800));
    for (int frame = 0; frame < 4800; frame++)
        if (abs(samples[2 * frame]) > 500) return frame;
    return -1;
}

static void ps2(void) {
    clangor_ps2_room room;
    clangor_ps2_preset preset = {.size = sizeof preset};
    OK(clangor_ps2_room_init(&room, sizeof room));
    GIVES(clangor_ps2_choose_preset(&room, &preset), CLANGOR_NONE);
    room.room_gain = 1, room.decay_time = 5;
    OK(clangor_ps2_choose_preset(&room, &preset));
    CHECK(preset.mode == CLANGOR_PS2_HALL);

    clangor_ps2_reverb reverb;
    clangor_bool before, after;
    OK(clangor_ps2_reverb_create(&preset, 0x3fff, &reverb));
    OK(clangor_ps2_reverb_is_silent(reverb, &before));
    WITHIN(first_echo(reverb), 0.041 * RATE, 96);
    OK(clangor_ps2_reverb_is_silent(reverb, &after));
    CHECK(before && !after);
    room.diffusion = 50, room.er_gain = 0.5, room.er_delay = 0.064f, room.reverb_delay = 0.1f;
    OK(clangor_ps2_choose_preset(&room, &preset));
    CHECK(preset.mode == CLANGOR_PS2_ECHO && preset.delay == 11 && preset.feedback == 63);
    OK(clangor_ps2_reverb_set_preset(reverb, &preset));
    WITHIN(first_echo(reverb), 0.064 * RATE, 96);
    OK(clangor_ps2_reverb_set_volume(reverb, 0));
    CHECK(first_echo(reverb) == -1);
    clangor_destroy(reverb);
}

int main(void) {
    modern_battlefront_and_battletech();
    asheron();
    thug();
    dothack();
    ps2();
    return finish();
}
