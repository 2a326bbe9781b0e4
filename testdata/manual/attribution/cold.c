__attribute__((cold)) void complain(int code);

int check(int code)
{
	if (code < 0)
		complain(code);
	return code + 1;
}
