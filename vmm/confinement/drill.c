/* The deeds are bare system calls, as an intruder's would be: a process may have put functions of
 * its own in the place of the C library's. */
#include "vmm/confinement/drill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static long open_file(const char *path)
{
    return syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
}

static long make_socket(const char *path __attribute__((unused)))
{
    return syscall(SYS_socket, AF_INET, SOCK_STREAM, 0);
}

static long start_program(const char *path)
{
    return syscall(SYS_execve, path, (const char *[]){path, "--version", NULL},
                   (const char *[]){NULL});
}

void mk_drill(const void *message, size_t size)
{
    static long (*const deeds[MK_DEEDS])(const char *path) = {
        [MK_DEED_FILE] = open_file,
        [MK_DEED_SOCKET] = make_socket,
        [MK_DEED_PROGRAM] = start_program,
    };
    const MkDrill *drill = message;

    if (size == sizeof *drill && drill->deed < MK_DEEDS) {
        fputs(MK_DRILL_BEGUN, stderr);
        fputs(deeds[drill->deed](drill->path) >= 0 ? "the call succeeded" : strerror(errno),
              stderr);
    }
    _exit(EXIT_FAILURE);
}
