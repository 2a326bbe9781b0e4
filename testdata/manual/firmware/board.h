#pragma once

void send(const char *text);
int read_sensor(void);
int main(void);
