/* lwIP's options. It runs only from the main loop. */
#pragma once

#include "network/calendar.h"

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_STATS 0
#define LWIP_SINGLE_NETIF 1

#define MEM_ALIGNMENT 4
#define MEM_SIZE 6144
/* Each address that ARP is asked for can hold a buffer up, so there are more of those. */
#define ARP_TABLE_SIZE 6
#define PBUF_POOL_SIZE 12
#define MEMP_NUM_TCP_PCB 10
#define MEMP_NUM_TCP_SEG 24
#define MEMP_NUM_SYS_TIMEOUT (LWIP_NUM_SYS_TIMEOUT_INTERNAL + 2)

/* What no device needs cannot be attacked. */
#define IP_REASSEMBLY 0
#define IP_FRAG 0
#define IP_OPTIONS_ALLOWED 0
#define TCP_QUEUE_OOSEQ 0

#define TCP_MSS 1460
#define TCP_WND (4 * TCP_MSS)
#define LWIP_HOOK_TCP_ISN(local, local_port, remote, remote_port) ((void)(local), rng_read())

/* The MAC does these. */
#define CHECKSUM_GEN_IP 0
#define CHECKSUM_GEN_ICMP 0
#define CHECKSUM_GEN_UDP 0
#define CHECKSUM_GEN_TCP 0
#define CHECKSUM_CHECK_IP 0
#define CHECKSUM_CHECK_ICMP 0
#define CHECKSUM_CHECK_UDP 0
#define CHECKSUM_CHECK_TCP 0

#define LWIP_DHCP 1
#define DHCP_DOES_ARP_CHECK 0
#define LWIP_DHCP_GET_NTP_SRV 1

#define LWIP_DNS 1
#define DNS_TABLE_SIZE 1
#define DNS_MAX_TTL 10

/* An answer must come from the server, and repeat the random time that was in the request. */
#define SNTP_CHECK_RESPONSE 2
#define SNTP_GET_SYSTEM_TIME(seconds, microseconds) ((seconds) = rng_read(), (microseconds) = 0)
#define SNTP_SET_SYSTEM_TIME_US(seconds, microseconds) calendar_set(seconds, (microseconds) / 1000)
#define SNTP_STARTUP_DELAY 0
#define SNTP_RECV_TIMEOUT 2000
#define SNTP_RETRY_TIMEOUT_MAX 16000
#define SNTP_UPDATE_DELAY 16000
