int put_line(int x) { return x + 1; }
#ifdef NEW
int say(int x) __attribute__((alias("put_line")));
#endif
