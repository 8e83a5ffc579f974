// Cancels a bake of CACHE after 0, 50, 100 ... ms until one finishes, and prints the longest wait for it to stop.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>

#include "vatkit.h"

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int count, char **arguments) {
    if (count != 3) return fputs("usage: cancel CACHE FOLDER\n", stderr), 2;
    VatkitRequest request = {.struct_size = sizeof request, .path = arguments[1], .out_dir = arguments[2]};
    VatkitProgress progress = {.struct_size = sizeof progress}, worst_at = progress;
    double worst = 0;
    int tries = 0;
    for (VatkitStatus status = VATKIT_STATUS_CANCELLED; status == VATKIT_STATUS_CANCELLED; tries++) {
        VatkitJob *job;
        VatkitBake *bake;
        if (vatkit_job_new(&request, &job, NULL)) return 1;
        nanosleep(&(struct timespec){tries / 20, tries % 20 * 50000000L}, NULL);
        vatkit_job_poll(job, &progress, NULL);
        double start = milliseconds();
        vatkit_job_cancel(job, NULL);
        status = vatkit_job_wait(job, &bake, NULL);
        double wait = milliseconds() - start;
        if (wait > worst) worst = wait, worst_at = progress;
        vatkit_bake_free(bake);
        vatkit_job_free(job);
    }
    printf("%d tries; the longest stop took %.0f ms, while %s\n", tries, worst, worst_at.stage);
    return 0;
}
