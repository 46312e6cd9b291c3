/* Each gives NAN while its part does not answer. */
#pragma once

/* The TMP117, for which Debian's kernel has no driver, in degrees Celsius. */
double sensors_skin(void);

/* Through the kernel's own drivers: the MLX90614 in degrees Celsius, and the ABP in kilopascals. */
double sensors_forehead(void);
double sensors_airway(void);

/* The number in the EEPROM, through its driver too; or 0. */
unsigned sensors_bed(void);
