/* Preloaded into vatkit: appends each flush, rename and removal to the file CALL_LOG, with tabs between its words. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void note(const char *call, const char *first, const char *second) {
    int log = open(getenv("CALL_LOG"), O_WRONLY | O_APPEND | O_CLOEXEC);
    dprintf(log, "%s\t%s\t%s\n", call, first, second);
    close(log);
}

int fsync(int file) {
    char link[64], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) < 0) abort();
    note("fsync", path, "");
    return ((int (*)(int))dlsym(RTLD_NEXT, "fsync"))(file);
}

int rename(const char *from, const char *to) {
    note("rename", from, to);
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}

int unlink(const char *path) {
    note("unlink", path, "");
    return ((int (*)(const char *))dlsym(RTLD_NEXT, "unlink"))(path);
}
