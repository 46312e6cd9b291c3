/* Uses each bridge of a stock board. Every 100 ms it prints what it reads, and sends that to
 * 10.0.2.10:7000 once DHCP has given it an address. What the peer sends is printed. A letter on the
 * UART makes it do one of `commands`. */
#include "board.h"

#include <lwip/dhcp.h>
#include <lwip/etharp.h>
#include <lwip/init.h>
#include <lwip/tcp.h>
#include <lwip/timeouts.h>
#include <netif/ethernet.h>
#include <stdio.h>
#include <string.h>

#define SYSTICK 0xE000E010U
#define NVIC_ISER 0xE000E100U

extern char stack_top[], data_start[], data_end[], data_source[], zeros_end[];

static volatile uint32_t milliseconds, timer_ticks, phase_hash;
static volatile bool misused;
static struct netif interface;
static struct tcp_pcb *connection;
static uint32_t buffer[FRAME_WORDS];

static void print(const char *text)
{
    while (*text != '\0') {
        board_put(*text++);
    }
}

u32_t sys_now(void)
{
    return milliseconds;
}

static err_t send_frame(struct netif *from __attribute__((unused)), struct pbuf *frame)
{
    board_send((const uint8_t *)buffer, pbuf_copy_partial(frame, buffer, sizeof buffer, 0));
    return ERR_OK;
}

static err_t start_interface(struct netif *added)
{
    memcpy(added->hwaddr, (const uint8_t[]){0x52, 0x54, 0, 0x12, 0x34, 0x56}, ETH_HWADDR_LEN);
    added->hwaddr_len = ETH_HWADDR_LEN;
    added->mtu = 1500;
    added->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP;
    added->output = etharp_output;
    added->linkoutput = send_frame;
    return ERR_OK;
}

static err_t hear(void *context __attribute__((unused)), struct tcp_pcb *from, struct pbuf *data,
                  err_t error)
{
    if (data != NULL) {
        for (u16_t i = 0; i < data->tot_len; i++) {
            board_put((char)pbuf_get_at(data, i));
        }
        tcp_recved(from, data->tot_len);
        pbuf_free(data);
    }
    return error;
}

static void serve_network(void)
{
    const uint8_t *frame = NULL;

    for (size_t size; (size = board_receive(buffer, &frame)) > 0;) {
        struct pbuf *copy = pbuf_alloc(PBUF_RAW, size, PBUF_POOL);

        if (copy != NULL && pbuf_take(copy, frame, size) == ERR_OK) {
            ethernet_input(copy, &interface);
        }
    }
    sys_check_timeouts();
    if (connection == NULL && dhcp_supplied_address(&interface)) {
        print("leased ");
        print(ip4addr_ntoa(netif_ip4_addr(&interface)));
        print("\n");
        connection = tcp_new();
        tcp_recv(connection, hear);
        tcp_connect(connection, &(ip_addr_t)IPADDR4_INIT_BYTES(10, 0, 2, 10), 7000, NULL);
    }
}

static void report(void)
{
    char line[80];
    bool link = board_has_link();
    int size = snprintf(line, sizeof line, "ms=%lu timer=%lu T=%d key=%d link=%d hash=%lx\n",
                        (unsigned long)milliseconds, (unsigned long)timer_ticks,
                        board_temperature(), board_key(), link, (unsigned long)phase_hash);

    print(line);
    (link ? netif_set_link_up : netif_set_link_down)(&interface);
    if (connection != NULL && connection->state == ESTABLISHED) {
        tcp_write(connection, line, size, TCP_WRITE_FLAG_COPY);
        tcp_output(connection);
    }
}

static void identify_flash(void)
{
    char line[16];

    board_select(true);
    board_exchange(0x9F);
    snprintf(line, sizeof line, "maker=%02x\n", board_exchange(0));
    board_select(false);
    print(line);
}

static void light(void)
{
    board_light(true);
}

/* Random reads and writes in the first pages of the peripherals, and the MPS2's Ethernet. */
static void misuse(void)
{
    uint64_t state = milliseconds;

    __asm__ volatile("cpsid f");
    for (int i = 0; i < 100000; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;

        uint32_t page = (uint32_t)(state >> 56) % 0x4A;
        uint32_t address = 0x40000000 +
                           (page == 0x49 && board_hertz == 25000000 ? 0x200 : page) * 0x1000 +
                           (state >> 48 & 0xFC) + (state >> 47 & 1) * (state >> 46 & 1) * 0x400;
        if (address / 0x1000 == board_watchdog / 0x1000) {
            continue;
        }
        if (state >> 45 & 1) {
            REGISTER(address) = (uint32_t)(state >> 8) >> (state >> 40 & 31);
        } else {
            (void)REGISTER(address);
        }
    }
    misused = true;
    for (;;) {
        __asm__ volatile("wfi");
    }
}

static const struct {
    char letter;
    void (*run)(void);
} commands[] = {{'i', identify_flash}, {'l', light}, {'w', board_start_watchdog}, {'m', misuse}};

static void obey(int letter)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (commands[i].letter == letter) {
            commands[i].run();
        }
    }
}

void start(void)
{
    memcpy(data_start, data_source, data_end - data_start);
    memset(data_end, 0, zeros_end - data_end);
    REGISTER(NVIC_ISER) = 1U << board_start();
    REGISTER(SYSTICK + 4) = board_hertz / 1000 - 1;
    REGISTER(SYSTICK) = 7;
    lwip_init();
    netif_add_noaddr(&interface, NULL, start_interface, ethernet_input);
    netif_set_default(&interface);
    netif_set_up(&interface);
    dhcp_start(&interface);
    print("started\n");
    for (uint32_t due = 100;;) {
        __asm__ volatile("wfi");
        for (int letter; (letter = board_get()) >= 0;) {
            obey(letter);
        }
        serve_network();
        if (milliseconds >= due) {
            due += 100;
            report();
        }
    }
}

static void tick(void)
{
    milliseconds++;
}

/* The hash shows a timer that is a single cycle out of step with SysTick. */
static void count_timer(void)
{
    board_clear_timer();
    timer_ticks++;
    phase_hash = phase_hash * 31 + REGISTER(SYSTICK + 8);
}

static void ignore(void)
{
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[47])(void);
} vectors = {stack_top,
             {start, ignore, [14] = tick, [15 + 8] = count_timer, [15 + 19] = count_timer}};
