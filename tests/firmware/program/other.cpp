// The second unit of variables.c.
static volatile int count = 31;

namespace device
{
struct Base {
    volatile short serial;
};

struct Motor : Base {
    constexpr Motor() : Base{33}, speed(34) {}
    volatile int speed;
    static volatile int instances;
    int step();
};

volatile int Motor::instances = 32;
Motor motor;

int Motor::step()
{
    static volatile int steps = 35;

    return steps + speed + serial + instances;
}
} // namespace device

extern "C" int other()
{
    return count + device::motor.step();
}
