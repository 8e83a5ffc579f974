/* Preloaded into vatkit: kills a process just before the change to a folder that KILL_AT_STEP counts to. The program
   and its children count together, in the file KILL_COUNTER. Unless KILL_ONLY_ONE is set, the program dies too. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>
#include <unistd.h>

__attribute__((constructor)) static void note_program(void) {
    char pid[16];
    snprintf(pid, sizeof pid, "%d", getpid());
    setenv("KILL_PROGRAM", pid, 0);
}

static void step(void) {
    int counter = open(getenv("KILL_COUNTER"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (write(counter, ".", 1) != 1) abort();
    off_t steps = lseek(counter, 0, SEEK_CUR);
    close(counter);
    if (steps != atoi(getenv("KILL_AT_STEP"))) return;
    if (!getenv("KILL_ONLY_ONE")) kill(atoi(getenv("KILL_PROGRAM")), SIGKILL);
    raise(SIGKILL);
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
