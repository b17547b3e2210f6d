/* Devices and the studio. The sound server has a second sink, called `headset`. */

#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "rig.h"

static void visit(void *found, const char *name, const char *description) {
    *(int *)found += !strcmp(name, "headset") && !strcmp(description, "Test-headset");
}

int main(void) {
    int found = 0;
    OK(clangor_devices(visit, &found));
    CHECK(found == 1);

    const char *name = "";
    OK(clangor_open(0, &(clangor_settings){.size = sizeof(clangor_settings), .device = "headset"}, &audio));
    for (int turn = 0; turn < 6000 && clangor_get_device(audio, &name) == CLANGOR_NONE; turn++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    CHECK(name && !strcmp(name, "headset"));

    start("");
    uint64_t underruns = 1;
    uint16_t port;
    GIVES(clangor_get_device(audio, &name), CLANGOR_NONE);
    OK(clangor_get_underruns(audio, &underruns));
    OK(clangor_open_studio(audio, 0, &port));
    CHECK(underruns == 0 && port != 0);
    puts(clangor_version());
    return finish();
}
