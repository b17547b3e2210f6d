/* Plays, targets, timing, values, buses, events and queries. */

#include "rig.h"

static double playhead(clangor_instance instance) {
    double seconds;
    OK(clangor_get_playhead(audio, instance, &seconds));
    return seconds;
}

static clangor_status status(clangor_instance instance) {
    clangor_status found;
    OK(clangor_get_status(audio, instance, &found));
    return found;
}

static void options_and_later_calls_set_gain_pan_pitch_and_place_in_the_sample(void) {
    start(SOUND(hum, flat, "") SOUND(whistle, tone, "Brightness(1);"));
    clangor_play_options options = defaults();
    options.gain = 0.5, options.pan = -1, options.from_time = 0.5, options.is_paused = 1;
    clangor_instance hum = play("hum", &options);
    HEARS(0, 0);
    CHECK(status(hum) == CLANGOR_STATUS_PAUSED);
    NEAR(playhead(hum), 0.5);
    OK(clangor_resume(audio, hum));
    HEARS(0.5, 0);
    OK(clangor_set_gain(audio, hum, 0.25));
    OK(clangor_set_pan(audio, hum, 1));
    OK(clangor_seek(audio, hum, 0.1));
    HEARS(0, 0.25);
    WITHIN(playhead(hum), 0.2, 0.01);
    OK(clangor_pause(audio, hum));
    HEARS(0, 0);

    options = defaults(), options.pitch = 1.5;
    clangor_instance whistle = play("whistle", &options);
    run(0.1);
    WITHIN(hertz(), 1500, 1);
    OK(clangor_set_pitch(audio, whistle, 2));
    run(0.1);
    WITHIN(hertz(), 2000, 1);
    WITHIN(tone_gain(), 1, 0.05);
    OK(clangor_set_brightness(audio, whistle, 0));
    run(0.1);
    CHECK(tone_gain() < 0.1);
    hush();
    options.brightness = 0;
    play("whistle", &options);
    run(0.1);
    CHECK(tone_gain() < 0.1);
}

static void timing_gives_an_exact_frame_a_glide_and_the_next_bar(void) {
    start(SOUND(hum, flat, "") SOUND(music, flat, "Gain(0.5); Tempo(600); Marker(fill, 0.25);"));
    double latency, now;
    OK(clangor_get_latency(audio, &latency));
    NEAR(latency * RATE, 64);
    OK(clangor_at(audio, 100.0 / RATE));
    clangor_instance hum = play("hum", NULL);
    GIVES(clangor_get_playhead(audio, hum, &now), CLANGOR_NONE);
    run(0.01);
    CHECK(output[2 * 163] == 0 && output[2 * 166] != 0);
    OK(clangor_over(audio, 1));
    OK(clangor_set_gain(audio, hum, 0));
    run(0.25);
    WITHIN(gain(0), 0.75, 0.01);
    hush();

    OK(clangor_get_time(audio, &now));
    clangor_instance music = play("music", NULL);
    run(0.1);
    OK(clangor_at_next(audio, CLANGOR_BOUNDARY_BAR));
    OK(clangor_stop(audio, music));
    run(0.5);
    next(CLANGOR_EVENT_BEAT);
    clangor_event event = next(CLANGOR_EVENT_BEAT);
    CHECK(event.instance == music && event.bar == 0 && event.beat == 1);
    event = next(CLANGOR_EVENT_MARKER);
    CHECK(!strcmp(event.text, "fill") && !strcmp(event.sound, "music"));
    NEAR(event.time - now, 0.25);
    event = next(CLANGOR_EVENT_ENDED);
    CHECK(event.reason == CLANGOR_REASON_STOPPED && event.is_final);
    WITHIN(event.time - now, 0.4, 0.02);
}

