// START takes the arguments that both kernels share. CX is the length of a run.
#define START \
	MOVQ n+8(FP), CX;       \
	MOVQ cells+16(FP), R14; \
	MOVQ dst+24(FP), R8;    \
	MOVQ x+32(FP), R9;      \
	MOVQ y+40(FP), R10;     \
	MOVQ dstAt+48(FP), R11; \
	MOVQ xAt+56(FP), R12;   \
	MOVQ yAt+64(FP), R13;   \
	LEAQ (R11)(R14*4), R11; \
	LEAQ (R12)(R14*4), R12; \
	LEAQ (R13)(R14*4), R13; \
	NEGQ R14

// CELL points AX, BX and DX at the runs of dst, x and y for cell R14, which
// counts up to zero from the lists' ends. It leaves if an offset is out of bounds.
#define CELL \
	MOVL (R11)(R14*4), AX; \
	MOVL (R12)(R14*4), BX; \
	MOVL (R13)(R14*4), DX; \
	CMPQ AX, dstLast+72(FP); \
	JHI  outside;          \
	CMPQ BX, xLast+80(FP); \
	JHI  outside;          \
	CMPQ DX, yLast+88(FP); \
	JHI  outside;          \
	LEAQ (R8)(AX*8), AX;   \
	LEAQ (R9)(BX*8), BX;   \
	LEAQ (R10)(DX*8), DX

#define NEXT(label) \
	INCQ R14;  \
	JNZ  label; \
	VZEROUPPER; \
	RET
