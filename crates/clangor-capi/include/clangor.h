/* Clangor, a data-driven audio engine for games. MIT OR Apache-2.0.
 *
 * This file is made from the library's source, so edit that instead. Later versions only add to it.
 *
 * Results   Most functions return a clangor_result, which is negative for an error. clangor_last_error then says what
 *           was wrong. Unless the result is CLANGOR_OK, treat outputs as unset; a handle is then 0.
 * Pointers  None may be null unless its comment says so, or it is an array whose count is 0. The library keeps none
 *           after a call, except callbacks and their `user`. Callbacks must not throw or jump out.
 * Structs   Each begins with its size, for outputs too. Zero it and set `size`, or call its init function if any.
 *           With a newer library, the fields that a caller lacks have their defaults. With an older one, the fields
 *           that the library lacks must be 0, and are given as 0. A struct that is lent to a callback has the
 *           library's size, so a callback that may meet an older library checks that before it touches newer fields.
 * Text      UTF-8, paths too. Letter case never matters in a name. Text that the library gives is valid until the next
 *           call on the same thread that gives any, unless its comment says otherwise.
 * Units     Times are seconds, gains and pitches are ratios in which 1 changes nothing, and cutoffs and rates hertz.
 * Threads   Each function has its rule. "One call at a time" is checked: a second call returns CLANGOR_ERROR_BUSY, and
 *           does not wait. An engine, its renderer and its feeders are separate objects. A function that is marked
 *           "Real-time" never allocates, frees, locks or waits, so an audio callback or a law may call it.
 */

#ifndef CLANGOR_H
#define CLANGOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* === Results ====================================================================================================== */

/* What came of a call. Errors are negative, and the others are harmless to ignore. */
typedef int32_t clangor_result;
/* It was done. */
#define CLANGOR_OK 0
/* The instance has ended, so there was nothing to do. */
#define CLANGOR_ENDED 1
/* There is no such thing, or there are no more. */
#define CLANGOR_NONE 2
/* A pointer is null. */
#define CLANGOR_ERROR_NULL (-1)
/* A value is out of range or not finite, a name is unknown, text is not UTF-8, or a `size` is not set. */
#define CLANGOR_ERROR_ARGUMENT (-2)
/* A handle is 0, is of another kind, or has been destroyed or removed. */
#define CLANGOR_ERROR_HANDLE (-3)
/* Another call is using the object, on another thread or further up this one's stack. */
#define CLANGOR_ERROR_BUSY (-4)
/* The work could not be done, as when a file cannot be read. */
#define CLANGOR_ERROR_FAILED (-5)
/* The library was built without a feature, or is older than a field that is set. */
#define CLANGOR_ERROR_UNSUPPORTED (-6)
/* There is a bug in Clangor. The objects that the call was using can now only be destroyed. */
#define CLANGOR_ERROR_PANIC (-7)

/* 0 for false, and anything else for true. The library gives 1. */
typedef int32_t clangor_bool;

/* The message of the last error on this thread, or "". It is valid until the next error there. Real-time functions
 * leave it as it is: for their results, use `clangor_result_text`.
 * Threads: any. */
const char *clangor_last_error(void);

/* A few words for any result. They are valid for good.
 * Threads: any. Real-time. */
const char *clangor_result_text(clangor_result result);

/* The library's version, such as "1.2.3". It is valid for good.
 * Threads: any. Real-time. */
const char *clangor_version(void);

/* === Handles =========================================================================================================
 * Each is 64 bits, and 0 is none. Objects are the caller's until it gives them to `clangor_destroy`. The rest are ids,
 * which need no freeing, and mean something only to the engine that gave them.
 */

/* An object that says what to load. */
typedef uint64_t clangor_loader;

/* An object that holds a project's sounds. */
typedef uint64_t clangor_bank;

/* An object to which the game says what happened, and where. */
typedef uint64_t clangor_engine;

/* An object that mixes for an engine, in the game's own audio callback. */
typedef uint64_t clangor_renderer;

/* An object that takes audio which the game makes or decodes itself. */
typedef uint64_t clangor_feeder;

/* A bank that has been added to an engine. */
typedef uint64_t clangor_bank_id;

/* A place in the world that sounds can follow. */
typedef uint64_t clangor_emitter;
/* The listener. It can be moved, teleported and given a velocity like any other emitter. */
#define CLANGOR_LISTENER 3

/* One playing of a sound. It is safe to keep, and to use, after the sound has ended. */
typedef uint64_t clangor_instance;

/* The instances that a call acts on: an instance, an emitter (its sounds), `CLANGOR_ALL`, or what one of the
 * `clangor_target_` functions gives. Only its own handle reaches an instance whose start time has not yet come. */
typedef uint64_t clangor_target;
/* Everything that is playing. */
#define CLANGOR_ALL 1

/* Whose value it is: an instance's, an emitter's or `CLANGOR_GLOBAL`. A sound looks for one in that order. */
typedef uint64_t clangor_scope;
/* For every sound and bus. */
#define CLANGOR_GLOBAL 2

/* Destroys an object of any kind, or with 0 does nothing. Objects may go in any order: an engine keeps what it needs
 * of its banks, and a renderer or a feeder may outlive its engine.
 * Threads: any, but not in an audio callback, nor during another call on the object. */
clangor_result clangor_destroy(uint64_t object);

/* === The game's own files ========================================================================================= */

/* The names in a folder, so far. It is valid only during the callback that is given it. */
typedef struct clangor_listing clangor_listing;

/* Opens a file and writes its length, or returns null. One file may be open several times. */
typedef void *(*clangor_open_fn)(void *user, const char *path, uint64_t *length);

/* Reads up to `count` bytes from `offset`, all within the file. Returns how many, or -1 for an error. */
typedef int64_t (*clangor_read_fn)(void *user, void *file, uint64_t offset, void *bytes, size_t count);

/* Closes what was opened. */
typedef void (*clangor_close_fn)(void *user, void *file);

/* Gives `clangor_listing_add` each name that is directly inside a folder, or none if it is not a folder. */
typedef void (*clangor_list_fn)(void *user, const char *folder, clangor_listing *listing);

/* When a file last changed, in seconds from any fixed time, or 0 if that is not known. */
typedef uint64_t (*clangor_modified_fn)(void *user, const char *path);

/* Says that the library has finished with a pointer. */
typedef void (*clangor_release_fn)(void *user);

/* Callbacks for audio that is kept in a game's own archives. Paths have `/` between their steps and no `.`, so the
 * top folder is "".
 * They are called while loading and from the streaming thread, perhaps at once, but one at a time for each open
 * file. No renderer calls them, except an offline one. */
typedef struct clangor_file_system {
    uint32_t size;
    /* Must be 0. */
    uint32_t reserved;
    /* Given to each callback. */
    void *user;
    /* Required. */
    clangor_open_fn open;
    /* Required. */
    clangor_read_fn read;
    /* May be null. */
    clangor_close_fn close;
    /* May be null, if files are only ever named one by one. */
    clangor_list_fn list;
    /* May be null. A stream whose file keeps its time and length plays straight on when a new bank is loaded. */
    clangor_modified_fn modified;
    /* May be null. It is called once, on any thread, when no loader, bank or engine needs these files any more. */
    clangor_release_fn release;
} clangor_file_system;

/* Adds a name to a folder's listing.
 * Threads: that of the callback which was given the listing. */
clangor_result clangor_listing_add(clangor_listing *listing, const char *name, clangor_bool is_folder);

/* === Loaders =========================================================================================================
 * For anything but one path on disk, make a loader, tell it what to load, and load it. Paths, files and samples load
 * in the order given.
 */

/* Which `#ifplatform` blocks apply. */
typedef int32_t clangor_platform;
#define CLANGOR_PLATFORM_PC 0
#define CLANGOR_PLATFORM_PS2 1
#define CLANGOR_PLATFORM_XBOX 2

/* How the bytes of a sample are coded. PCM is little-endian, and interleaved frame by frame. */
typedef int32_t clangor_encoding;
#define CLANGOR_ENCODING_S16 0
#define CLANGOR_ENCODING_U8 1
/* In three bytes. */
#define CLANGOR_ENCODING_S24 2
#define CLANGOR_ENCODING_S32 3
/* With a full scale of 1. */
#define CLANGOR_ENCODING_F32 4
/* Laid out as in a WAV file. */
#define CLANGOR_ENCODING_IMA_ADPCM 5
/* 64 frames in a block of 36 bytes for each channel. */
#define CLANGOR_ENCODING_XBOX_ADPCM 6
/* Its flags give the end and the loop, as in a `.vag` file. */
#define CLANGOR_ENCODING_PS_ADPCM 7

