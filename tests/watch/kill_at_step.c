/* Preloaded into vatkit: kills its own process just before the change to a folder that KILL_AT_STEP counts to. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/types.h>

static void step(void) {
    static atomic_int steps;
    const char *last = getenv("KILL_AT_STEP");
    if (last && ++steps >= atoi(last)) raise(SIGKILL);
}

#define COUNT(name, parameters, arguments)                     \
    int name parameters {                                      \
        step();                                                \
        return ((int(*) parameters)dlsym(RTLD_NEXT, #name))arguments; \
    }

COUNT(rename, (const char *from, const char *to), (from, to))
COUNT(link, (const char *from, const char *to), (from, to))
COUNT(linkat, (int a, const char *from, int b, const char *to, int flags), (a, from, b, to, flags))
COUNT(unlink, (const char *path), (path))
COUNT(unlinkat, (int folder, const char *path, int flags), (folder, path, flags))
COUNT(mkdir, (const char *path, mode_t mode), (path, mode))
COUNT(rmdir, (const char *path), (path))
