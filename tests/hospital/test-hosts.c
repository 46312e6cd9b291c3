/* ARP, DHCP, DNS, NTP, ping, UDP and TCP. The expected bytes are those of their RFCs. */
#include "tests/hospital/lab.h"

#define assert_holds(octets, bytes)                                                                \
    assert_non_null(memmem((octets).data, (octets).size, bytes, sizeof(bytes) - 1))

static void dhcp_gives_the_address_with_the_gateway_and_servers(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    device_dhcp(lab, 1, 0, 0);
    MkOctets reply = device_read_udp(lab);
    assert_holds(reply, "\x35\1\2");
    assert_true(lab_signal(lab, 0, MK_NETWORK_SIGNAL_LEASED) == 0);

    device_dhcp(lab, 3, 0, DEVICE);
    reply = device_read_udp(lab);
    assert_memory_equal(reply.data, "\2\1\6\0xid!", 8);
    assert_int_equal(mk_octets_number(reply, 16, 4), DEVICE);
    assert_holds(reply, "\x35\1\5");
    assert_holds(reply, "\x33\4\0\0\0\x3c");
    assert_holds(reply, "\1\4\xff\xff\xff\0");
    assert_holds(reply, "\3\4\x0a\0\2\2");
    assert_holds(reply, "\6\4\x0a\0\2\3");
    assert_holds(reply, "\x2a\4\x0a\0\2\4");
    assert_true(lab_signal(lab, 0, MK_NETWORK_SIGNAL_LEASED) == 1);
}

static void a_lease_ends_unless_it_is_renewed(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    device_dhcp(lab, 3, 0, DEVICE);
    lab_wait(lab, 30 * MK_SECOND);
    device_dhcp(lab, 3, DEVICE, 0);
    lab_wait(lab, 59 * MK_SECOND);
    assert_true(lab_signal(lab, 0, MK_NETWORK_SIGNAL_LEASED) == 1);
    lab_wait(lab, MK_SECOND);
    assert_true(lab_signal(lab, 0, MK_NETWORK_SIGNAL_LEASED) == 0);
}

static void lease_expiry_refuses_a_renewal_but_not_a_new_lease(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    lab_fault(lab, (MkNetworkFault){.kind = MK_NETWORK_LEASE_EXPIRY});
    device_dhcp(lab, 3, 0, DEVICE);
    MkOctets reply = device_read_udp(lab);
    assert_holds(reply, "\x35\1\5");
    assert_int_equal(lab_count(lab, MK_NETWORK_FAULT_MET), 0);

    device_dhcp(lab, 3, DEVICE, 0);
    reply = device_read_udp(lab);
    assert_holds(reply, "\x35\1\6");
    assert_int_equal(lab_count(lab, MK_NETWORK_FAULT_MET), 1);
    assert_true(lab_signal(lab, 0, MK_NETWORK_SIGNAL_LEASED) == 0);
}

static void arp_answers_for_any_address_but_not_to_a_probe(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    device_arp(lab, 0, DEVICE);
    device_arp(lab, DEVICE, DEVICE);
    assert_int_equal(lab_count(lab, MK_NETWORK_TO_DEVICE), 0);
    device_arp(lab, DEVICE, IP(10, 0, 2, 99));

    const Heard *reply = lab_last(lab, MK_NETWORK_TO_DEVICE);
    assert_memory_equal(reply->bytes + 12, "\x08\6\0\1\x08\0\6\4\0\2", 10);
    assert_memory_equal(reply->bytes + 28, "\x0a\0\2\x63\2\0\0\0\0\7\x0a\0\2\x0f", 14);
    assert_int_equal(reply->event.time, 2 * MK_MILLISECOND + 200 * MK_MICROSECOND);
}

static void dns_knows_declared_names_in_any_case(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    device_look_up(lab, "EMR.hospital.test", 1);
    MkOctets reply = device_read_udp(lab);
    assert_memory_equal(reply.data, "id\x85\x80\0\1\0\1", 8);
    assert_int_equal(mk_octets_number(reply, reply.size - 4, 4), EMR_ADDRESS);

    device_look_up(lab, "emr.hospital.test", 28);
    assert_memory_equal(device_read_udp(lab).data, "id\x85\x80\0\1\0\0", 8);
    device_look_up(lab, "other.test", 1);
    assert_memory_equal(device_read_udp(lab).data, "id\x85\x83\0\1\0\0", 8);

    lab_fault(lab, (MkNetworkFault){.kind = MK_NETWORK_WRONG_DNS, .address = ELSEWHERE});
    device_look_up(lab, "emr.hospital.test", 1);
    reply = device_read_udp(lab);
    assert_int_equal(mk_octets_number(reply, reply.size - 4, 4), ELSEWHERE);
}

