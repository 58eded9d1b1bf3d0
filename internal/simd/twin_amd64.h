// TWIN_UNLESS_AVX2 starts a function: on an older processor it hands the call to twin.
#define TWIN_UNLESS_AVX2(twin) \
	CMPB ·hasAVX2FMA(SB), $0; \
	JNE  2(PC);               \
	JMP  twin(SB)
