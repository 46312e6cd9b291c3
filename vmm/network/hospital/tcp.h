/* A host's end of one TCP connection, kept by an instance of libslirp in restricted mode.
 *
 * Each connection has an instance to itself, in which it always runs between the same two
 * addresses and ports. So the real ones may be any, and a connection can be dropped in any state.
 */
#pragma once

#include "vmm/network/hospital/packet.h"

typedef struct MkTcp MkTcp;

/* One that `calls` sends a SYN when it first runs; another waits for one. */
MkTcp *mk_tcp_new(MkTime now, bool calls, uint32_t first_sequence);
void mk_tcp_free(MkTcp *tcp);

/* A segment with a whole header. Its ports and checksum do not matter. */
void mk_tcp_take(MkTcp *tcp, MkTime now, MkOctets segment);

void mk_tcp_write(MkTcp *tcp, MkOctets bytes);
void mk_tcp_finish(MkTcp *tcp);

typedef struct {
    bool opened;
    bool ended;                 /* the device will send no more */
    bool gone;                  /* reset, timed out, or closed by both */
    uint64_t written;           /* bytes in all */
    uint64_t acknowledged;      /* of those */
    uint32_t next_sequence;     /* after all that was sent */
    uint32_t expected_sequence; /* from the device, as last acknowledged */
    MkTime deadline;            /* MK_NEVER while all is acknowledged */
    GByteArray *received;       /* for the caller to empty, */
    GPtrArray *segments;        /* like these GByteArrays, which need their ports and checksum */
} MkTcpState;

/* Must follow each of the calls above, and each deadline. */
void mk_tcp_run(MkTcp *tcp, MkTime now);
const MkTcpState *mk_tcp_state(const MkTcp *tcp);
