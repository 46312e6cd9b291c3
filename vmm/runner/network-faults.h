/* Carries out the faults of the network and its peers, and counts when the firmware meets them. */
#pragma once

#include "vmm/runner/network.h"
#include "vmm/runner/session.h"

typedef struct {
    MkSession *session;
    MkNetwork *network;
    guint unplugged;        /* the latest link-down, or G_MAXUINT */
    GHashTable *generators; /* the injections that make frames of their own */
    GHashTable *makers;     /* the number of such a frame on its way -> its injection */
    uint32_t frame_count;
} MkNetworkFaults;

MkNetworkFaults mk_network_faults_init(MkSession *session, MkNetwork *network);
void mk_network_faults_clear(MkNetworkFaults *faults);

void mk_network_faults_change(MkNetworkFaults *faults, const MkFaultChange *change);

void mk_network_faults_hear(MkNetworkFaults *faults, const MkNetworkEvent *event);

/* For MK_EVENT_FRAME and MK_EVENT_LINK_MISSED. */
void mk_network_faults_take(MkNetworkFaults *faults, const MkEvent *event);
