// Background jobs: several at once, cancelled, freed while running, and with large.abc truncated under them.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "support.h"

static VatkitJob *start_large_bake(void) {
    VatkitJob *job;
    SIZED(VatkitRequest, request);
    SIZED(VatkitProgress, progress);
    request.path = "large.abc", request.out_dir = "large";
    OK(vatkit_job_new(&request, &job, E));
    while (!progress.stage[0]) {
        nanosleep(&(struct timespec){0, 100000}, NULL);
        OK(vatkit_job_poll(job, &progress, E));
        CHECK(!progress.finished && progress.fraction >= 0 && progress.fraction <= 1);
    }
    return job;
}

static void *bake_on_a_thread(void *mode) {
    return bake_recording(*(VatkitMode *)mode, NULL);
}

static void check_mode_and_free(VatkitBake *bake, VatkitMode mode) {
    SIZED(VatkitBakeInfo, info);
    OK(vatkit_bake_info(bake, &info, E));
    CHECK(info.mode == mode);
    vatkit_bake_free(bake);
}

int main(void) {
    VatkitMode modes[4] = {VATKIT_MODE_SOFT, VATKIT_MODE_RIGID, VATKIT_MODE_FLUID, VATKIT_MODE_SPRITE};
    pthread_t threads[4];
    VatkitJob *jobs[4], *job;
    VatkitBake *bake;
    for (int i = 0; i < 4; i++) {
        VatkitClip *clip = record(modes[i]);
        SIZED(VatkitRequest, request);
        request.clip = clip;
        OK(vatkit_job_new(&request, &jobs[i], E));
        vatkit_clip_free(clip);
        CHECK(!pthread_create(&threads[i], NULL, bake_on_a_thread, &modes[i]));
    }
    for (int i = 0; i < 4; i++) {
        void *result;
        CHECK(!pthread_join(threads[i], &result));
        check_mode_and_free(result, modes[i]);
        OK(vatkit_job_wait(jobs[i], &bake, E));
        check_mode_and_free(bake, modes[i]);
        vatkit_job_free(jobs[i]);
    }

    job = start_large_bake();
    OK(vatkit_job_cancel(job, E));
    GIVES(CANCELLED, vatkit_job_wait(job, &bake, E));
    vatkit_job_free(job);

    vatkit_job_free(start_large_bake());

    job = start_large_bake();
    CHECK(!truncate("large.abc", 4096));
    GIVES(IO, vatkit_job_wait(job, &bake, E));
    vatkit_job_free(job);
    CHECK(access("large", F_OK) != 0);
    return 0;
}
