/* What the controller and the network's process say to each other, in lock step. */
#pragma once

#include "vmm/network/event.h"

/* Apart from the emulator's, since the process also serves MK_MESSAGE_DRILL. */
enum {
    MK_NETWORK_MESSAGE_SETUP = 0x100, /* MkNetworkSetup; comes first, and once */
    MK_NETWORK_MESSAGE_ORDER,         /* MkNetworkOrder, then its bytes */
    MK_NETWORK_MESSAGE_REWIND,        /* MkNetworkRewind */

    /* Each of those is answered by events, then DONE. */
    MK_NETWORK_MESSAGE_EVENT, /* MkNetworkEvent, then its bytes */
    MK_NETWORK_MESSAGE_DONE,  /* the deadline */
};

typedef struct {
    MkNetworkPlan plan;
    uint64_t seed;
    uint64_t rewinds;
} MkNetworkSetup;

/* After each: its fields of MkNetworkOrder, then its bytes. */
typedef enum {
    MK_ORDER_ADVANCE,
    MK_ORDER_FRAME,         /* the device's frame */
    MK_ORDER_RAW_FRAME,     /* delay; the frame */
    MK_ORDER_CONNECT,       /* number of the stream, peer, port */
    MK_ORDER_SEND,          /* number of the stream; what it sends */
    MK_ORDER_CLOSE,         /* number of the stream */
    MK_ORDER_BEGIN_FAULT,   /* an MkNetworkFault */
    MK_ORDER_END_FAULT,     /* number of the injection */
    MK_ORDER_LINK,          /* number: whether it is up */
    MK_ORDER_DAMAGED_FRAME, /* one of the device's that no switch would carry */
    MK_ORDER_KINDS,
} MkNetworkOrderKind;

typedef struct {
    MkTime time, delay;
    uint32_t kind; /* MkNetworkOrderKind */
    uint32_t number, peer;
    MkPort port;
} MkNetworkOrder;

typedef struct {
    uint64_t position; /* counts all orders but ADVANCE */
    MkTime time;
} MkNetworkRewind;
