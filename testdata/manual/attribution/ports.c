#define RESET(port) (port[0] = 1, port[1] = 2, port[2] = 3, port[3] = 4)

int open_port(volatile int *port) { RESET(port); return 1; }
int flush_port(volatile int *port) { RESET(port); return 2; }
int close_port(volatile int *port) { RESET(port); return 3; }
