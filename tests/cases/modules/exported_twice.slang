import support.exports_taps;
export static const int TAPS = 3;                 //~ E0203 exports_taps.slang:1:
