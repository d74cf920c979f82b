export static const int TAPS = 1;