/* What audio with no header holds. A value that makes no sense, such as a rate of 0, becomes a diagnostic. */
typedef struct clangor_sample_format {
    uint32_t size;
    clangor_encoding encoding;
    /* Frames in a second. */
    uint32_t rate;
    uint32_t channels;
    /* The first frame that a looping sound repeats. Those before it play once. */
    uint64_t loop_start;
    /* The frame after the last that it repeats. With both 0, it repeats them all. */
    uint64_t loop_end;
    /* For IMA ADPCM, the size of a block over all channels. */
    uint32_t block_bytes;
    /* For PlayStation ADPCM, the bytes of one channel that come before the next channel's: a multiple of 16. */
    uint32_t interleave;
} clangor_sample_format;

/* Makes a loader that has nothing to load yet.
 * Threads: any. */
clangor_result clangor_loader_create(clangor_loader *loader);

/* Adds a folder with everything under it, one file, or a bank that `clangor build` has made.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_path(clangor_loader loader, const char *path);

/* Adds a copy of a file that is in memory: a config (which is how sounds are defined in code), a built bank, an
 * audio file, a SoundFont, a MIDI file, a munged file or half of an archive. `path` says which it is, names the
 * sample, and labels diagnostics. It is never opened.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_file(clangor_loader loader, const char *path, const void *bytes, size_t count);

/* Adds a copy of `count` bytes of audio, which configs can then name as a sample, a segment or a track.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_sample(clangor_loader loader, const char *name, const clangor_sample_format *format,
    const void *bytes, size_t count);

/* Reads every path through the game's callbacks, and not from disk. If this fails, `release` is not called.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_file_system(clangor_loader loader, const clangor_file_system *files);

/* Lets every audio file and archive entry be played under its own name, or its checksum as in "0xcc12115e", with the
 * properties of this `Sound` (decoded at load) or `SoundStream` (streamed).
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_files_as(clangor_loader loader, const char *sound);

/* Chooses the platform. The default is the PC, and for a built bank its own.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_platform(clangor_loader loader, clangor_platform platform);

/* Chooses the profile that the bank is for, which an engine uses unless its settings name another.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_profile(clangor_loader loader, const char *profile);

/* Chooses the language whose dialogue is loaded. To change it later, load again and call `clangor_set_bank`.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_language(clangor_loader loader, const char *language);

/* Adds a name that a hash in a munged file may stand for. It only makes reports readable.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_name(clangor_loader loader, const char *name);

/* Names a bank that will be loaded whenever this one is. This one then has its languages, and looks for segments in
 * a `Stream` that it inherits from there.
 * Threads: any, but one call at a time for each loader and each bank. */
clangor_result clangor_loader_base(clangor_loader loader, clangor_bank bank);

/* Chooses whether an engine reloads the bank when one of its files is saved. It needs the `watch` feature.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_watch(clangor_loader loader, clangor_bool is_watched);

/* Makes a bank, and leaves the loader as it is. It fails only if a path cannot be read at all, a built bank is
 * damaged or too new, or there is no such language. Other problems become diagnostics.
 * Threads: any, but one call at a time for each loader. */
clangor_result clangor_loader_load(clangor_loader loader, clangor_bank *bank);

/* === Banks ===========================================================================================================
 * A change to an engine's banks takes effect at the next update, before that update's other calls. Playing sounds keep
 * their place, and those that are no longer defined fade out. It takes a few milliseconds for each thousand
 * definitions.
 */

/* Loads a folder, a built bank, a `.req`, a munged file, or one config with the samples under its folder. It fails
 * only if the path cannot be read at all, or is a built bank that is damaged or too new.
 * Threads: any. */
clangor_result clangor_bank_load(const char *path, clangor_bank *bank);

/* The profile that the bank was loaded for.
 * Threads: any, but one call at a time for each bank. */
clangor_result clangor_bank_get_profile(clangor_bank bank, const char **profile);

/* The language whose dialogue the bank holds, or `CLANGOR_NONE` if the project has none.
 * Threads: any, but one call at a time for each bank. */
clangor_result clangor_bank_get_language(clangor_bank bank, const char **language);

/* One of the project's languages, counted from 0 with the default first, or `CLANGOR_NONE` after the last.
 * Threads: any, but one call at a time for each bank. */
clangor_result clangor_bank_get_language_at(clangor_bank bank, uint32_t index, const char **language);

/* Adds a bank, such as a level's. Its sounds may inherit from, play on the buses of, and be layers of those in any
 * other. Where two banks define one name, the earlier one's is used. `id` may be null.
 * Threads: any, but one call at a time for each engine and each bank. */
clangor_result clangor_add_bank(clangor_engine engine, clangor_bank bank, clangor_bank_id *id);

/* Removes a bank that was added, unless it defines the profile in use. Its audio is freed by an update once its
 * sounds have faded, if the caller has destroyed its own handle.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_remove_bank(clangor_engine engine, clangor_bank_id id);

/* Puts a bank in the place of one that was added, under the same id.
 * Threads: any, but one call at a time for each engine and each bank. */
clangor_result clangor_replace_bank(clangor_engine engine, clangor_bank_id id, clangor_bank bank);

/* Replaces the bank that the engine was opened with.
 * Threads: any, but one call at a time for each engine and each bank. */
clangor_result clangor_set_bank(clangor_engine engine, clangor_bank bank);

/* Switches profile. Only the mixing changes: banks keep the loader rules of the one that the engine was opened with.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_profile(clangor_engine engine, const char *profile);

/* === A law of the game's own =========================================================================================
 * A law turns where a sound is into how each speaker plays it. Its vectors have +X right, +Y up and -Z forward,
 * whatever the game's axes, and are in the unit that the sounds are written in.
 */

/* The speakers to mix for. Channels come in the order of WAV files. */
typedef int32_t clangor_layout;
/* Left and right. */
#define CLANGOR_LAYOUT_STEREO 0
#define CLANGOR_LAYOUT_MONO 1
/* Front left and right, then rear left and right. */
#define CLANGOR_LAYOUT_QUAD 2
/* Front left and right, centre, then rear left and right. */
#define CLANGOR_LAYOUT_SURROUND_50 3
/* As 5.0, with the low-frequency channel after the centre. */
#define CLANGOR_LAYOUT_SURROUND_51 4
/* As 5.1, and then side left and right. */
#define CLANGOR_LAYOUT_SURROUND_71 5
/* Left and right, for headphones, through an HRTF. */
#define CLANGOR_LAYOUT_BINAURAL 6

/* How a sound has its place. */
typedef int32_t clangor_placement;
/* It has none of its own. */
#define CLANGOR_PLACEMENT_FLAT 0
/* It is at a fixed place. */
#define CLANGOR_PLACEMENT_POINT 1
/* It follows an emitter. */
#define CLANGOR_PLACEMENT_EMITTER 2

/* What a law settles when a sound starts. If anything, even a loop is refused when it starts out of range. */
typedef int32_t clangor_fixing;
/* The law is asked in every block. */
#define CLANGOR_FIXING_NOTHING 0
/* Where the sound is from the listener. Gains and pitch still count. */
#define CLANGOR_FIXING_PLACE 1
/* The first answer holds, whatever the sliders do. */
#define CLANGOR_FIXING_ANSWER 2

/* What a law is told about one play of a sound, and about the listener that is nearest to it. */
typedef struct clangor_emission {
    uint32_t size;
    /* Flat for a 2D sound, whose vectors are zero. A 3D sound that is played with no place is a point at the
     * listener. */
    clangor_placement placement;
    /* How far it is to the listener's right, above and behind. */
    float offset[3];
    float position[3];
    float velocity[3];
    /* The sound's `Gain`, with this play's deviation or graphs. */
    float sound_gain;
    /* What the game, watchers and groups multiply that by. */
    float play_gain;
    /* The product of its buses. A law must apply all three gains. */
    float bus_gain;
    /* The balance of a 2D sound, from -1 (left) to 1 (right). */
    float pan;
    /* The sound's pitch times the play's, which the engine applies. */
    float pitch;
    float min_distance;
    float max_distance;
    clangor_bool has_doppler;
    float listener_position[3];
    float listener_velocity[3];
    float listener_forward[3];
    clangor_layout layout;
} clangor_emission;

/* How a sound is heard. The library fills it with these defaults, and silence. */
typedef struct clangor_heard {
    uint32_t size;
    /* If false, `gains` has a left and a right, and the sample's channels keep their places. If true, the sound is
     * one point, with a signed gain for each speaker. Mono takes two. */
    clangor_bool is_point;
    float gains[8];
    /* Multiplies its pitch, as for doppler. The default is 1. */
    float pitch;
    /* The level by which it is ranked. The default of -1 means that of its loudest speaker. */
    float audibility;
    /* The level that reaches the room, before its `ReverbGain` and its buses. */
    float send;
    /* Multiplies its `Brightness`, and gives it a filter. The default of -1 does neither. */
    float brightness;
    clangor_bool has_ear_delay;
    /* With that, the seconds by which the left side is later than the right, from -0.003 to 0.003. */
    float ear_delay;
} clangor_heard;

/* What a profile, and then a sound, say with `Constant`. It is valid only during the callback that is given it. */
typedef struct clangor_constants clangor_constants;

/* Makes the state for one set of constants, off the audio thread. It should ask for all of them every time. */
typedef void *(*clangor_make_fn)(void *user, clangor_constants *constants);

