int now();
#ifdef NEW
int first = 1;
#endif
int started = now();
