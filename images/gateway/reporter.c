#include "gateway/reporter.h"

#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RECORD_SYSTEM "10.0.2.10"

enum { PORT = 2575, QUEUE_SIZE = 1024, PATIENCE_CALLS = 20, MESSAGE_SIZE = 512 };

typedef struct {
    time_t when; /* also its control id, which so stays unique through a reset */
    unsigned bed;
    double degrees;
} Observation;

static Observation queue[QUEUE_SIZE];
static unsigned first, count;

static int connection = -1;
static bool sent;
static unsigned waited;
static char answer[MESSAGE_SIZE];
static size_t answer_size;

static void drop_first(void)
{
    first = (first + 1) % QUEUE_SIZE;
    count--;
    sent = false;
    waited = 0;
}

void reporter_add(time_t when, unsigned bed, double degrees)
{
    if (count == QUEUE_SIZE) {
        drop_first();
    }
    queue[(first + count++) % QUEUE_SIZE] = (Observation){when, bed, degrees};
}

static void format_time(char text[20], time_t when)
{
    strftime(text, 20, "%Y%m%d%H%M%S+0000", gmtime(&when));
}

static bool send_first(void)
{
    const Observation *observation = &queue[first];
    char message[MESSAGE_SIZE], now[20], then[20], value[16] = "";
    bool known = !isnan(observation->degrees);

    format_time(now, time(NULL));
    format_time(then, observation->when);
    if (known) {
        snprintf(value, sizeof value, "%.2f", observation->degrees);
    }

    int size = snprintf(message, sizeof message,
                        "\vMSH|^~\\&|GATEWAY|WARD|EMR|HOSPITAL|%s||ORU^R01^ORU_R01|%lld|P|2.5\r"
                        "PV1|1|I|WARD^^%u\r"
                        "OBR|1|||8310-5^Body temperature^LN|||%s\r"
                        "OBX|1|NM|8310-5^Body temperature^LN||%s|Cel^^UCUM|||||%c|||%s\r\x1c\r",
                        now, (long long)observation->when, observation->bed, then, value,
                        known ? 'F' : 'X', then);
    answer_size = 0;
    return send(connection, message, size, MSG_NOSIGNAL) == size;
}

static bool is_acknowledged(void)
{
    char wanted[32];
    ssize_t size = recv(connection, answer + answer_size, sizeof answer - 1 - answer_size, 0);
    int length = snprintf(wanted, sizeof wanted, "\rMSA|AA|%lld", (long long)queue[first].when);

    answer_size += size > 0 ? size : 0;
    answer[answer_size] = '\0';

    const char *found = strstr(answer, wanted);
    return found != NULL && (found[length] == '\r' || found[length] == '|');
}

static void begin_connection(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(PORT),
                                  .sin_addr.s_addr = inet_addr(RECORD_SYSTEM)};

    connection = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    /* What is still unsent when it is given up must not arrive after its successors. */
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    if (connect(connection, (const struct sockaddr *)&address, sizeof address) != 0 &&
        errno != EINPROGRESS) {
        waited = PATIENCE_CALLS;
    }
}

void reporter_serve(void)
{
    if (sent && is_acknowledged()) {
        drop_first();
    }
    if (count == 0) {
        return;
    }
    if (connection < 0) {
        begin_connection();
    } else if (!sent) {
        sent = send_first();
    }
    if (++waited > PATIENCE_CALLS) {
        close(connection);
        connection = -1;
        sent = false;
        waited = 0;
#ifdef DEFECT_OUTAGE
        drop_first();
#endif
    }
}