/* Says how a sound is heard, or returns false if it is out of range. It runs on the audio thread for every sound in
 * every block, and now and then on another at the same time. It must not allocate, lock or change its state. */
typedef clangor_bool (*clangor_hear_fn)(void *state, const clangor_emission *emission, clangor_heard *heard);

/* A law that profiles can name with `Law`, in place of any that has the name. */
typedef struct clangor_law {
    uint32_t size;
    /* What it settles for a 2D sound. */
    clangor_fixing fixes_flat;
    /* For a sound at a fixed place. */
    clangor_fixing fixes_point;
    /* For a sound on an emitter. */
    clangor_fixing fixes_emitter;
    const char *name;
    /* It must stay valid until the engine and its renderer have been destroyed. */
    void *user;
    /* Required. */
    clangor_hear_fn hear;
    /* May be null, and then the state is `user`. */
    clangor_make_fn make;
    /* May be null. It is given each state that `make` made, but never during a render. */
    clangor_release_fn release;
} clangor_law;

/* Reads a number. One that is out of range becomes a diagnostic, and gives way to the nearer end.
 * Threads: that of the callback which was given the constants. */
clangor_result clangor_constants_number(clangor_constants *constants, const char *name, float fallback, float least,
    float most, float *number);

/* Reads which of some words is written, as its index.
 * Threads: that of the callback which was given the constants. */
clangor_result clangor_constants_choice(clangor_constants *constants, const char *name, uint32_t fallback,
    const char *const *words, size_t count, uint32_t *index);

/* Reads the profile's `SpeedOfSound`.
 * Threads: that of the callback which was given the constants. */
clangor_result clangor_constants_speed_of_sound(clangor_constants *constants, float *speed);

/* === Settings ===================================================================================================== */

/* How samples are read at rates other than their own. */
typedef int32_t clangor_interpolation;
/* As the profile says. */
#define CLANGOR_INTERPOLATION_PROFILE 0
#define CLANGOR_INTERPOLATION_SINC 1
#define CLANGOR_INTERPOLATION_CUBIC 2
#define CLANGOR_INTERPOLATION_LINEAR 3
/* The PS2's four taps. */
#define CLANGOR_INTERPOLATION_GAUSSIAN 4

/* Which way a game's axes point, for a listener that has not turned. */
typedef int32_t clangor_axes;
/* +X right, +Y up, -Z forward, as in OpenGL and Godot. */
#define CLANGOR_AXES_Y_UP_RIGHT_HANDED 0
/* +X right, +Y up, +Z forward, as in Direct3D and Unity. */
#define CLANGOR_AXES_Y_UP_LEFT_HANDED 1
/* +X right, +Z up, +Y forward, as on a map. */
#define CLANGOR_AXES_Z_UP_RIGHT_HANDED 2
/* +Y right, +Z up, +X forward, as in Unreal. */
#define CLANGOR_AXES_Z_UP_LEFT_HANDED 3
/* As the settings' `right`, `up` and `forward` say. */
#define CLANGOR_AXES_CUSTOM 4

/* What an engine is made with. In every field, 0 or null means the default. */
typedef struct clangor_settings {
    uint32_t size;
    /* The mix rate, from 8,000 to 384,000 hertz. The default is 48,000. */
    uint32_t rate;
    clangor_layout layout;
    clangor_interpolation interpolation;
    clangor_axes axes;
    /* For custom axes, three unit vectors at right angles. */
    float right[3];
    float up[3];
    float forward[3];
    /* The length of the game's unit, in the unit that the sounds are written in. The default is 1. */
    float unit;
    /* Whether updates and `clangor_pump_streams` decode streams, and no thread. Without the `threads` feature they
     * always do. */
    clangor_bool no_stream_thread;
    /* Whether `seed` counts even if it is 0. Without a seed, an offline engine uses 0 and a live one varies. */
    clangor_bool has_seed;
    uint32_t law_count;
    /* Fixes the random choices. */
    uint64_t seed;
    /* The seconds of audio that the device should hold, from 0.002 to 2. The default is 0.02. */
    double buffer;
    /* The profile to mix by. The default is the bank's. */
    const char *profile;
    /* The name of one of `clangor_devices`, in place of the system's default. */
    const char *device;
    /* On Linux, the address of the PulseAudio or PipeWire server. */
    const char *server;
    /* A file in which to record the engine's whole life, for `clangor replay`. It needs the `capture` feature. */
    const char *capture;
    /* A SOFA file for binaural output, in place of the built-in HRTF. It needs the `sofa` feature. */
    const char *hrtf;
    /* An array of `law_count` laws of the game's own. */
    const clangor_law *laws;
} clangor_settings;

/* === Engines =========================================================================================================
 * Calls gather until `clangor_update`, and then take effect together. None of them waits for the audio thread.
 * In the three that make an engine, `settings` may be null, and `bank` may be 0 if banks will be added later.
 */

/* Makes an engine that plays through a sound device. Having none is not an error: time passes all the same, and a
 * device is adopted when one appears. It needs the `device` feature.
 * Threads: any, but one call at a time for each bank. */
clangor_result clangor_open(clangor_bank bank, const clangor_settings *settings, clangor_engine *engine);

/* Makes an engine whose renderer the game calls from its own audio callback.
 * Threads: any, but one call at a time for each bank. */
clangor_result clangor_open_with_renderer(clangor_bank bank, const clangor_settings *settings,
    clangor_engine *engine, clangor_renderer *renderer);

/* Makes an engine for which time passes only as its renderer is called. The same calls then give the same bytes on
 * any machine, since streams are decoded during the render.
 * Threads: any, but one call at a time for each bank. */
clangor_result clangor_open_offline(clangor_bank bank, const clangor_settings *settings, clangor_engine *engine,
    clangor_renderer *renderer);

/* Sends the calls made since the last update, and collects events. Call it once a frame.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_update(clangor_engine engine);

/* The same, with the game's own length for the frame. Doppler is then exact however unevenly frames come. A bad
 * length is an error, but the update is made.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_update_after(clangor_engine engine, double seconds);

/* Opens and decodes streams, where there is no thread for that. Each update does so too. Call it during any work
 * that keeps the game from updating for more than a few tenths of a second.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_pump_streams(clangor_engine engine);

/* Serves the studio's page at 127.0.0.1, and gives the port, which for 0 is any free one. Any program on the machine
 * can connect, so it is for development builds. It needs the `studio` feature.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_open_studio(clangor_engine engine, uint16_t port, uint16_t *opened);

/* Is told a device's name, for settings, and its description, for a player. Both are valid only during the callback. */
typedef void (*clangor_device_fn)(void *user, const char *name, const char *description);

/* Calls `visit` for each device that can play sound now. It waits for the system's answer, so it does not belong in
 * every frame. It needs the `device` feature.
 * Threads: any. */
clangor_result clangor_devices(clangor_device_fn visit, void *user);

/* === Rendering =======================================================================================================
 * `count` is in samples, not frames or bytes. It may be anything, and the audio is the same however it is cut up. An
 * offline engine decodes its streams here, so its renderer is not real-time.
 */

/* Samples in each frame of the output.
 * Threads: any, but one call at a time for each renderer. Real-time. */
clangor_result clangor_renderer_get_channels(clangor_renderer renderer, uint32_t *channels);

/* Overwrites `samples` with the next interleaved audio, or with silence if the renderer has been destroyed.
 * Threads: any, but one call at a time for each renderer. Real-time. */
clangor_result clangor_render_f32(clangor_renderer renderer, float *samples, size_t count);

/* The same in 16 bits, rounded to the nearest and clipped.
 * Threads: any, but one call at a time for each renderer. Real-time. */
clangor_result clangor_render_i16(clangor_renderer renderer, int16_t *samples, size_t count);

/* Adds the next audio to what `samples` holds, for a game that mixes other audio itself.
 * Threads: any, but one call at a time for each renderer. Real-time. */
clangor_result clangor_add_to_f32(clangor_renderer renderer, float *samples, size_t count);

/* The same in 16 bits. The sums are clipped.
 * Threads: any, but one call at a time for each renderer. Real-time. */
clangor_result clangor_add_to_i16(clangor_renderer renderer, int16_t *samples, size_t count);

/* === Timing ==========================================================================================================
 * A call acts from the start of the next block, and glides or fades just enough not to click. These change that for
 * the engine's next call that is marked "Timed", which uses them up whatever it returns, and checks their numbers:
 *
 *     clangor_at_next(engine, CLANGOR_BOUNDARY_BAR);
 *     clangor_over(engine, 2.0);
 *     clangor_stop(engine, music);
 *
 * If an update comes first, it drops them, does its work and returns an error.
 */

/* A kind of moment in the music, which is the sound with a `Tempo` that started last. */
typedef int32_t clangor_boundary;
#define CLANGOR_BOUNDARY_BEAT 0
#define CLANGOR_BOUNDARY_BAR 1
/* A `Marker`, or the end of a loop's lap. */
#define CLANGOR_BOUNDARY_MARKER 2

