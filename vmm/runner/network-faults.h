/* Carries out the faults of the network and its peers, and counts when the firmware meets them. */
#pragma once

#include "vmm/network/network.h"
#include "vmm/runner/session.h"

typedef struct {
    MkSession *session;
    MkNetwork *network;
    guint unplugged; /* the latest link-down, or G_MAXUINT */
    /* The faults that make frames of their own -> how many the device has yet to take. */
    GHashTable *generators;
} MkNetworkFaults;

MkNetworkFaults mk_network_faults_init(MkSession *session, MkNetwork *network);
void mk_network_faults_clear(MkNetworkFaults *faults);

void mk_network_faults_change(MkNetworkFaults *faults, const MkFaultChange *change);

/* For MK_NETWORK_FAULT_MET. */
void mk_network_faults_struck(MkNetworkFaults *faults, guint injection);

/* For MK_EVENT_FRAME and MK_EVENT_LINK_MISSED. */
void mk_network_faults_take(MkNetworkFaults *faults, const MkEvent *event);
