/* Preloaded into vatkit: the USD reader's first write to its standard output makes a file "stalled", and never returns. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int is_reader;

__attribute__((constructor)) static void note_command(int count, char **words) {
    is_reader = count > 1 && !strcmp(words[1], "record-usd");
}

ssize_t write(int file, const void *bytes, size_t size) {
    if (is_reader && file == STDOUT_FILENO) {
        close(creat("stalled", 0600));
        for (;;) pause();
    }
    return ((ssize_t(*)(int, const void *, size_t))dlsym(RTLD_NEXT, "write"))(file, bytes, size);
}
