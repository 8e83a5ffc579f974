// Watches sims/, which holds a good cache and a bad one, and stops while a large one is baking.
#define _POSIX_C_SOURCE 200809L
#include <time.h>
#include <unistd.h>

#include "support.h"

// Polls until an event of this kind arrives, noting the kinds that each asset has shown.
static unsigned good, bad, large;

static void wait_for(VatkitWatcher *watcher, VatkitEventKind kind) {
    SIZED(VatkitEvent, event);
    do {
        OK(vatkit_watcher_poll(watcher, &event, E));
        CHECK(event.kind != VATKIT_EVENT_KIND_STOPPED || kind == event.kind);
        if (event.kind == VATKIT_EVENT_KIND_NONE) nanosleep(&(struct timespec){0, 200000}, NULL);
        if (!*event.asset) continue;
        CHECK(strstr(event.text, event.asset) && strstr(event.json, "\"event\":"));
        CHECK(event.kind != VATKIT_EVENT_KIND_FAILED || strstr(event.json, "\"remedy\":"));
        *(!strcmp(event.asset, "good.abc") ? &good : !strcmp(event.asset, "bad.abc") ? &bad : &large) |= 1u << event.kind;
    } while (event.kind != kind);
}

int main(void) {
    VatkitWatcher *watcher, *second;
    SIZED(VatkitWatchRequest, request);
    request.folder = "sims", request.out_dir = "out";
    OK(vatkit_watcher_new(&request, &watcher, E));
    GIVES(CONFLICT, vatkit_watcher_new(&request, &second, E));
    wait_for(watcher, VATKIT_EVENT_KIND_IDLE);
    CHECK(good == (1u << VATKIT_EVENT_KIND_STARTED | 1u << VATKIT_EVENT_KIND_FINISHED) && bad == 1u << VATKIT_EVENT_KIND_FAILED);
    CHECK(!access("out/good/good.bake.json", F_OK));

    CHECK(!rename("large.abc", "sims/large.abc"));
    wait_for(watcher, VATKIT_EVENT_KIND_STARTED);
    OK(vatkit_watcher_stop(watcher, E));
    OK(vatkit_watcher_join(watcher, E));
    wait_for(watcher, VATKIT_EVENT_KIND_STOPPED);
    CHECK(large == (1u << VATKIT_EVENT_KIND_STARTED | 1u << VATKIT_EVENT_KIND_CANCELLED) && access("out/large", F_OK));

    // The folder is free again, and a watcher that is freed while it runs stops too.
    request.poll = 1;
    OK(vatkit_watcher_new(&request, &second, E));
    vatkit_watcher_free(second);
    vatkit_watcher_free(watcher);

    // An importer only asks which recipes have changed.
    FILE *recipe = fopen("sims/tracked.vatkit", "w");
    CHECK(recipe && fputs("{\"source\": \"good.abc\"}", recipe) >= 0 && !fclose(recipe));
    request.track_only = 1, request.out_dir = NULL;
    large = 0;
    OK(vatkit_watcher_new(&request, &watcher, E));
    wait_for(watcher, VATKIT_EVENT_KIND_CHANGED);
    // Windows's `rename` replaces nothing.
    CHECK(!remove("sims/good.abc") && !rename("sims/large.abc", "sims/good.abc"));
    wait_for(watcher, VATKIT_EVENT_KIND_CHANGED);
    vatkit_watcher_free(watcher);
    CHECK(!(large & 1u << VATKIT_EVENT_KIND_STARTED) && access("out/tracked", F_OK));
    return 0;
}
