/* What a sealed process is asked to try, so that `manikin doctor` can see the seal refuse it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { MK_DEED_FILE, MK_DEED_SOCKET, MK_DEED_PROGRAM, MK_DEEDS } MkDeed;

typedef struct {
    uint32_t deed;   /* MkDeed */
    char path[4096]; /* a file to open for reading, or a program that prints its --version */
} MkDrill;

/* The process prints this just before the deed. If it is sealed, it prints nothing more. */
#define MK_DRILL_BEGUN "the drill begins."

/* Serves MK_MESSAGE_DRILL. The socket is never bound or connected. */
_Noreturn void mk_drill(const void *message, size_t size);
