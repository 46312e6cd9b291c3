#include "gateway/sensors.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define PARTS "/sys/bus/i2c/devices/1-00"

enum { TMP117 = 0x48, TEMP_RESULT = 0, COUNTS_A_DEGREE = 128, NOT_CONVERTED = INT16_MIN };

double sensors_skin(void)
{
    uint8_t index = TEMP_RESULT, bytes[2] = {0};
    struct i2c_msg transfer[] = {{TMP117, 0, 1, &index}, {TMP117, I2C_M_RD, sizeof bytes, bytes}};
    int bus = open("/dev/i2c-1", O_RDWR);
    int done = ioctl(bus, I2C_RDWR, &(struct i2c_rdwr_ioctl_data){transfer, 2});
    int16_t counts = (int16_t)(bytes[0] << 8 | bytes[1]);

    close(bus);
    return done == 2 && counts != NOT_CONVERTED ? (double)counts / COUNTS_A_DEGREE : NAN;
}

static double read_number(const char *pattern)
{
    char text[32] = "";
    char *end = text;
    glob_t found;
    double number = NAN;

    if (glob(pattern, 0, NULL, &found) == 0) {
        int file = open(found.gl_pathv[0], O_RDONLY);

        if (read(file, text, sizeof text - 1) > 0) {
            number = strtod(text, &end);
        }
        close(file);
        globfree(&found);
    }
    return end != text ? number : NAN;
}

/* Industrial I/O gives (raw + offset) * scale. */
#define CHANNEL(address, name, type)                                                               \
    ((read_number(PARTS address "/iio:device*/in_" name "_raw") +                                  \
      read_number(PARTS address "/iio:device*/in_" type "_offset")) *                              \
     read_number(PARTS address "/iio:device*/in_" type "_scale"))

double sensors_forehead(void)
{
    return CHANNEL("5a", "temp_object", "temp") / 1000;
}

double sensors_airway(void)
{
    return CHANNEL("28", "pressure", "pressure");
}

unsigned sensors_bed(void)
{
    double bed = read_number(PARTS "50/eeprom");

    return bed >= 1 && bed <= UINT16_MAX ? (unsigned)bed : 0;
}
