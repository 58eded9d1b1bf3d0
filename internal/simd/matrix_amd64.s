//go:build !purego

#include "textflag.h"
#include "twin_amd64.h"

// combine and addSquaredDistances keep a block of out in registers while they
// walk down the vectors. They differ only in the step, which takes a weight in
// Y8 and the vector at R10. DI is out, CX its length, SI the vectors, DX their
// stride in bytes, R8 the weights and R9 their number.

#define ALL32(OP) OP(0, Y0); OP(32, Y1); OP(64, Y2); OP(96, Y3); OP(128, Y4); OP(160, Y5); OP(192, Y6); OP(224, Y7)
#define ALL16(OP) OP(0, Y0); OP(32, Y1); OP(64, Y2); OP(96, Y3)
#define ALL4(OP) OP(0, Y0)
#define ALL1(OP) OP(0, X0)

#define LOAD(offset, sum) VMOVUPD offset(DI), sum
#define STORE(offset, sum) VMOVUPD sum, offset(DI)
#define LOAD1(offset, sum) VMOVSD offset(DI), sum
#define STORE1(offset, sum) VMOVSD sum, offset(DI)

#define BLOCKS(size, ALL, GET, STEP, PUT, block, vector, end) \
block:                           \
	CMPQ CX, $size;              \
	JLT  end;                    \
	ALL(GET);                    \
	MOVQ SI, R10;                \
	XORQ AX, AX;                 \
vector:                          \
	VBROADCASTSD (R8)(AX*8), Y8; \
	ALL(STEP);                   \
	ADDQ DX, R10;                \
	INCQ AX;                     \
	CMPQ AX, R9;                 \
	JLT  vector;                 \
	ALL(PUT);                    \
	ADDQ $(size*8), DI;          \
	ADDQ $(size*8), SI;          \
	SUBQ $size, CX;              \
	JMP  block;                  \
end:

#define WALK(STEP, STEP1) \
	SHLQ $3, DX;                                                   \
	BLOCKS(32, ALL32, LOAD, STEP, STORE, block32, vector32, end32) \
	BLOCKS(16, ALL16, LOAD, STEP, STORE, block16, vector16, end16) \
	BLOCKS(4, ALL4, LOAD, STEP, STORE, block4, vector4, end4)      \
	BLOCKS(1, ALL1, LOAD1, STEP1, STORE1, block1, vector1, end1)   \
	VZEROUPPER

#define PRODUCT(offset, sum) VFMADD231PD offset(R10), Y8, sum
#define PRODUCT1(offset, sum) VFMADD231SD offset(R10), X8, sum

// func combine(out, weights, vectors []float64, stride int)
TEXT ·combine(SB), NOSPLIT, $0-80
	TWIN_UNLESS_AVX2(·combineGo)
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ weights_base+24(FP), R8
	MOVQ weights_len+32(FP), R9
	MOVQ vectors_base+48(FP), SI
	MOVQ stride+72(FP), DX
	WALK(PRODUCT, PRODUCT1)
	RET

#define SQUARE(offset, sum) VSUBPD offset(R10), Y8, Y9; VFMADD231PD Y9, Y9, sum
#define SQUARE1(offset, sum) VSUBSD offset(R10), X8, X9; VFMADD231SD X9, X9, sum

// func addSquaredDistances(out, point, vectors []float64, stride int)
TEXT ·addSquaredDistances(SB), NOSPLIT, $0-80
	TWIN_UNLESS_AVX2(·addSquaredDistancesGo)
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ point_base+24(FP), R8
	MOVQ point_len+32(FP), R9
	MOVQ vectors_base+48(FP), SI
	MOVQ stride+72(FP), DX
	WALK(SQUARE, SQUARE1)
	RET

// One step of addDots3x4. A scalar load clears the other lanes, so the tail uses the same sums.
#define AGAINST(s0, s1, s2) VFMADD231PD Y12, Y15, s0; VFMADD231PD Y13, Y15, s1; VFMADD231PD Y14, Y15, s2
#define DOTS(MOVE, a0, a1, a2, b) \
	MOVE (SI), a0;                            \
	MOVE (SI)(DX*1), a1;                      \
	MOVE (SI)(DX*2), a2;                      \
	MOVE (BX), b;       AGAINST(Y0, Y4, Y8);  \
	MOVE (BX)(DX*1), b; AGAINST(Y1, Y5, Y9);  \
	MOVE (BX)(DX*2), b; AGAINST(Y2, Y6, Y10); \
	MOVE (BX)(R8*1), b; AGAINST(Y3, Y7, Y11)

#define CLEAR(s0, s1, s2, s3) VXORPD s0, s0, s0; VXORPD s1, s1, s1; VXORPD s2, s2, s2; VXORPD s3, s3, s3

// ADD_ROW adds the totals of four sums to the row at DI, and moves to the next row.
#define ADD_ROW(s0, s1, s2, s3) \
	VHADDPD    s1, s0, s0;        \
	VHADDPD    s3, s2, s2;        \
	VPERM2F128 $0x21, s2, s0, s1; \
	VBLENDPD   $0x0c, s2, s0, s0; \
	VADDPD     s1, s0, s0;        \
	VADDPD     (DI), s0, s0;      \
	VMOVUPD    s0, (DI);          \
	LEAQ       (DI)(R9*8), DI

// func addDots3x4(out []float64, stride int, a, b []float64, length int)
TEXT ·addDots3x4(SB), NOSPLIT, $0-88
	TWIN_UNLESS_AVX2(·addDots3x4Go)
	MOVQ out_base+0(FP), DI
	MOVQ stride+24(FP), R9
	MOVQ a_base+32(FP), SI
	MOVQ b_base+56(FP), BX
	MOVQ length+80(FP), CX
	LEAQ (CX*8), DX
	LEAQ (DX)(DX*2), R8
	CLEAR(Y0, Y1, Y2, Y3)
	CLEAR(Y4, Y5, Y6, Y7)
	CLEAR(Y8, Y9, Y10, Y11)
	SUBQ $4, CX
	JLT  rest

four:
	DOTS(VMOVUPD, Y12, Y13, Y14, Y15)
	ADDQ $32, SI
	ADDQ $32, BX
	SUBQ $4, CX
	JGE  four

rest:
	ADDQ $4, CX
	JZ   done

one:
	DOTS(VMOVSD, X12, X13, X14, X15)
	ADDQ $8, SI
	ADDQ $8, BX
	DECQ CX
	JNZ  one

done:
	ADD_ROW(Y0, Y1, Y2, Y3)
	ADD_ROW(Y4, Y5, Y6, Y7)
	ADD_ROW(Y8, Y9, Y10, Y11)
	VZEROUPPER
	RET
