#include "infusion-pump/remote.h"

#include <stdio.h>

enum { PORT = 4000 };

void remote_start(Remote *remote)
{
    remote->listener = (Listener){.streams = remote->streams, .count = REMOTE_CONNECTIONS};
    stream_listen(&remote->listener, PORT);
}

/* True once the line is complete. */
static bool read_line(Stream *stream, RemoteLine *line)
{
    char byte;

    if (stream->fresh) {
        stream->fresh = false;
        *line = (RemoteLine){0};
    }
    for (size_t i = 0; i < sizeof line->text && stream_read(stream, &byte, 1) == 1; i++) {
        if (byte == '\n') {
            return true;
        }
        if (byte >= ' ' && byte <= '~' && line->length < sizeof line->text - 1) {
            line->text[line->length++] = byte;
        } else if (byte != '\r') {
            line->spoiled = true;
        }
    }
    return false;
}

void remote_service(Remote *remote, Infusion *infusion, bool typing)
{
    stream_demote_half_open();
    remote->turn = (remote->turn + 1) % REMOTE_CONNECTIONS;

    Stream *stream = &remote->streams[remote->turn];
    RemoteLine *line = &remote->lines[remote->turn];

    if (read_line(stream, line)) {
        const char *objection =
            line->spoiled ? "malformed" : command_obey(line->text, infusion, typing);
        char answer[32] = "OK\n";

        if (objection != NULL) {
            snprintf(answer, sizeof answer, "REFUSED %s\n", objection);
        }
        stream_write(stream, answer);
        *line = (RemoteLine){0};
    }
}