/* Makes it act at a time on the clock of `clangor_get_time`. Starts, stops, pauses, seeks and notes fall on the
 * exact frame. If the time has passed, it acts as soon as it can.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_at(clangor_engine engine, double time);

/* Makes it wait for the music's next beat, bar or marker, if there is any music.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_at_next(clangor_engine engine, clangor_boundary boundary);

/* Makes it take this long: a play or resume fades in, a stop or pause fades out, a skip crossfades, and a value
 * glides.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_over(clangor_engine engine, double seconds);

/* Narrows its target to the layers of this name within the same instances. It must be a call that has a target.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_layer(clangor_engine engine, const char *layer);

/* === Named values ====================================================================================================
 * Graphs read numbers, switches read words too, and watchers read all three. A value is kept until it is unset, or its
 * emitter or instance is gone.
 */

/* Sets a number, such as a speed. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_number(clangor_engine engine, clangor_scope scope, const char *name, float number);

/* Sets a word, such as the surface underfoot. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_word(clangor_engine engine, clangor_scope scope, const char *name, const char *word);

/* Sets a vector. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_vector(clangor_engine engine, clangor_scope scope, const char *name,
    const float vector[3]);

/* Forgets a value. Graphs of a value that is not set have no effect. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_unset(clangor_engine engine, clangor_scope scope, const char *name);

/* === Playing =========================================================================================================
 * `options` and `instance` may be null. An unknown name, a bad number or a removed emitter is an error at once, and is
 * also reported as a refusal. Whatever else comes of a play, an event tells.
 */

/* Which field of a `clangor_value` counts. */
typedef int32_t clangor_value_kind;
#define CLANGOR_VALUE_NUMBER 0
#define CLANGOR_VALUE_WORD 1
#define CLANGOR_VALUE_VECTOR 2

/* A named value that one play brings. */
typedef struct clangor_value {
    uint32_t size;
    clangor_value_kind kind;
    const char *name;
    const char *word;
    float number;
    float vector[3];
} clangor_value;

/* Choices for one playing of a sound. Begin with `clangor_play_options_init`: zeros are refused. Where the default
 * is -1, that leaves the sound as it is written. */
typedef struct clangor_play_options {
    uint32_t size;
    /* Multiplies the sound's `Gain`. The default is 1. */
    float gain;
    /* Multiplies the sound's `Pitch`. The default is 1. */
    float pitch;
    /* Adds to the `Pan` of a 2D sound, from -1 (left) to 1 (right). */
    float pan;
    /* Replaces the sound's `Priority`, from 0 to 1. The default is -1. */
    float priority;
    /* Whether it plays at `position`. */
    clangor_bool has_position;
    float position[3];
    /* Whether it starts paused. Once its status says so, even a stream can be resumed on an exact frame. */
    clangor_bool is_paused;
    /* An emitter to follow. */
    clangor_emitter emitter;
    /* An instance at whose end it starts, with no gap. With `clangor_over`, the two crossfade. */
    clangor_instance after;
    /* Seconds into the sample at which it starts. The default is -1. */
    double from_time;
    /* Replaces the `AttackTime` of a patch, with up to 60 seconds. The default is -1. */
    double attack_time;
    /* Whether it waits for a place where a `MaxInstances` is full, as a line of dialogue might. */
    clangor_bool is_queued;
    /* Replaces the `Note` of a patch, from 0 to 127. The default is -1. */
    int32_t note;
    /* Multiplies the `Velocity` of a patch, by 0 to 1. The default is -1. */
    float note_velocity;
    /* Multiplies the sound's `Brightness`, by 0 to 1. The default is -1. */
    float brightness;
    /* Replaces the `Tempo` of a sequence or a song, in beats a minute. The default is -1. */
    float tempo;
    /* At most 4. */
    uint32_t value_count;
    /* An array of values of this play's own. */
    const clangor_value *values;
    /* Must be null. */
    void *reserved;
} clangor_play_options;

/* Gives options their defaults. `size` is `sizeof *options`.
 * Threads: any. */
clangor_result clangor_play_options_init(clangor_play_options *options, uint32_t size);

/* Plays a sound, at the listener unless the options give a place. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_play(clangor_engine engine, const char *sound, const clangor_play_options *options,
    clangor_instance *instance);

/* Plays a sound at a fixed place, with no other options. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_play_at(clangor_engine engine, const float position[3], const char *sound,
    clangor_instance *instance);

/* Plays a sound that follows an emitter, with no other options. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_play_on(clangor_engine engine, clangor_emitter emitter, const char *sound,
    clangor_instance *instance);

/* Plays the sound for one class of soldier doing something on a surface, or returns `CLANGOR_NONE`. `surface` is a
 * `FoleyFXGroup`, and `action` a property of `FoleyFXSoldier`. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_play_foley(clangor_engine engine, const char *surface, const char *soldier,
    const char *action, const clangor_play_options *options, clangor_instance *instance);

/* Plays the sound that a `Region` has for a side when this share of its reinforcements is left, or returns
 * `CLANGOR_NONE`. While the player is inside, call it as often as you check: its `PlayInterval` paces it. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_play_region(clangor_engine engine, const char *region, const char *side, float reinforcements,
    const clangor_play_options *options, clangor_instance *instance);

/* Switches a `Group` of trigger regions on or off. All start on.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_enable_region_group(clangor_engine engine, const char *group, clangor_bool is_on);

/* === Pushed audio ====================================================================================================
 * Keep at least 20 ms waiting, and more than the time between pushes. If the audio runs out, the sound fades, and goes
 * on when there is more. Destroying the feeder lets what is waiting play out, and then ends the sound.
 */

/* Plays audio that the game supplies as it goes, with the properties of a sound, whose own samples are not used.
 * There may be 1 to 8 channels. It starts when the feeder has been given enough. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_play_pushed(clangor_engine engine, const char *sound, const clangor_play_options *options,
    uint32_t rate, uint32_t channels, clangor_instance *instance, clangor_feeder *feeder);

/* Takes as many whole frames from `count` interleaved samples as there is room for, and gives how many. It never
 * waits.
 * Threads: any, but one call at a time for each feeder. */
clangor_result clangor_feeder_push_f32(clangor_feeder feeder, const float *samples, size_t count, size_t *frames);

/* The same in 16 bits.
 * Threads: any, but one call at a time for each feeder. */
clangor_result clangor_feeder_push_i16(clangor_feeder feeder, const int16_t *samples, size_t count, size_t *frames);

/* How many frames could be pushed now. An empty feeder takes about 48,000 of mono or stereo.
 * Threads: any, but one call at a time for each feeder. */
clangor_result clangor_feeder_get_room(clangor_feeder feeder, size_t *frames);

/* How many frames have been pushed and not yet played.
 * Threads: any, but one call at a time for each feeder. */
clangor_result clangor_feeder_get_waiting(clangor_feeder feeder, size_t *frames);

/* === Acting on sounds ================================================================================================
 * Given an instance that has ended, these return `CLANGOR_ENDED`.
 */

/* The target that is every instance of a sound, as a layer too. Like the next two, it holds for any engine and for
 * as long as the program runs, and is 0 if the name is null or not UTF-8.
 * Threads: any. Real-time. */
clangor_target clangor_target_sound(const char *sound);

/* Every instance of the sounds that have this `Group`.
 * Threads: any. Real-time. */
clangor_target clangor_target_group(const char *group);

/* Everything that plays through this bus, or through one under it.
 * Threads: any. Real-time. */
clangor_target clangor_target_bus(const char *bus);

/* Ends sounds, after their `FadeOutTime`. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_stop(clangor_engine engine, clangor_target target);

/* Holds sounds where they are. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_pause(clangor_engine engine, clangor_target target);

/* Lets paused sounds go on. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_resume(clangor_engine engine, clangor_target target);

/* Jumps to a time in the sample. Past its end, a loop wraps round and a one-shot finishes. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_seek(clangor_engine engine, clangor_target target, double seconds);

/* Goes on to a playlist's next track, or to the sound that is queued after one. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_skip(clangor_engine engine, clangor_target target);

/* Changes the gain that sounds were played with. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_gain(clangor_engine engine, clangor_target target, float gain);

/* Changes the pitch that sounds were played with. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_pitch(clangor_engine engine, clangor_target target, float ratio);

/* Changes the pan that sounds were played with. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_pan(clangor_engine engine, clangor_target target, float pan);

/* Changes the brightness that sounds were played with. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_brightness(clangor_engine engine, clangor_target target, float brightness);

/* Changes the note of patches. One that is sounding keeps its zones, and changes pitch. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_note(clangor_engine engine, clangor_target target, int32_t key);

/* Changes the velocity of patches. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_note_velocity(clangor_engine engine, clangor_target target, float velocity);

/* Changes the attack time of the notes that have yet to start. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_attack_time(clangor_engine engine, clangor_target target, double seconds);

/* Changes the tempo of sequences and songs, and not their pitch. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_tempo(clangor_engine engine, clangor_target target, float beats_per_minute);

/* Sends one whole MIDI message to each `Midi` that is playing. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_midi(clangor_engine engine, clangor_target target, const uint8_t *message, size_t count);

/* Switches a track of a playlist on or off. One that is playing plays to its end. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_switch_track(clangor_engine engine, const char *playlist, const char *track,
    clangor_bool is_on);

/* Says whether the game's window has the focus. Without it, a profile with `Background(0)` refuses new sounds.
 * Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_focus(clangor_engine engine, clangor_bool has_focus);

/* === Emitters, listeners and spaces ==================================================================================
 * Places are in the game's own axes and unit. A rotation is a quaternion, as x, y, z and w. Directions need not have
 * unit length.
 */

