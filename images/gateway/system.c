#include "gateway/system.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/gpio.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ADDRESS "10.0.2.15"
#define ALARM_PORT "/dev/gpiochip2" /* GPIO3 */
enum { ALARM_PIN = 1 };

static int alarm_line;

/* The end of the first process is a panic, and so a reset. */
static int require(long result, const char *what)
{
    if (result < 0) {
        perror(what);
        exit(EXIT_FAILURE);
    }
    return (int)result;
}

/* Their names start with their place in the order. */
static void load_modules(void)
{
    glob_t found;

    require(-glob("/modules/*.ko", 0, NULL, &found), "modules");
    for (char **path = found.gl_pathv; *path != NULL; path++) {
        int file = require(open(*path, O_RDONLY), *path);

        require(syscall(SYS_finit_module, file, "", 0), *path);
        close(file);
    }
    globfree(&found);
}

/* The device tree is the evaluation kit's own, and does not have them. */
static void add_part(const char *driver_and_address)
{
    int file = require(open("/sys/bus/i2c/devices/i2c-1/new_device", O_WRONLY), "i2c-1");

    require(write(file, driver_and_address, strlen(driver_and_address)), driver_and_address);
    close(file);
}

static void start_network(void)
{
    int control = require(socket(AF_INET, SOCK_DGRAM, 0), "socket");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(ADDRESS)};
    struct ifreq request = {.ifr_name = "eth0"};

    memcpy(&request.ifr_addr, &address, sizeof address);
    require(ioctl(control, SIOCSIFADDR, &request), "eth0");
    request.ifr_flags = IFF_UP | IFF_BROADCAST | IFF_MULTICAST;
    require(ioctl(control, SIOCSIFFLAGS, &request), "eth0");
    close(control);
}

static void claim_alarm(void)
{
    struct gpio_v2_line_request request = {
        .offsets = {ALARM_PIN}, .num_lines = 1, .config.flags = GPIO_V2_LINE_FLAG_OUTPUT};
    int port = require(open(ALARM_PORT, O_RDWR), ALARM_PORT);

    require(ioctl(port, GPIO_V2_GET_LINE_IOCTL, &request), ALARM_PORT);
    alarm_line = request.fd;
    close(port);
}

void system_start(void)
{
    require(mount("sysfs", "/sys", "sysfs", 0, NULL), "/sys");
    require(mount("devtmpfs", "/dev", "devtmpfs", 0, NULL), "/dev");
    load_modules();
    add_part("24c02 0x50");
    add_part("mlx90614 0x5a");
    add_part("abp060mg 0x28");
    start_network();
    claim_alarm();
}

void system_set_alarm(bool on)
{
    ioctl(alarm_line, GPIO_V2_LINE_SET_VALUES_IOCTL,
          &(struct gpio_v2_line_values){.bits = on, .mask = 1});
}
