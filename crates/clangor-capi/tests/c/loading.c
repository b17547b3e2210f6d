/* Loaders, banks, the game's own files, and the settings that name files. */

#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "rig.h"

static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); }

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && !fclose(file));
}

static void banks_come_and_go(void) {
    start("Bus() { Name(world); Gain(0.5); }");
    clangor_bank loud = load(loader_of(SOUND(hum, flat, "Bus(world);"))), soft = load(loader_of(SOUND(hum, flat, "Gain(0.25);")));
    clangor_bank_id level;
    clangor_bool has;
    double seconds;
    OK(clangor_add_bank(audio, loud, &level));
    OK(clangor_get_duration(audio, "hum", &seconds));
    NEAR(seconds, 1);
    play("hum", NULL);
    HEARS(0.5, 0.5);
    OK(clangor_replace_bank(audio, level, soft));
    HEARS(0.25, 0.25);
    OK(clangor_remove_bank(audio, level));
    HEARS(0, 0);
    OK(clangor_has_sound(audio, "hum", &has));
    CHECK(!has && next(CLANGOR_EVENT_ENDED).reason == CLANGOR_REASON_UNLOADED);
    FAILS(clangor_remove_bank(audio, level), CLANGOR_ERROR_HANDLE, "removed");
    OK(clangor_set_bank(audio, soft));
    play("hum", NULL);
    HEARS(0.25, 0.25);
    clangor_destroy(loud), clangor_destroy(soft);
    FAILS(clangor_bank_load("absent", &loud), CLANGOR_ERROR_FAILED, "cannot read `absent`");
}

static void a_loader_chooses_platform_profile_language_and_base(void) {
    clangor_loader loader = loader_of("Language() { Name(english); } Language() { Name(french); }\n"
                                      "#ifplatform xbox\n" SOUND(hum, flat, "") "#endifplatform xbox\n");
    OK(clangor_loader_platform(loader, CLANGOR_PLATFORM_XBOX));
    OK(clangor_loader_profile(loader, "thug"));
    OK(clangor_loader_language(loader, "French"));
    clangor_bank common = load(loader);
    const char *name;
    OK(clangor_bank_get_profile(common, &name));
    CHECK(!strcmp(name, "thug"));
    OK(clangor_bank_get_language_at(common, 0, &name));
    CHECK(!strcmp(name, "english"));
    GIVES(clangor_bank_get_language_at(common, 2, &name), CLANGOR_NONE);
    loader = loader_of("");
    OK(clangor_loader_base(loader, common));
    clangor_bank level = load(loader);
    OK(clangor_bank_get_language(level, &name));
    CHECK(name && !strcmp(name, "french"));
    clangor_destroy(level);
    start_with(common, NULL);
    play("hum", NULL);
    HEARS(0.25, 0.25);
}

static clangor_diagnostic first_error(void) {
    clangor_diagnostic problem = {.size = sizeof problem};
    for (uint32_t index = 0; !problem.is_error && !failures; index++) OK(clangor_get_diagnostic(audio, index, &problem));
    return problem;
}

static void names_make_the_reports_of_munged_files_readable(void) {
    clangor_loader loader = loader_of(SOUND(hum, hidden_nane, ""));
    OK(clangor_loader_path(loader, "munged.lvl"));
    OK(clangor_loader_name(loader, "hidden_name"));
    start_with(load(loader), NULL);
    CHECK(!strcmp(first_error().suggestion, "hidden_name"));
}

static void a_diagnostic_says_what_and_where(void) {
    start_with(load(loader_of("Sound() { Name(hum); SampleList() {\n  Sample(flt); } }")), NULL);
    clangor_diagnostic problem = first_error();
    CHECK(problem.is_error && problem.line == 2 && problem.column == 10 && !strcmp(problem.path, "test.snd"));
    CHECK(strstr(problem.message, "flt") && !strcmp(problem.suggestion, "flat") && strstr(problem.report, "^^^"));
}

static void a_sample_has_an_encoding_a_loop_and_an_interpolation(void) {
    /* Half of full scale, and then a loop that goes between a quarter and nothing at every other frame of the mix. */
    uint8_t bytes[1002] = {[1000] = 160, 128};
    memset(bytes, 192, 1000);
    clangor_sample_format format = {.size = sizeof format, .encoding = CLANGOR_ENCODING_U8, .rate = RATE / 4, .channels = 1,
                                    .loop_start = 1000, .loop_end = 1002};
    clangor_loader loader = loader_of(SOUND(buzz, bytes, ""));
    OK(clangor_loader_sample(loader, "bytes", &format, bytes, sizeof bytes));
    start_with(load(loader), &(clangor_settings){.size = sizeof(clangor_settings), .interpolation = CLANGOR_INTERPOLATION_LINEAR});
    play("buzz", NULL);
    run(0.05);
    NEAR(gain(0), 2);
    HEARS(0.75, 0.75);
}