/* Makes an emitter. There is no limit on their number.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_add_emitter(clangor_engine engine, const float position[3], clangor_emitter *emitter);

/* Removes an emitter. Its loops and paused sounds end, and its one-shots finish where it was.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_remove_emitter(clangor_engine engine, clangor_emitter emitter);

/* Moves an emitter, smoothly, and with the doppler that its speed implies.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_move_to(clangor_engine engine, clangor_emitter emitter, const float position[3]);

/* Moves an emitter at once, with no doppler.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_teleport(clangor_engine engine, clangor_emitter emitter, const float position[3]);

/* Gives the velocity that doppler uses from now on, in units a second. It does not move the emitter.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_velocity(clangor_engine engine, clangor_emitter emitter, const float velocity[3]);

/* Goes back to working out an emitter's velocity from its moves.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_derive_velocity(clangor_engine engine, clangor_emitter emitter);

/* Turns an emitter, which points the cones of its sounds, or its ears if it is a listener.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_turn(clangor_engine engine, clangor_emitter emitter, const float rotation[4]);

/* Turns an emitter to point along `forward`.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_turn_along(clangor_engine engine, clangor_emitter emitter, const float forward[3],
    const float up[3]);

/* Moves the listener, and turns it.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_listen_from(clangor_engine engine, const float position[3], const float rotation[4]);

/* Moves the listener, and turns it to look along `forward`.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_listen_along(clangor_engine engine, const float position[3], const float forward[3],
    const float up[3]);

/* Makes an emitter a further listener, as for a split screen. There may be four in all, and the nearest hears each
 * sound.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_add_listener(clangor_engine engine, clangor_emitter emitter);

/* Makes a further listener an ordinary emitter again.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_remove_listener(clangor_engine engine, clangor_emitter emitter);

/* Says which `Space` an emitter or a listener is in, wherever it stands. "Default" is outside them all. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_enter(clangor_engine engine, clangor_emitter emitter, const char *space);

/* Goes back to finding an emitter's space from where it stands. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_leave(clangor_engine engine, clangor_emitter emitter);

/* Puts a wall between an emitter and the listeners, from 0 (none) to 1. It muffles 3D sounds and their reverb.
 * Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_occlusion(clangor_engine engine, clangor_emitter emitter, float amount);

/* Puts an obstacle in the way, from 0 (none) to 1. It muffles only the direct sound. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_obstruction(clangor_engine engine, clangor_emitter emitter, float amount);

/* Which fields of a `clangor_shape` count. */
typedef int32_t clangor_shape_kind;
#define CLANGOR_SHAPE_CUBOID 0
#define CLANGOR_SHAPE_SPHERE 1

/* A box between two opposite corners, or a sphere. */
typedef struct clangor_shape {
    uint32_t size;
    clangor_shape_kind kind;
    float corner[3];
    float opposite[3];
    /* Turns a box about its centre. All zeros leave it as it is. */
    float rotation[4];
    float centre[3];
    float radius;
} clangor_shape;

/* Gives a `Space` its extent, besides the shapes that are written for it, and in place of any that an earlier call
 * gave.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_shapes(clangor_engine engine, const char *space, const clangor_shape *shapes,
    size_t count);

/* === The mix =========================================================================================================
 * These settings hold for sounds that start later too, and through a change of bank.
 */

/* A property of sounds that the game can scale for a whole group. Each is named as it is in the language. */
typedef int32_t clangor_property;
#define CLANGOR_PROPERTY_GAIN 0
#define CLANGOR_PROPERTY_PITCH 1
#define CLANGOR_PROPERTY_PAN 2
#define CLANGOR_PROPERTY_MIN_DISTANCE 3
#define CLANGOR_PROPERTY_MUTE_DISTANCE 4
#define CLANGOR_PROPERTY_MAX_DISTANCE 5
#define CLANGOR_PROPERTY_ROLL_OFF 6
#define CLANGOR_PROPERTY_REVERB_GAIN 7
#define CLANGOR_PROPERTY_ROLL_IN 8
#define CLANGOR_PROPERTY_ROLL_IN_DISTANCE 9
#define CLANGOR_PROPERTY_LOW_PASS 10
#define CLANGOR_PROPERTY_HIGH_PASS 11
#define CLANGOR_PROPERTY_BRIGHTNESS 12

/* Sets a bus's fader, which multiplies its `Gain`. The fader of "Root" is the master volume. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_bus_gain(clangor_engine engine, const char *bus, float gain);

/* Multiplies the pitch of everything on a bus, as for slow motion. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_bus_pitch(clangor_engine engine, const char *bus, float ratio);

/* Filters a bus, where this is lower than its `LowPass`. 20,000 hertz or more is no filter. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_bus_low_pass(clangor_engine engine, const char *bus, float hertz);

/* Filters a bus, where this is higher than its `HighPass`. 10 hertz or less is no filter. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_bus_high_pass(clangor_engine engine, const char *bus, float hertz);

/* Silences a bus or lets it be heard. Its sounds play on. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_mute_bus(clangor_engine engine, const char *bus, clangor_bool is_muted);

/* While any bus is solo, only such buses and those under them are heard. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_solo_bus(clangor_engine engine, const char *bus, clangor_bool is_solo);

/* Holds everything on a bus, and whatever starts on it later. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_pause_bus(clangor_engine engine, const char *bus);

/* Lets a paused bus go on. Sounds that were themselves paused stay so. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_resume_bus(clangor_engine engine, const char *bus);

/* Blends a `Snapshot` in or out: 0 is not at all, and 1 is in full. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_set_snapshot(clangor_engine engine, const char *snapshot, float weight);

/* Multiplies a property of every sound that has this `Group`. A factor of 1 puts it back. Timed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_scale_group(clangor_engine engine, const char *group, clangor_property property, float factor);

/* What a bus adds to the output, where full scale is 1: its greatest recent sample, and its root mean square over
 * about 0.1 s. The first call for a bus starts its meter from the next update, and gives zeros.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_meter(clangor_engine engine, const char *bus, float *peak, float *rms);

/* === Events ==========================================================================================================
 * Each play is either refused, or starts and later ends or is stolen. Later versions may add kinds and reasons.
 */

/* What happened. */
typedef int32_t clangor_event_kind;
/* An instance began. It is audible, unless `CLANGOR_EVENT_VIRTUAL` follows. */
#define CLANGOR_EVENT_STARTED 1
/* It never began. */
#define CLANGOR_EVENT_REFUSED 2
/* It keeps time, but has no voice. */
#define CLANGOR_EVENT_VIRTUAL 3
/* It was virtual, and has a voice now. */
#define CLANGOR_EVENT_AUDIBLE 4
/* It was ended to make room for its rival. */
#define CLANGOR_EVENT_STOLEN 5
/* It is over. */
#define CLANGOR_EVENT_ENDED 6
/* The music reached a beat. */
#define CLANGOR_EVENT_BEAT 7
/* A sound passed the `Marker` that `text` names. */
#define CLANGOR_EVENT_MARKER 8
/* The sound device has gone, or there was none, and `text` says why. The game need do nothing. */
#define CLANGOR_EVENT_DEVICE_LOST 9
/* The device that `text` names is in use again. */
#define CLANGOR_EVENT_DEVICE_OPENED 10
/* A call did nothing because of a bad argument, and `text` says which. */
#define CLANGOR_EVENT_IGNORED 11
/* A file could not be streamed, and `text` names it and the cause. */
#define CLANGOR_EVENT_STREAM_PROBLEM 12
/* A watched bank has been loaded again. `text` has the errors that edits have brought in, if any. */
#define CLANGOR_EVENT_RELOADED 13
/* The capture could not go on, and `text` says why. */
#define CLANGOR_EVENT_CAPTURE_FAILED 14