static void each_target_reaches_its_own_sounds(void) {
    start("Bus() { Name(world); }" SOUND(a, flat, "Gain(0.1);") SOUND(b, flat, "Gain(0.2); Group(loud);")
          SOUND(c, flat, "Gain(0.4); Bus(world);") "SoundLayered() { Name(both); Layer(low, a); Layer(high, b); }");
    play("a", NULL), play("b", NULL), play("c", NULL);
    OK(clangor_scale_group(audio, "loud", CLANGOR_PROPERTY_GAIN, 0.5));
    HEARS(0.6, 0.6);
    OK(clangor_stop(audio, clangor_target_group("loud")));
    HEARS(0.5, 0.5);
    OK(clangor_stop(audio, clangor_target_sound("sound:A")));
    HEARS(0.4, 0.4);
    OK(clangor_stop(audio, clangor_target_bus("world")));
    clangor_instance both = play("both", NULL);
    HEARS(0.2, 0.2);
    OK(clangor_layer(audio, "low"));
    OK(clangor_set_gain(audio, both, 3));
    HEARS(0.4, 0.4);
    clangor_event event;
    do event = next(CLANGOR_EVENT_STARTED);
    while (!event.parent && !failures);
    CHECK(event.parent == both && event.instance != both && !strcmp(event.sample, "flat"));
}

static void plays_queue_follow_and_compete(void) {
    start("Profile() { Name(one); Voices(1); }" SOUND(hum, flat, "")
          "Sound() { Name(line); MaxInstances(1); SampleList() { Sample(flat); } }"
          "Playlist() { Name(radio); Looping(1); TrackList() { Track(tone); Track(flat); } }");
    clangor_play_options options = defaults();
    clangor_instance first = play("line", NULL), refused = play("line", NULL);
    options.is_queued = 1, options.gain = 0.5;
    clangor_instance second = play("line", &options);
    HEARS(1, 1);
    clangor_event event = next(CLANGOR_EVENT_REFUSED);
    uint64_t count;
    OK(clangor_get_count(audio, CLANGOR_REASON_SOUND_LIMIT, &count));
    CHECK(event.instance == refused && event.reason == CLANGOR_REASON_SOUND_LIMIT && count == 1);
    CHECK(status(first) == CLANGOR_STATUS_AUDIBLE && status(second) == CLANGOR_STATUS_WAITING);
    options = defaults(), options.after = second, options.gain = 0.25;
    play("hum", &options);
    run(1);
    HEARS(0.5, 0.5);
    run(1);
    HEARS(0.25, 0.25);
    hush();

    clangor_instance radio = play("radio", NULL);
    run(0.1);
    WITHIN(hertz(), 1000, 1);
    OK(clangor_switch_track(audio, "radio", "tone", 0));
    for (int turn = 0; turn < 2; turn++) {
        OK(clangor_skip(audio, radio));
        HEARS(1, 1);
    }
    hush();

    OK(clangor_set_profile(audio, "one"));
    options = defaults(), options.priority = 0;
    first = play("hum", &options);
    options.priority = 1, options.gain = 0.5;
    play("hum", &options);
    HEARS(0.5, 0.5);
    uint32_t voices, instances;
    OK(clangor_get_voices(audio, &voices));
    OK(clangor_get_instances(audio, &instances));
    CHECK(status(first) == CLANGOR_STATUS_VIRTUAL && voices == 1 && instances == 2);
    OK(clangor_set_profile(audio, "asheron"));
    OK(clangor_set_focus(audio, 0));
    play("line", NULL);
    run(0.1);
    CHECK(next(CLANGOR_EVENT_REFUSED).reason == CLANGOR_REASON_UNFOCUSED);
}

