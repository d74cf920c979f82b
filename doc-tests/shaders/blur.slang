static const int radius = TAPS / 2;
