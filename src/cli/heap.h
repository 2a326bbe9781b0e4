// A run is short, and a third of it would go on page faults. This sets malloc up to have few.
#pragma once

// To be called first. It only gives hints, and cannot fail.
void prepare_heap(void);