static int opened, closed, released;

/* The game's paths are under a folder that the library is not told of. */
static void *open_file(void *folder, const char *path, uint64_t *length) {
    char full[256];
    snprintf(full, sizeof full, "%s/%s", (char *)folder, path);
    FILE *file = fopen(full, "rb");
    if (!file) return NULL;
    fseek(file, 0, SEEK_END);
    *length = (uint64_t)ftell(file);
    opened++;
    return file;
}

static int64_t read_file(void *folder, void *file, uint64_t offset, void *bytes, size_t count) {
    (void)folder;
    return fseek(file, (long)offset, SEEK_SET) ? -1 : (int64_t)fread(bytes, 1, count < 999 ? count : 999, file);
}

static void close_file(void *folder, void *file) { (void)folder, fclose(file), closed++; }
static void release_files(void *folder) { (void)folder, released++; }

static void list_folder(void *folder, const char *path, clangor_listing *listing) {
    (void)folder;
    if (!strcmp(path, "")) OK(clangor_listing_add(listing, "music", 1));
    if (!strcmp(path, "music")) OK(clangor_listing_add(listing, "cc12115e.wav", 0));
}

static void a_stream_is_read_through_callbacks_with_no_thread(void) {
    clangor_file_system files = {.size = sizeof files, .user = "pack", .open = open_file, .close = close_file,
                                 .list = list_folder, .release = release_files};
    clangor_loader loader = loader_of("SoundStream() { Name(any); Gain(0.5); }");
    FAILS(clangor_loader_file_system(loader, &files), CLANGOR_ERROR_NULL, "`read`");
    files.read = read_file;
    OK(clangor_loader_file_system(loader, &files));
    OK(clangor_loader_path(loader, "."));
    OK(clangor_loader_files_as(loader, "any"));
    clangor_bank bank = load(loader);
    finish();
    OK(clangor_open_with_renderer(bank, &(clangor_settings){.size = sizeof(clangor_settings), .no_stream_thread = 1}, &audio, &renderer));
    clangor_destroy(bank);
    play("0xcc12115e", NULL);
    OK(clangor_update(audio));
    /* The file is two seconds of the flat sample. */
    for (int tick = 0; tick < 180; tick++) {
        OK(clangor_pump_streams(audio));
        OK(clangor_render_f32(renderer, output, 2 * TICK));
    }
    NEAR(gain(0), 0.5);
    CHECK(released == 0);
    finish();
    CHECK(opened > 0 && closed == opened && released == 1);
}

static void a_watched_bank_is_reloaded(void) {
    write_file("watched.snd", SOUND(hum, flat, ""));
    clangor_loader loader = loader_of("");
    OK(clangor_loader_path(loader, "watched.snd"));
    OK(clangor_loader_watch(loader, 1));
    start_with(load(loader), NULL);
    play("hum", NULL);
    HEARS(1, 1);
    write_file("watched.snd", SOUND(hum, flat, "Gain(0.5);"));
    for (int turn = 0; turn < 6000 && gain(0) > 0.9; turn++, nap()) run(0.01);
    HEARS(0.5, 0.5);
    CHECK(!strcmp(next(CLANGOR_EVENT_RELOADED).text, ""));
}

static double gain_by_seed(uint64_t seed) {
    start_with(load(loader_of(SOUND(hum, flat, "Gain(0.5); GainDev(0.4);"))), &(clangor_settings){.size = sizeof(clangor_settings), .seed = seed});
    play("hum", NULL);
    run(0.1);
    return gain(0);
}

static void settings_give_a_seed_a_capture_and_an_hrtf(void) {
    CHECK(gain_by_seed(1) == gain_by_seed(1) && gain_by_seed(1) != gain_by_seed(2));
    /* The caller of this program replays it. */
    start_with(load(loader_of(SOUND(hum, flat, "Gain(0.5);"))), &(clangor_settings){.size = sizeof(clangor_settings), .capture = "run.capture"});
    play("hum", NULL);
    HEARS(0.5, 0.5);
    finish();
    FAILS(clangor_open_offline(0, &(clangor_settings){.size = sizeof(clangor_settings), .hrtf = "ears.sofa"}, &audio, &renderer),
          CLANGOR_ERROR_FAILED, "cannot read `ears.sofa`");
}

int main(void) {
    banks_come_and_go();
    a_loader_chooses_platform_profile_language_and_base();
    names_make_the_reports_of_munged_files_readable();
    a_diagnostic_says_what_and_where();
    a_sample_has_an_encoding_a_loop_and_an_interpolation();
    a_stream_is_read_through_callbacks_with_no_thread();
    a_watched_bank_is_reloaded();
    settings_give_a_seed_a_capture_and_an_hrtf();
    return finish();
}
