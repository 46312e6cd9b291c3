#include "network/stream.h"

#include <lwip/priv/tcp_priv.h>
#include <string.h>

static struct tcp_pcb *detach(Stream *stream)
{
    struct tcp_pcb *pcb = stream->pcb;

    tcp_arg(pcb, NULL);
    tcp_recv(pcb, NULL);
    tcp_err(pcb, NULL);
    stream->pcb = NULL;
    stream->open = false;
    return pcb;
}

/* The other end may close before it has read our answer, so we close once all has been read. */
static err_t received(void *argument, struct tcp_pcb *pcb, struct pbuf *data, err_t error)
{
    Stream *stream = argument;

    (void)pcb;
    (void)error;
    if (data == NULL) {
        stream->open = false;
    } else if (stream->unread == NULL) {
        stream->unread = data;
    } else {
        pbuf_cat(stream->unread, data);
    }
    return ERR_OK;
}

/* lwIP has freed the connection. */
static void failed(void *argument, err_t error)
{
    Stream *stream = argument;

    (void)error;
    stream->pcb = NULL;
    stream->open = false;
}

static void attach(Stream *stream, struct tcp_pcb *pcb)
{
    stream_abort(stream);
    *stream = (Stream){.pcb = pcb, .fresh = true};
    tcp_arg(pcb, stream);
    tcp_recv(pcb, received);
    tcp_err(pcb, failed);
    tcp_setprio(pcb, TCP_PRIO_NORMAL);
    tcp_nagle_disable(pcb);
}

static err_t connected(void *argument, struct tcp_pcb *pcb, err_t error)
{
    Stream *stream = argument;

    (void)pcb;
    (void)error;
    stream->open = true;
    return ERR_OK;
}

static Stream *find_place(Listener *listener)
{
    for (size_t i = 0; i < listener->count; i++) {
        if (stream_is_closed(&listener->streams[i])) {
            return &listener->streams[i];
        }
    }
    listener->last = listener->last + 1 < listener->count ? listener->last + 1 : 0;
    return &listener->streams[listener->last];
}

static err_t accepted(void *argument, struct tcp_pcb *pcb, err_t error)
{
    Stream *stream = error == ERR_OK ? find_place(argument) : NULL;

    if (stream == NULL || stream->kept) {
        return ERR_MEM;
    }
    attach(stream, pcb);
    return connected(stream, pcb, ERR_OK);
}

void stream_listen(Listener *listener, uint16_t port)
{
    struct tcp_pcb *pcb = tcp_new();

    tcp_bind(pcb, IP_ADDR_ANY, port);
    pcb = tcp_listen(pcb);
    tcp_arg(pcb, listener);
    tcp_accept(pcb, accepted);
}

void stream_demote_half_open(void)
{
    for (struct tcp_pcb *pcb = tcp_active_pcbs; pcb != NULL; pcb = pcb->next) {
        if (pcb->state == SYN_RCVD) {
            tcp_setprio(pcb, TCP_PRIO_MIN);
        }
    }
}

void stream_connect(Stream *stream, const ip_addr_t *address, uint16_t port)
{
    struct tcp_pcb *pcb = tcp_new();

    if (pcb != NULL) {
        attach(stream, pcb);
        if (tcp_connect(pcb, address, port, connected) != ERR_OK) {
            stream_abort(stream);
        }
    }
}

bool stream_is_closed(const Stream *stream)
{
    return stream->pcb == NULL && stream->unread == NULL;
}

size_t stream_read(Stream *stream, void *bytes, size_t most)
{
    if (stream->unread == NULL) {
        if (stream->pcb != NULL && stream->pcb->state == CLOSE_WAIT) {
            tcp_close(detach(stream));
        }
        return 0;
    }

    uint16_t count = pbuf_copy_partial(stream->unread, bytes, most, 0);

    stream->unread = pbuf_free_header(stream->unread, count);
    if (stream->pcb != NULL) {
        tcp_recved(stream->pcb, count);
    }
    return count;
}

bool stream_write(Stream *stream, const char *text)
{
    if (stream->pcb == NULL ||
        tcp_write(stream->pcb, text, strlen(text), TCP_WRITE_FLAG_COPY) != ERR_OK) {
        return false;
    }
    tcp_output(stream->pcb);
    return true;
}

void stream_abort(Stream *stream)
{
    if (stream->pcb != NULL) {
        tcp_abort(detach(stream));
    }
    if (stream->unread != NULL) {
        pbuf_free(stream->unread);
    }
    *stream = (Stream){0};
}