/* 2025 begins 3,944,678,400 s after 1900. */
static void ntp_tells_the_date_plus_virtual_time(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    lab_wait(lab, 10500 * MK_MILLISECOND);
    device_ask_time(lab);
    MkOctets reply = device_read_udp(lab);
    assert_int_equal(reply.data[0], 4 << 3 | 4);
    assert_memory_equal(reply.data + 24, "\xe0\1\2\3\4\5\6\7", 8);
    assert_int_equal(mk_octets_number(reply, 40, 4), 3944678410);
    assert_int_equal(mk_octets_number(reply, 44, 4), 0x80000000);

    lab_fault(lab,
              (MkNetworkFault){.kind = MK_NETWORK_WRONG_TIME, .by = -3600751 * MK_MILLISECOND});
    device_ask_time(lab);
    reply = device_read_udp(lab);
    assert_int_equal(mk_octets_number(reply, 40, 4), 3944678409 - 3600);
    assert_int_equal(mk_octets_number(reply, 44, 4), 0xC0000000);
}

static void a_udp_peer_answers_its_latest_source(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);
    MkNetworkOrder send = {.kind = MK_ORDER_SEND, .number = SERVER};
    MkIp ip = {0};
    MkSegment datagram = {0};

    lab_order(lab, send, TEXT("early"));
    assert_int_equal(lab_last(lab, MK_NETWORK_UNSENT)->event.count, 5);
    device_udp(lab, SERVER_ADDRESS, 1111, 9000, TEXT("one "));
    device_udp(lab, MK_IP_BROADCAST, 2222, 9000, TEXT("two"));
    assert_string_equal(lab_received(lab, SERVER), "one two");
    assert_true(lab_signal(lab, SERVER, MK_NETWORK_SIGNAL_BYTES) == 7);

    lab_order(lab, send, TEXT("three"));
    lab_wait(lab, MK_MILLISECOND);
    assert_true(device_read(lab, &ip, &datagram));
    assert_int_equal(ip.source, SERVER_ADDRESS);
    assert_int_equal(datagram.destination_port, 2222);
    assert_memory_equal(datagram.data.data, "three", 5);
}

static void a_named_udp_stream_hears_answers_and_refusals(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);
    g_autoptr(GByteArray) error = g_byte_array_new();
    MkIp ip = {.destination = SERVER_ADDRESS, .protocol = MK_IP_ICMP};

    lab_order(lab, (MkNetworkOrder){0, 0, MK_ORDER_CONNECT, CONTROL, SERVER, {MK_IP_UDP, 7}},
              NOTHING);
    lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_SEND, .number = CONTROL}, TEXT("ask"));
    lab_wait(lab, MK_MILLISECOND);
    mk_append_number(error, 4, 0x03030000);
    mk_append_zeros(error, 4);
    g_byte_array_append(error, lab_last(lab, MK_NETWORK_TO_DEVICE)->bytes + MK_ETHER_HEADER, 28);
    mk_ip_sum_body(&ip, error->data, error->len);
    ip.body = mk_octets_of(error);

    device_udp(lab, SERVER_ADDRESS, 7, 49152, TEXT("answer"));
    assert_string_equal(lab_received(lab, CONTROL), "answer");
    device_packet(lab, ip);
    assert_int_equal(lab_last(lab, MK_NETWORK_REFUSED)->event.stream, CONTROL);
    assert_string_equal(lab_egress(lab), "");
}

static void a_static_device_reaches_a_peer_off_its_subnet(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    lab->address = IP(192, 168, 1, 50);

    g_auto(Socket) socket = socket_connect(lab, 1024, SERVER_ADDRESS, 80);
    assert_true(lab_signal(lab, SERVER, MK_NETWORK_SIGNAL_CONNECTIONS) == 1);
    socket_send(&socket, MK_TCP_ACK, TEXT("GET /"));
    assert_string_equal(lab_received(lab, SERVER), "GET /");
    lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_SEND, .number = SERVER}, TEXT("200"));
    lab_wait(lab, MK_MILLISECOND);
    socket_read(&socket);
    assert_string_equal(socket.received->str, "200");

    lab_wait(lab, 10 * MK_MILLISECOND);
    assert_int_equal(lab_deadline(lab), MK_NEVER);

    socket_send(&socket, MK_TCP_FIN | MK_TCP_ACK, NOTHING);
    socket_read(&socket);
    assert_int_equal(socket.flags_seen & (MK_TCP_FIN | MK_TCP_RST), MK_TCP_FIN);
    assert_int_equal(lab_count(lab, MK_NETWORK_CLOSED), 1);
    assert_true(lab_signal(lab, SERVER, MK_NETWORK_SIGNAL_CONNECTIONS) == 0);
    assert_int_equal(lab_deadline(lab), MK_NEVER);
}

static void call_device(Lab *lab)
{
    lab_order(lab, (MkNetworkOrder){0, 0, MK_ORDER_CONNECT, CONTROL, SERVER, {MK_IP_TCP, 4000}},
              NOTHING);
    lab_wait(lab, MK_MILLISECOND);
}

