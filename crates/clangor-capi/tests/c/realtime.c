/* Counts the calls to glibc's allocator that the renders make. */

#include "rig.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), *__libc_memalign(size_t, size_t);
void __libc_free(void *);

static __thread volatile int calls;

void *malloc(size_t size) { return calls++, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return calls++, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return calls++, __libc_realloc(old, size); }
int posix_memalign(void **made, size_t alignment, size_t size) { return calls++, !(*made = __libc_memalign(alignment, size)); }
void free(void *old) { calls++, __libc_free(old); }

static clangor_bool hear(void *unused, const clangor_emission *sound, clangor_heard *heard) {
    (void)unused;
    return clangor_modern_balance(sound->pan, heard->gains) == CLANGOR_OK;
}

int main(void) {
    clangor_law law = {.size = sizeof law, .name = "modern", .hear = hear};
    clangor_bank bank = load(loader_of(SOUND(hum, flat, ""))), level = load(loader_of(SOUND(whistle, tone, "")));
    clangor_bank_id added = 0;
    OK(clangor_open_with_renderer(bank, &(clangor_settings){.size = sizeof(clangor_settings), .laws = &law, .law_count = 1}, &audio, &renderer));
    CHECK(calls > 100);
    channels = 2;
    play("hum", NULL);
    for (int turn = 0; turn < 40; turn++) {
        if (turn == 5) OK(clangor_add_bank(audio, level, &added)), play("whistle", NULL), clangor_destroy(level);
        if (turn == 10) OK(clangor_remove_bank(audio, added));
        OK(clangor_update(audio));
        int16_t words[100];
        calls = 0;
        OK(clangor_render_i16(renderer, words, 100));
        OK(clangor_add_to_i16(renderer, words, 100));
        OK(clangor_add_to_f32(renderer, output, 2 * TICK));
        GIVES(clangor_render_f32(level, output, 2), CLANGOR_ERROR_HANDLE);
        GIVES(clangor_render_f32(renderer, NULL, 2), CLANGOR_ERROR_NULL);
        OK(clangor_render_f32(renderer, output, 2 * TICK));
        CHECK(calls == 0);
    }
    NEAR(gain(0), 1);
    clangor_destroy(bank);
    return finish();
}
