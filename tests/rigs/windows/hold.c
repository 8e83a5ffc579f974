// hold FILE read|write: keeps a file open until its input ends, as an engine that reads it or an exporter that writes it.
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
    if (count != 3) return 2;
    int reads = !strcmp(arguments[2], "read");
    DWORD access = reads ? GENERIC_READ : GENERIC_WRITE, sharing = reads ? FILE_SHARE_READ : 0;
    if (CreateFileA(arguments[1], access, sharing, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE) return 1;
    puts("held");
    fflush(stdout);
    getchar();
    return 0;
}
