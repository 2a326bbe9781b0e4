/* A switch whose four regions Clang reaches through a table in data. */
#include "mark.h"

void choose(int which)
{
    switch (which) {
    case 0:
#pragma omp parallel /*@ 1251 parallel choose */
        MARK(1251);
        break;
    case 1:
#pragma omp parallel /*@ 1252 parallel choose */
        MARK(1252);
        break;
    case 2:
#pragma omp parallel /*@ 1253 parallel choose */
        MARK(1253);
        break;
    case 3:
#pragma omp parallel /*@ 1254 parallel choose */
        MARK(1254);
        break;
    }
}