/* Why a sound is not heard, or no longer heard. */
typedef int32_t clangor_reason;
#define CLANGOR_REASON_NONE 0
/* The bank has no sound of that name. */
#define CLANGOR_REASON_UNKNOWN_SOUND 1
/* Its `PlayInterval` had not passed. */
#define CLANGOR_REASON_INTERVAL 2
/* It failed the roll for its `PlayProbability`, or for that of the `Variant` that it picked. */
#define CLANGOR_REASON_PROBABILITY 3
/* Every sample in its list was waiting out an interval of its own. */
#define CLANGOR_REASON_SAMPLE_INTERVAL 4
/* The chosen sample, patch or song is not loaded, or the sound has no samples. */
#define CLANGOR_REASON_MISSING_SAMPLE 5
/* A `Switch` has no case for the value, and no `Default`. */
#define CLANGOR_REASON_NO_CASE 6
/* No zone of the preset answers the note, or there is no such preset. */
#define CLANGOR_REASON_NO_ZONE 7
/* The profile's law makes it silent where it is. */
#define CLANGOR_REASON_OUT_OF_RANGE 8
/* The profile's law does not start a sound that is so quiet and so short. */
#define CLANGOR_REASON_TOO_FAINT 9
/* Another note of its exclusive class was struck. */
#define CLANGOR_REASON_EXCLUSIVE_CLASS 10
/* All the profile's `Voices` were in use by sounds at least as important. */
#define CLANGOR_REASON_VOICE_LIMIT 11
/* All the profile's `Instances`, or its `OneShots`, were in use. */
#define CLANGOR_REASON_INSTANCE_LIMIT 12
/* All the profile's `Loops` were in use. */
#define CLANGOR_REASON_LOOP_LIMIT 13
/* The game's window had lost the focus, and the profile does not play in the background. */
#define CLANGOR_REASON_UNFOCUSED 14
/* The sound had its `MaxInstances`. */
#define CLANGOR_REASON_SOUND_LIMIT 15
/* Its group had its `MaxInstances`. */
#define CLANGOR_REASON_GROUP_LIMIT 16
/* Its bus, or one above that, had its `MaxInstances`. */
#define CLANGOR_REASON_BUS_LIMIT 17
/* All the profile's `Streams`, `StreamSlots` or `SegmentsAtOnce` were in use by sounds at least as important. */
#define CLANGOR_REASON_STREAM_LIMIT 18
/* Another `Music` is playing. */
#define CLANGOR_REASON_OTHER_MUSIC 19
/* A `Music` is waiting out its `MinInactiveTime`. */
#define CLANGOR_REASON_RESTING 20
/* A stream is being opened at a new place, after a seek or after being virtual. */
#define CLANGOR_REASON_BUFFERING 21
/* A stream's audio did not come in time. */
#define CLANGOR_REASON_UNDERRUN 22
/* A stream's file could not be read. Another event says why. */
#define CLANGOR_REASON_STREAM_FAILED 23
/* So many plays were waiting for the renderer that no more could be taken. */
#define CLANGOR_REASON_OVERLOAD 24
/* An argument was NaN, infinite or out of range. */
#define CLANGOR_REASON_INVALID_ARGUMENT 25
/* Its emitter was removed. */
#define CLANGOR_REASON_EMITTER_REMOVED 26
/* It played to its end, or for the time that its layer gives. */
#define CLANGOR_REASON_FINISHED 27
/* The game stopped it. */
#define CLANGOR_REASON_STOPPED 28
/* The game went on to the next track, or the next in its queue. */
#define CLANGOR_REASON_SKIPPED 29
/* A new bank no longer has it. */
#define CLANGOR_REASON_UNLOADED 30

/* Something that happened. Fields that do not apply are 0, or "". */
typedef struct clangor_event {
    uint32_t size;
    clangor_event_kind kind;
    /* When, on the clock of `clangor_get_time`. */
    double time;
    /* The handle that the play gave. A part of a play, such as a layer, has one of its own, which no call acts on. */
    clangor_instance instance;
    /* For such a part, the handle that the play gave. */
    clangor_instance parent;
    clangor_reason reason;
    /* The bar of the sample, counted from 0. */
    uint32_t bar;
    /* The beat of that bar, counted from 0. */
    uint32_t beat;
    /* Whether this is the instance's last event. */
    clangor_bool is_final;
    /* The sound that was asked for. */
    const char *sound;
    /* The sample, segment or track that was chosen. */
    const char *sample;
    /* The sound that took this one's voice or place. */
    const char *rival;
    /* What the kind says, or else the reason in words. */
    const char *text;
} clangor_event;

/* Takes the oldest event that updates have collected, or returns `CLANGOR_NONE`. A game need not read them, and only
 * the latest 65,536 are kept.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_next_event(clangor_engine engine, clangor_event *event);

/* === Queries ====================================================================================================== */

/* What an instance is doing. Anything but 0 means that it is yet to end. */
typedef int32_t clangor_status;
/* It was refused, or is over. */
#define CLANGOR_STATUS_ENDED 0
/* Its start has not come yet, or its stream is not yet ready. */
#define CLANGOR_STATUS_WAITING 1
#define CLANGOR_STATUS_AUDIBLE 2
/* It keeps time, but has no voice. */
#define CLANGOR_STATUS_VIRTUAL 3
#define CLANGOR_STATUS_PAUSED 4

/* A problem in a project. The rest of it plays all the same. */
typedef struct clangor_diagnostic {
    uint32_t size;
    /* Whether something is broken or was left out. Otherwise it is a warning. */
    clangor_bool is_error;
    /* Counted from 1, or 0 if the problem is with the file as a whole. */
    uint32_t line;
    /* Likewise. */
    uint32_t column;
    const char *path;
    /* The problem, in one line. */
    const char *message;
    /* What was probably meant in place of a misspelt word, or "". */
    const char *suggestion;
    /* All of that for printing, with an excerpt of the source. */
    const char *report;
} clangor_diagnostic;

/* One of the problems in the banks, counted from 0, or `CLANGOR_NONE` after the last.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_diagnostic(clangor_engine engine, uint32_t index, clangor_diagnostic *diagnostic);

/* What an instance is doing, as of the last block mixed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_status(clangor_engine engine, clangor_instance instance, clangor_status *status);

/* Seconds into its sample that an instance has reached. It returns `CLANGOR_NONE` before the start, and
 * `CLANGOR_ENDED` after the end.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_playhead(clangor_engine engine, clangor_instance instance, double *seconds);

/* Whether any bank defines a sound of this name, or has a file that plays under it.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_has_sound(clangor_engine engine, const char *sound, clangor_bool *has);

/* The seconds of a sound's longest sample at a pitch of 1, or `CLANGOR_NONE` if it has none of its own.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_duration(clangor_engine engine, const char *sound, double *seconds);

/* Whether an emitter has been made and not removed.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_has_emitter(clangor_engine engine, clangor_emitter emitter, clangor_bool *has);

/* How many plays had not ended as of the last update, counting those made since.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_instances(clangor_engine engine, uint32_t *count);

/* How many instances had a voice after the last block.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_voices(clangor_engine engine, uint32_t *count);

/* How many plays have been refused, been stolen or ended for this reason, as of the last update.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_count(clangor_engine engine, clangor_reason reason, uint64_t *count);

/* The mix rate.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_rate(clangor_engine engine, uint32_t *hertz);

/* Seconds of audio mixed so far, which is the earliest time that a call can take effect.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_time(clangor_engine engine, double *seconds);

/* Seconds from then until a sound is heard: the limiter's 64 frames, and the device's buffer if the engine opened
 * one.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_latency(clangor_engine engine, double *seconds);

/* The name of the device in use, or `CLANGOR_NONE`. It needs the `device` feature.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_device(clangor_engine engine, const char **name);

/* How many times the device has run out of audio. It needs the `device` feature.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_underruns(clangor_engine engine, uint64_t *count);

/* A report of what has gone unheard since the engine was made, and the share from 0 to 1 of watchers and sounds that
 * have been heard. `coverage` may be null. It is for tests and tools, and takes too long for every frame.
 * Threads: any, but one call at a time for each engine. */
clangor_result clangor_get_audit(clangor_engine engine, const char **report, double *coverage);

/* === The modern law ==================================================================================================
 * From here on, functions need no engine. They are the parts of each game's law, for a port that keeps its own mixer.
 */

/* The level that is left at a distance, on the way from 1 at `least` to 0 at `most`. A `roll_off` of 0 is a straight
 * line. Higher values fall sooner, and values down to -1 later.
 * Threads: any. Real-time. */
float clangor_modern_roll_off(float distance, float least, float most, float roll_off);

/* The level at a distance, on the way from 0 at the source to 1 at `roll_in_distance`.
 * Threads: any. Real-time. */
float clangor_modern_roll_in(float distance, float roll_in_distance, float roll_in);

/* Left and right gains of constant power. `side` is the sine of the angle to the right of ahead.
 * Threads: any. Real-time. */
clangor_result clangor_modern_pan(float side, float gains[2]);

/* Left and right gains of a 2D sound. The nearer side stays at 1.
 * Threads: any. Real-time. */
clangor_result clangor_modern_balance(float pan, float gains[2]);

/* The pitch ratio, given how fast each of the two moves towards the other.
 * Threads: any. Real-time. */
float clangor_modern_doppler(float listener_speed, float source_speed, float speed_of_sound);

/* === Star Wars Battlefront ===========================================================================================
 * Its curve is `clangor_modern_roll_off`, given ten times the sound's `RollOff`.
 */