static void values_drive_graphs_and_switches(void) {
    start(SOUND(hum, flat, "ParameterGraph(x, g, Gain);") SOUND(soft, flat, "Gain(0.3);")
          "ParameterGraph() { Name(g); ControlPoint(0, 0); ControlPoint(1, 1); }"
          "Switch() { Name(step); Value(surface); Case(grass, soft); Default(hum); }");
    clangor_instance hum = play("hum", NULL);
    OK(clangor_set_number(audio, CLANGOR_GLOBAL, "x", 0.5));
    OK(clangor_set_number(audio, hum, "x", 0.25));
    HEARS(0.25, 0.25);
    OK(clangor_unset(audio, hum, "x"));
    HEARS(0.5, 0.5);
    hush();
    OK(clangor_set_word(audio, CLANGOR_GLOBAL, "surface", "grass"));
    play("step", NULL);
    HEARS(0.3, 0.3);
    hush();
    clangor_value stone = {.size = sizeof stone, .kind = CLANGOR_VALUE_WORD, .name = "surface", .word = "stone"};
    clangor_play_options options = defaults();
    options.values = &stone, options.value_count = 1;
    play("step", &options);
    HEARS(0.5, 0.5);

    const char *report;
    double coverage;
    OK(clangor_set_vector(audio, CLANGOR_LISTENER, "unread_wind", V(1, 2, 3)));
    run(0.02);
    OK(clangor_get_audit(audio, &report, &coverage));
    CHECK(strstr(report, "unread_wind") && coverage == 1);
}

static void buses_fade_filter_and_hold(void) {
    start("Bus() { Name(world); } Bus() { Name(menu); } Snapshot() { Name(dive); Bus() { Name(world); Gain(0.2); } }"
          SOUND(hum, flat, "Bus(world);") SOUND(click, flat, "Bus(menu); Gain(0.1);") SOUND(whistle, tone, "Bus(world);"));
    float peak, rms;
    play("hum", NULL), play("click", NULL);
    OK(clangor_get_meter(audio, "world", &peak, &rms));
    OK(clangor_set_bus_gain(audio, "world", 0.5));
    run(0.6);
    HEARS(0.6, 0.6);
    OK(clangor_get_meter(audio, "world", &peak, &rms));
    NEAR(peak, 0.125), NEAR(rms, 0.125);
    OK(clangor_solo_bus(audio, "world", 1));
    HEARS(0.5, 0.5);
    OK(clangor_mute_bus(audio, "world", 1));
    HEARS(0, 0);
    OK(clangor_mute_bus(audio, "world", 0));
    OK(clangor_pause_bus(audio, "world"));
    HEARS(0, 0);
    OK(clangor_resume_bus(audio, "world"));
    OK(clangor_over(audio, 0));
    OK(clangor_set_snapshot(audio, "dive", 1));
    HEARS(0.1, 0.1);
    hush();

    play("whistle", NULL);
    OK(clangor_set_bus_pitch(audio, "world", 2));
    OK(clangor_set_bus_high_pass(audio, "world", 2000));
    run(0.3);
    WITHIN(hertz(), 2000, 1);
    NEAR(tone_gain(), 0.1 * HALF_POWER);
    OK(clangor_set_bus_low_pass(audio, "world", 2000));
    run(0.3);
    NEAR(tone_gain(), 0.1 * 0.5);
}

static void pushed_audio_plays_out_after_its_feeder_is_destroyed(void) {
    start(SOUND(voice, flat, "Gain(0.5);"));
    static float floats[2 * 9600];
    static int16_t words[2 * 9600];
    for (int at = 0; at < 2 * 9600; at += 2) floats[at] = 0.25, words[at + 1] = 8192;
    clangor_instance voice;
    clangor_feeder feeder;
    size_t before, after, frames;
    FAILS(clangor_play_pushed(audio, "voice", NULL, RATE, 9, NULL, &feeder), CLANGOR_ERROR_ARGUMENT, "range");
    OK(clangor_play_pushed(audio, "voice", NULL, RATE, 2, &voice, &feeder));
    OK(clangor_feeder_get_room(feeder, &before));
    OK(clangor_feeder_push_f32(feeder, floats, 2 * 9600, &frames));
    CHECK(frames == 9600);
    OK(clangor_feeder_push_i16(feeder, words, 2 * 9600, &frames));
    OK(clangor_feeder_get_waiting(feeder, &frames));
    OK(clangor_feeder_get_room(feeder, &after));
    CHECK(frames == 19200 && before - after == 19200);
    OK(clangor_destroy(feeder));
    HEARS(0.5, 0);
    run(0.1);
    HEARS(0, 0.5);
    run(0.2);
    CHECK(status(voice) == CLANGOR_STATUS_ENDED);
}

