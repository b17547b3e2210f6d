/* What `scripts/release` builds against each archive: renders a second of the demo's bank, given first, to a file. */
#include <clangor.h>
#include <stdio.h>

static float samples[2 * 48000];

int main(int count, char **arguments) {
    const float place[3] = {2, 0, -1};
    clangor_bank bank;
    clangor_engine audio;
    clangor_renderer renderer;
    if (count != 3 || clangor_bank_load(arguments[1], &bank) < 0 ||
        clangor_open_offline(bank, NULL, &audio, &renderer) < 0 || clangor_play_at(audio, place, "step", NULL) < 0 ||
        clangor_update(audio) < 0 || clangor_render_f32(renderer, samples, 2 * 48000) < 0) {
        fprintf(stderr, "%s\n", clangor_last_error());
        return 1;
    }
    float peak = 0;
    for (int index = 0; index < 2 * 48000; index++) peak = samples[index] > peak ? samples[index] : peak;
    FILE *file = fopen(arguments[2], "wb");
    return peak < 0.01f || !file || fwrite(samples, sizeof samples, 1, file) != 1 || fclose(file) != 0;
}
