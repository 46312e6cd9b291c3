/* A TCP connection that the main loop reads at its own pace. */
#pragma once

#include <lwip/ip_addr.h>
#include <stdbool.h>
#include <stddef.h>

/* All zero is a closed one. */
typedef struct {
    struct tcp_pcb *pcb;
    struct pbuf *unread;
    bool open;  /* it has been accepted, and neither end has closed it */
    bool fresh; /* set for each new connection; its user clears it */
    bool kept;  /* set by its user, so that a new connection does not take its place */
} Stream;

/* A new connection takes a closed stream, or else each of the others in turn. */
typedef struct {
    Stream *streams;
    size_t count, last;
} Listener;

void stream_listen(Listener *listener, uint16_t port);

/* Call every 10 ms. Lets a connection take the place of one that was never completed. */
void stream_demote_half_open(void);

void stream_connect(Stream *stream, const ip_addr_t *address, uint16_t port);

/* Neither open nor opening, and nothing is left to read. */
bool stream_is_closed(const Stream *stream);

/* How many bytes it gave. */
size_t stream_read(Stream *stream, void *bytes, size_t most);

/* Queues all of the text, or none. */
bool stream_write(Stream *stream, const char *text);

/* Drops all that is unread or unsent, and resets the connection. */
void stream_abort(Stream *stream);