static void foley_and_regions_play_what_their_tables_say(void) {
    start(SOUND(hum, flat, "") "FoleyFXSoldier() { Name(boots); Class(clone); Jump(hum); }"
          "FoleyFXGroup() { Name(mud); FoleyFX(boots); }"
          "Group() { Name(always); Reinforcements(0); CIS(hum); } Region() { Name(gate); Group(always); }");
    clangor_play_options options = defaults();
    options.gain = 0.25;
    GIVES(clangor_play_foley(audio, "mud", "clone", "Land", NULL, NULL), CLANGOR_NONE);
    OK(clangor_play_foley(audio, "mud", "clone", "Jump", &options, NULL));
    OK(clangor_play_region(audio, "gate", "CIS", 1, NULL, NULL));
    OK(clangor_enable_region_group(audio, "always", 0));
    GIVES(clangor_play_region(audio, "gate", "CIS", 1, NULL, NULL), CLANGOR_NONE);
    HEARS(1.25, 1.25);
}

/* The font's one preset is a sine of 441 Hz at middle C. */
static void patches_and_synthesizers_take_notes(void) {
    clangor_loader loader = loader_of("Sound() { Name(bell); Patch(font, 0, 0); Note(60); } Midi() { Name(piano); SoundFont(font); }"
                                      "Sequence() { Name(chime); Sound(bell); Tempo(60); At(0) { Note(60, 1); } At(1) { Note(72, 9); } }");
    OK(clangor_loader_path(loader, "font.sf2"));
    start_with(load(loader), NULL);
    expect_no_errors();
    clangor_play_options options = defaults();
    options.note = 72;
    clangor_instance bell = play("bell", &options);
    run(0.1);
    WITHIN(hertz(), 882, 2);
    OK(clangor_set_note(audio, bell, 84));
    run(0.1);
    WITHIN(hertz(), 1764, 2);
    double full = tone_gain();
    OK(clangor_set_note_velocity(audio, bell, 0.5));
    run(0.1);
    WITHIN(tone_gain() / full, 0.25, 0.02);
    hush();
    options.note = 84, options.note_velocity = 0.5, options.attack_time = 1;
    play("bell", &options);
    run(0.5);
    WITHIN(tone_gain() / full, 0.125, 0.02);
    hush();

    options = defaults(), options.tempo = 6;
    clangor_instance chime = play("chime", &options);
    run(1.2);
    WITHIN(hertz(), 441, 2);
    OK(clangor_set_attack_time(audio, chime, 60));
    OK(clangor_set_tempo(audio, chime, 600));
    run(0.3);
    WITHIN(hertz(), 882, 5);
    CHECK(tone_gain() < full / 20);
    hush();

    OK(clangor_midi(audio, play("piano", NULL), (uint8_t[]){0x90, 72, 100}, 3));
    run(0.1);
    WITHIN(hertz(), 882, 2);
}

static void the_four_renders_overwrite_or_add(void) {
    start(SOUND(hum, flat, ""));
    play("hum", NULL);
    run(0.1);
    int16_t words[3] = {1, 30000, 7};
    float floats[2] = {1, 7};
    OK(clangor_add_to_i16(renderer, words, 2));
    CHECK(words[0] == 8193 && words[1] == 32767 && words[2] == 7);
    OK(clangor_render_i16(renderer, words, 1));
    OK(clangor_add_to_f32(renderer, floats, 1));
    CHECK(words[0] == 8192 && words[1] == 32767 && floats[0] == 1.25 && floats[1] == 7);
}

int main(void) {
    options_and_later_calls_set_gain_pan_pitch_and_place_in_the_sample();
    timing_gives_an_exact_frame_a_glide_and_the_next_bar();
    each_target_reaches_its_own_sounds();
    plays_queue_follow_and_compete();
    values_drive_graphs_and_switches();
    buses_fade_filter_and_hold();
    pushed_audio_plays_out_after_its_feeder_is_destroyed();
    foley_and_regions_play_what_their_tables_say();
    patches_and_synthesizers_take_notes();
    the_four_renders_overwrite_or_add();
    return finish();
}
