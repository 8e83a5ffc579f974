// Bakes a.abc under a rising limit on memory, and records clips that pass the stated counts.
#define _POSIX_C_SOURCE 200809L
#include <sys/resource.h>
#include <unistd.h>

#include "support.h"

static void leave_free(rlim_t mib) {
    unsigned long pages;
    struct rlimit limit;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%lu", &pages) == 1 && !fclose(statm) && !getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = pages * sysconf(_SC_PAGESIZE) + (mib << 20);
    CHECK(!setrlimit(RLIMIT_AS, &limit));
}

int main(void) {
    SIZED(VatkitRequest, request);
    request.path = "a.abc", request.out_dir = "out", request.settings_json = "{\"mode\": \"soft\"}";
    VatkitBake *bake;
    rlim_t mib = 2;
    for (;; mib += 12) {
        leave_free(mib);
        VatkitStatus status = vatkit_bake_new(&request, &bake, NULL);
        if (status == VATKIT_STATUS_OK) break;
        CHECK(status == VATKIT_STATUS_LIMIT && mib < 400);
    }
    CHECK(mib > 10);
    vatkit_bake_free(bake);

    leave_free(1500);
    VatkitClip *clip;
    uint32_t object;
    float point[3] = {0};
    OK(vatkit_clip_new(24, 1, VATKIT_AXES_RIGHT_Y, 1, &clip, E));
    OK(vatkit_clip_add_object(clip, "a", &object, E));
    GIVES(LIMIT, vatkit_clip_set_points(clip, object, point, NULL, 50000001, E));
    for (int frame = 0; frame < 100000; frame++) OK(vatkit_clip_push_frame(clip, E));
    GIVES(LIMIT, vatkit_clip_push_frame(clip, E));
    vatkit_clip_free(clip);

    OK(vatkit_clip_new(24, 1, VATKIT_AXES_RIGHT_Y, 1, &clip, E));
    for (int count = 0; count < 1000000; count++) OK(vatkit_clip_add_object(clip, "a", &object, E));
    GIVES(LIMIT, vatkit_clip_add_object(clip, "a", &object, E));
    vatkit_clip_free(clip);
    return 0;
}