/* Left and right gains, which sum to 1. `side` is the sine of the angle to the right of ahead.
 * Threads: any. Real-time. */
clangor_result clangor_battlefront_pan(float side, clangor_bool headphones, float gains[2]);

/* The pitch ratio, given the source's position and velocity less the listener's. The games' speed of sound is 344.
 * Threads: any. Real-time. */
clangor_result clangor_battlefront_doppler(const float offset[3], const float velocity[3], float speed_of_sound,
    float *ratio);

/* === The BattleTech pod =========================================================================================== */

/* The share of volume, or of cutoff, that is left at a distance. The pod has a knee of 60 and an exponent of 2. Its
 * scale is 0.003 for volume and 0.0035 for cutoff.
 * Threads: any. Real-time. */
float clangor_battletech_roll_off(float distance, float knee, float scale, float exponent);

/* The value of a MIDI controller, such as the volume, for a scale from 0 to 1.
 * Threads: any. Real-time. */
uint8_t clangor_battletech_controller(float scale);

/* The amplitude that the card makes of a MIDI volume.
 * Threads: any. Real-time. */
float clangor_battletech_amplitude(uint8_t volume);

/* The shift in cents, given how fast the distance grows. The pod has a range of 600 and a speed of sound of 250.
 * Threads: any. Real-time. */
float clangor_battletech_doppler(float receding, float range, float speed_of_sound);

/* Gains of constant power for the front left, front right, rear left and rear right, given how far a unit vector to
 * the source points to the right and forwards.
 * Threads: any. Real-time. */
clangor_result clangor_battletech_quadrants(float side, float ahead, float gains[4]);

/* === Asheron's Call ==================================================================================================
 * Its axes are +X east, +Y north and +Z up, in metres, with headings in degrees clockwise from north.
 */

/* The level in whole decibels, or `CLANGOR_NONE` where the client would not start the sound.
 * Threads: any. Real-time. */
clangor_result clangor_asheron_level(float distance, float volume, float slider, int32_t *level);

/* The distance from which there is no level.
 * Threads: any. Real-time. */
float clangor_asheron_audible_radius(float volume, float slider);

/* The pan in whole decibels, from -15 (left) to 15 (right).
 * Threads: any. Real-time. */
clangor_result clangor_asheron_pan(const float source[3], const float listener[3], float heading, int32_t *pan);

/* The left and right gains that DirectSound makes of a level and a pan.
 * Threads: any. Real-time. */
clangor_result clangor_asheron_gains(int32_t level, int32_t pan, float gains[2]);

/* The angle to the right at which a constant-power panner has the balance of a pan, given that of its right speaker.
 * Threads: any. Real-time. */
float clangor_asheron_azimuth(int32_t pan, float speaker);

/* The row of a sound table for a `draw` from 0 up to 1, or -1 if it has none. In the shipped client `can_be_last` is
 * false.
 * Threads: any. Real-time. */
int32_t clangor_asheron_row(int32_t rows, float draw, clangor_bool can_be_last);

/* Whether a row plays, given a roll.
 * Threads: any. Real-time. */
clangor_bool clangor_asheron_passes(uint16_t roll, float probability);

/* How much a terrain cell counts at a distance.
 * Threads: any. Real-time. */
float clangor_asheron_cell_weight(float distance);

/* An object that is the generator of Microsoft's C library. */
typedef uint64_t clangor_asheron_random;

/* Makes the generator.
 * Threads: any. */
clangor_result clangor_asheron_random_create(uint32_t seed, clangor_asheron_random *generator);

/* The next number from 0 to 32,767.
 * Threads: any, but one call at a time for each generator. Real-time. */
clangor_result clangor_asheron_random_roll(clangor_asheron_random generator, uint16_t *roll);

/* An object that is the client's sixteen slots for sounds. */
typedef uint64_t clangor_asheron_ring;

/* Makes a ring whose slots are free.
 * Threads: any. */
clangor_result clangor_asheron_ring_create(clangor_asheron_ring *ring);

/* Gives a new sound the first free slot from the cursor on, or else the first with a lower priority, whose sound the
 * caller must stop. With `CLANGOR_NONE`, the new sound is dropped.
 * Threads: any, but one call at a time for each ring. Real-time. */
clangor_result clangor_asheron_ring_claim(clangor_asheron_ring ring, float priority, uint32_t *slot);

/* Frees a slot whose sound has ended.
 * Threads: any, but one call at a time for each ring. Real-time. */
clangor_result clangor_asheron_ring_release(clangor_asheron_ring ring, uint32_t slot);

/* An object that says which ambient sounds to play, from the terrain round the listener. */
typedef uint64_t clangor_asheron_ambience;

/* One entry of the game's ambient tables. */
typedef struct clangor_asheron_ambient {
    uint32_t size;
    float volume;
    /* With 0 it is continuous, and repeats at `min_rate`. */
    float chance;
    /* The fewest seconds between attempts. */
    float min_rate;
    float max_rate;
} clangor_asheron_ambient;

/* A terrain cell. */
typedef struct clangor_asheron_cell {
    uint32_t size;
    float position[3];
    /* An array of the indices of the entries that its terrain has. */
    const uint32_t *entries;
    size_t entry_count;
} clangor_asheron_cell;

/* A sound to play once, now. */
typedef struct clangor_asheron_cue {
    uint32_t size;
    /* The index of its entry. */
    uint32_t entry;
    /* Before any slider. */
    float volume;
    /* A continuous sound has no place. */
    clangor_bool has_position;
    float position[3];
} clangor_asheron_cue;

/* Makes an ambience. The same seed and calls give the same cues.
 * Threads: any. */
clangor_result clangor_asheron_ambience_create(const clangor_asheron_ambient *entries, size_t count, uint32_t seed,
    clangor_asheron_ambience *ambience);

/* Moves the listener. The cells are those within 120 m, and count only when it has entered another 24 m cell.
 * Threads: any, but one call at a time for each ambience. */
clangor_result clangor_asheron_ambience_listen_from(clangor_asheron_ambience ambience, const float listener[3],
    const clangor_asheron_cell *cells, size_t count);

/* Makes the attempts that are due at a time in seconds. Call it once a frame, and then take the cues.
 * Threads: any, but one call at a time for each ambience. */
clangor_result clangor_asheron_ambience_update(clangor_asheron_ambience ambience, double time);

/* Takes the next cue, or returns `CLANGOR_NONE`.
 * Threads: any, but one call at a time for each ambience. */
clangor_result clangor_asheron_ambience_next_cue(clangor_asheron_ambience ambience, clangor_asheron_cue *cue);

/* === .hack ===========================================================================================================
 * These take the game's own units and axes, with the ground in X and Y and with +Z up. An effect is a row of its
 * `seData` table, as stored: program, port, channel, note, velocity, a byte that is not read, and decay in two.
 */

/* One of the four volumes. */
typedef int32_t clangor_dothack_game;
#define CLANGOR_DOTHACK_INFECTION 0
#define CLANGOR_DOTHACK_MUTATION 1
#define CLANGOR_DOTHACK_OUTBREAK 2
#define CLANGOR_DOTHACK_QUARANTINE 3

/* What the game hears from. */
typedef struct clangor_dothack_camera {
    uint32_t size;
    float eye[3];
    /* What it looks at. */
    float view_point[3];
    clangor_bool is_first_person;
} clangor_dothack_camera;

/* How far a source is from the eye.
 * Threads: any. Real-time. */
clangor_result clangor_dothack_distance(const clangor_dothack_camera *camera, const float source[3],
    clangor_dothack_game game, float *distance);

/* How far a source is to the left of ahead, with 65,536 to a turn.
 * Threads: any. Real-time. */
clangor_result clangor_dothack_angle(const clangor_dothack_camera *camera, const float source[3], uint16_t *angle);

/* The distance at which an effect with this decay would fall to nothing.
 * Threads: any. Real-time. */
float clangor_dothack_reach(int16_t decay);

/* The velocity of a loop at a distance, or 0 where it is not played. A one-shot is also held to `written`.
 * Threads: any. Real-time. */
uint8_t clangor_dothack_velocity(int8_t written, int16_t decay, float distance);

/* The expression of the travellers' hum, for a transparency from 0 to 1.
 * Threads: any. Real-time. */
uint8_t clangor_dothack_hum_volume(float distance, float transparency);

/* The pan for an angle, from 0 at the left to 126 at the right.
 * Threads: any. Real-time. */
uint8_t clangor_dothack_pan(uint16_t angle);

/* Whether a source at an angle is bent down.
 * Threads: any. Real-time. */
clangor_bool clangor_dothack_is_behind(uint16_t angle);

/* An object that is the game's sound driver. Its calls only make messages, for a `Midi` with `Synthesizer("ps2")`. */
typedef uint64_t clangor_dothack_driver;

/* Makes a driver, which has no camera yet.
 * Threads: any. */
clangor_result clangor_dothack_driver_create(clangor_dothack_game game, clangor_dothack_driver *driver);