static void a_peer_calls_once_the_device_shows_itself(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    call_device(lab);
    lab_wait(lab, 2500 * MK_MILLISECOND);
    lab->address = IP(172, 16, 0, 9);
    device_arp(lab, lab->address, lab->address);
    assert_int_equal(lab_count(lab, MK_NETWORK_OPENED), 0);

    g_auto(Socket) socket = socket_accept(lab);
    assert_int_equal(socket.host, SERVER_ADDRESS);
    assert_int_equal(socket.host_port, 49152);
    assert_int_equal(socket.port, 4000);
    assert_int_equal(lab_last(lab, MK_NETWORK_OPENED)->event.stream, CONTROL);

    lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_CLOSE, .number = CONTROL}, NOTHING);
    lab_wait(lab, MK_MILLISECOND);
    socket_read(&socket);
    assert_true(socket.flags_seen & MK_TCP_FIN);
    socket_send(&socket, MK_TCP_FIN | MK_TCP_ACK, TEXT("last words"));
    assert_string_equal(lab_received(lab, CONTROL), "last words");
    assert_int_equal(lab_count(lab, MK_NETWORK_CLOSED), 1);
    assert_string_equal(lab_egress(lab), "");
}

static void a_reset_refuses_a_call(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);
    MkIp ip = {0};
    MkSegment syn = {0};

    device_arp(lab, DEVICE, DEVICE);
    call_device(lab);
    assert_true(device_read(lab, &ip, &syn));
    socket_send(&(Socket){lab, ip.source, syn.source_port, 4000, .expected = syn.sequence + 1},
                MK_TCP_RST | MK_TCP_ACK, NOTHING);
    assert_int_equal(lab_count(lab, MK_NETWORK_REFUSED), 1);
    assert_int_equal(lab_count(lab, MK_NETWORK_OPENED), 0);
    assert_int_equal(lab_deadline(lab), MK_NEVER);
}

static void a_long_send_arrives_whole_through_loss(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);
    g_autoptr(GString) text = g_string_new("");
    size_t acknowledged = 0;

    while (text->len < 300000) {
        g_string_append_printf(text, "%zu ", text->len);
    }
    device_arp(lab, DEVICE, DEVICE);
    call_device(lab);

    g_auto(Socket) socket = socket_accept(lab);
    lab_fault(lab, (MkNetworkFault){.kind = MK_NETWORK_FRAME_LOSS,
                                    .direction = MK_BOTH_WAYS,
                                    .probability = 0.1});
    lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_SEND, .number = CONTROL}, TEXT(text->str));
    while (lab_deadline(lab) < 3600 * MK_SECOND) {
        lab_wait(lab, lab_deadline(lab) - lab->now);
        socket_read(&socket);
    }
    for (guint i = 0; i < lab->heard->len; i++) {
        const Heard *heard = lab->heard->pdata[i];

        acknowledged += heard->event.kind == MK_NETWORK_ACKNOWLEDGED ? heard->event.count : 0;
    }
    assert_true(g_string_equal(socket.received, text));
    assert_int_equal(acknowledged, text->len);
    assert_true(lab_count(lab, MK_NETWORK_FAULT_MET) > 20);
}

static void a_device_that_restarts_can_use_the_same_port(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);
    g_auto(Socket) before = socket_connect(lab, 1024, SERVER_ADDRESS, 80);
    g_auto(Socket) after = socket_connect(lab, 1024, SERVER_ADDRESS, 80);

    socket_send(&after, MK_TCP_ACK, TEXT("again"));
    assert_string_equal(lab_received(lab, SERVER), "again");
    assert_int_equal(lab_count(lab, MK_NETWORK_OPENED), 2);
    assert_true(lab_signal(lab, SERVER, MK_NETWORK_SIGNAL_CONNECTIONS) == 1);
}

static void connections_past_the_limit_push_out_the_quietest(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(0, 1);

    for (int port = 1; port <= 520; port++) {
        g_auto(Socket) socket = socket_connect(lab, port, SERVER_ADDRESS, 80);
    }
    assert_true(lab_signal(lab, SERVER, MK_NETWORK_SIGNAL_CONNECTIONS) == 512);
    assert_int_equal(lab_last(lab, MK_NETWORK_CLOSED)->event.connection, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dhcp_gives_the_address_with_the_gateway_and_servers),
        cmocka_unit_test(a_lease_ends_unless_it_is_renewed),
        cmocka_unit_test(lease_expiry_refuses_a_renewal_but_not_a_new_lease),
        cmocka_unit_test(arp_answers_for_any_address_but_not_to_a_probe),
        cmocka_unit_test(dns_knows_declared_names_in_any_case),
        cmocka_unit_test(ntp_tells_the_date_plus_virtual_time),
        cmocka_unit_test(a_udp_peer_answers_its_latest_source),
        cmocka_unit_test(a_named_udp_stream_hears_answers_and_refusals),
        cmocka_unit_test(a_static_device_reaches_a_peer_off_its_subnet),
        cmocka_unit_test(a_peer_calls_once_the_device_shows_itself),
        cmocka_unit_test(a_reset_refuses_a_call),
        cmocka_unit_test(a_long_send_arrives_whole_through_loss),
        cmocka_unit_test(a_device_that_restarts_can_use_the_same_port),
        cmocka_unit_test(connections_past_the_limit_push_out_the_quietest),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
