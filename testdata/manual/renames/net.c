// A driver whose functions the manual renames with -D. -DRETRIES=N edits net_read.
#ifndef RETRIES
#define RETRIES 1
#endif

void lock(void), unlock(void), note(const char *text);
volatile int port;

__attribute__((noipa)) int ready(void)
{
	return 1;
}

void net_open(void)
{
	lock();
	note(__func__);
	port = 1;
	unlock();
}

void net_close(void)
{
	lock();
	port = ready() + 2;
	unlock();
}

int net_read(void)
{
	for (int i = 0; i < RETRIES; i++)
		lock();
	return port;
}

unsigned crc(const unsigned char *bytes, int count)
{
	unsigned sum = 0;
	lock();
	while (count--) {
		sum ^= *bytes++;
		for (int bit = 0; bit < 8; bit++)
			sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
	}
	unlock();
	return sum;
}