/* With a null camera, everything is near and straight ahead.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_set_camera(clangor_dothack_driver driver, const clangor_dothack_camera *camera);

/* Plays an effect that has no place.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_play(clangor_dothack_driver driver, const uint8_t effect[8]);

/* Plays a one-shot, unless it is out of reach.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_play_at(clangor_dothack_driver driver, const uint8_t effect[8],
    const float position[3]);

/* Starts a loop and gives its slot, or returns `CLANGOR_NONE` if it is out of reach or all eight are taken.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_start_loop(clangor_dothack_driver driver, const uint8_t effect[8],
    const float position[3], uint8_t *slot);

/* Releases the loop in a slot, and frees the slot.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_stop_loop(clangor_dothack_driver driver, uint8_t slot);

/* Starts the travellers' hum, silently, unless it is running or no slot is free.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_start_hum(clangor_dothack_driver driver);

/* Pans the hum and sets its level. The game calls it on each frame in which the transparency is not 0.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_update_hum(clangor_dothack_driver driver, const float position[3],
    float transparency);

/* The desktop's change of data. The hum takes no more updates, but sounds on.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_change_data(clangor_dothack_driver driver);

/* Silences every channel and frees every slot.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_load_area(clangor_dothack_driver driver);

/* Takes the oldest message and gives its length, or returns `CLANGOR_NONE`. Give each one to `clangor_midi`.
 * Threads: any, but one call at a time for each driver. */
clangor_result clangor_dothack_driver_next_message(clangor_dothack_driver driver, uint8_t message[8], size_t *count);

/* === Tony Hawk's Underground =========================================================================================
 * Its units are inches, and percentages for volume and pitch. An offset is from the camera, with +X right, +Y up and
 * -Z forward. Five channels are front left, front right, centre, rear left and rear right.
 */

/* How volume falls on the way to a sound's radius. */
typedef int32_t clangor_thug_dropoff;
#define CLANGOR_THUG_DROPOFF_STANDARD 0
#define CLANGOR_THUG_DROPOFF_LINEAR 1
#define CLANGOR_THUG_DROPOFF_EXPONENTIAL 2
#define CLANGOR_THUG_DROPOFF_INVERSE_EXPONENTIAL 3

/* The percentage that is left at a distance. It is 0 from `radius` on, which by default is 1,020 in the game.
 * Threads: any. Real-time. */
clangor_result clangor_thug_volume(clangor_thug_dropoff dropoff, float distance, float radius, float *volume);

/* A pitch after doppler, given how much the distance has grown in a frame of so many seconds.
 * Threads: any. Real-time. */
float clangor_thug_doppler(float pitch, float growth, float seconds);

/* Whether a tracked sound is far enough away to be stopped. The game asks every two seconds.
 * Threads: any. Real-time. */
clangor_bool clangor_thug_is_stopped(float distance, float radius);

/* The milliseconds until a stopped loop is next looked at, or 0 if it is near enough to start again.
 * Threads: any. Real-time. */
uint32_t clangor_thug_restart_delay(float distance, float radius);

/* The left and right volumes of a sound at an offset.
 * Threads: any. Real-time. */
clangor_result clangor_thug_two_channels(const float offset[3], float volume, float volumes[2]);

/* Five channels from two: the centre has their mean, and each rear has half of its side.
 * Threads: any. Real-time. */
clangor_result clangor_thug_spread(const float sides[2], float volumes[5]);

/* The Xbox's five volumes for a sound at an offset.
 * Threads: any. Real-time. */
clangor_result clangor_thug_five_speakers(const float offset[3], float volume, float volumes[5]);

/* The volume of one channel of an effect, given those of the play, of the sound as loaded, and of all effects.
 * Threads: any. Real-time. */
float clangor_thug_effect_volume(float channel, float instance, float loaded, float master);

/* The gain that the PC makes of an effect's volume.
 * Threads: any. Real-time. */
float clangor_thug_pc_gain(float volume);

/* The gain of one channel of a stream on the PC, given the volume of all effects.
 * Threads: any. Real-time. */
float clangor_thug_pc_stream_gain(float channel, float master);

/* The level that the Xbox makes of an effect's volume, in hundredths of a decibel from -6,400 to 0.
 * Threads: any. Real-time. */
int32_t clangor_thug_xbox_level(float volume);

/* The checksum by which the game knows a name. A sound or a track goes by that of its bare name.
 * Threads: any. */
clangor_result clangor_thug_checksum(const char *name, uint32_t *checksum);

/* One of the game's three slots for streams. */
typedef struct clangor_thug_slot {
    uint32_t size;
    clangor_bool is_in_use;
    /* The frame on which its stream began. */
    uint64_t began;
    float priority;
    /* Must be 0. */
    uint32_t reserved;
} clangor_thug_slot;

/* The slot for a new stream, or `CLANGOR_NONE` if it is refused: the first free one, or else the one with the lowest
 * priority and then the oldest stream, unless that priority is higher.
 * Threads: any. */
clangor_result clangor_thug_stream_slot(const clangor_thug_slot *slots, size_t count, float priority, uint32_t *slot);

/* An object that is the game's generator. */
typedef uint64_t clangor_thug_random;

/* Makes the generator. The game's own seed is 107,482,099.
 * Threads: any. */
clangor_result clangor_thug_random_create(int32_t seed, clangor_thug_random *generator);

/* The next number from 0 up to but not including `bound`.
 * Threads: any, but one call at a time for each generator. Real-time. */
clangor_result clangor_thug_random_below(clangor_thug_random generator, uint32_t bound, uint32_t *number);

/* Shuffles tracks that are in ascending order, so that the first is not `last`, the end of the previous order.
 * Threads: any, but one call at a time for each generator. Real-time. */
clangor_result clangor_thug_random_shuffle(clangor_thug_random generator, uint32_t *tracks, size_t count,
    uint32_t last);

/* === The PS2's reverb ============================================================================================= */

/* The console's mode numbers. 0 means a room too. */
typedef int32_t clangor_ps2_mode;
#define CLANGOR_PS2_ROOM 1
#define CLANGOR_PS2_STUDIO_A 2
#define CLANGOR_PS2_STUDIO_B 3
#define CLANGOR_PS2_STUDIO_C 4
#define CLANGOR_PS2_HALL 5
#define CLANGOR_PS2_SPACE 6
#define CLANGOR_PS2_ECHO 7
#define CLANGOR_PS2_DELAY 8
#define CLANGOR_PS2_PIPE 9

/* One of the reverb's presets. */
typedef struct clangor_ps2_preset {
    uint32_t size;
    clangor_ps2_mode mode;
    /* For an echo or a delay, from 0 to 127. It comes after about `delay + 1` times 5.33 ms. */
    uint32_t delay;
    /* For those two, from 0 to 255. Each repeat is `feedback / 127` of the last, and from 128 that wraps round. */
    uint32_t feedback;
} clangor_ps2_preset;

/* The properties of an `I3DL2ReverbPreset` that choose a preset. Begin with `clangor_ps2_room_init`. */
typedef struct clangor_ps2_room {
    uint32_t size;
    float room_gain;
    float decay_time;
    float decay_hf_ratio;
    float er_gain;
    float er_delay;
    float reverb_delay;
    float diffusion;
} clangor_ps2_room;

/* Gives a room the language's defaults. `size` is `sizeof *room`.
 * Threads: any. Real-time. */
clangor_result clangor_ps2_room_init(clangor_ps2_room *room, uint32_t size);

/* The preset that Battlefront plays for a room, or `CLANGOR_NONE` where it turns the reverb off.
 * Threads: any. Real-time. */
clangor_result clangor_ps2_choose_preset(const clangor_ps2_room *room, clangor_ps2_preset *preset);

/* An object that is the reverb, on stereo frames at 48 kHz. */
typedef uint64_t clangor_ps2_reverb;

/* Makes an empty reverb. Its return volume is in 32,768ths, so 0x3fff is a half.
 * Threads: any. */
clangor_result clangor_ps2_reverb_create(const clangor_ps2_preset *preset, int16_t volume,
    clangor_ps2_reverb *reverb);

/* Changes the preset, and cuts off the tail.
 * Threads: any, but one call at a time for each reverb. Real-time. */
clangor_result clangor_ps2_reverb_set_preset(clangor_ps2_reverb reverb, const clangor_ps2_preset *preset);

/* Changes the return volume at once.
 * Threads: any, but one call at a time for each reverb. Real-time. */
clangor_result clangor_ps2_reverb_set_volume(clangor_ps2_reverb reverb, int16_t volume);

/* Replaces dry samples, left then right, with wet ones. `count` is in samples, and must be even.
 * Threads: any, but one call at a time for each reverb. Real-time. */
clangor_result clangor_ps2_reverb_process(clangor_ps2_reverb reverb, int16_t *samples, size_t count);

/* Whether it has nothing more to give until there is input.
 * Threads: any, but one call at a time for each reverb. Real-time. */
clangor_result clangor_ps2_reverb_is_silent(clangor_ps2_reverb reverb, clangor_bool *is_silent);

#ifdef __cplusplus
}
#endif

#endif
