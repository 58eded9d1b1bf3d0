//go:build !purego

#include "textflag.h"
#include "cells_amd64.h"

// Four set lanes, then three clear ones: a window on them masks the first numbers of a vector.
DATA lanes<>+0(SB)/8, $-1
DATA lanes<>+8(SB)/8, $-1
DATA lanes<>+16(SB)/8, $-1
DATA lanes<>+24(SB)/8, $-1
GLOBL lanes<>(SB), RODATA|NOPTR, $56

// A run is up to three whole vectors, whose sums are Y0 to Y2, and a last one under the
// mask Y14, whose sum is Y3. These apply one macro to the whole ones and another to the last.
#define VECTORS1(WHOLE, LAST) LAST(0, Y3)
#define VECTORS2(WHOLE, LAST) WHOLE(0, Y0); LAST(32, Y3)
#define VECTORS3(WHOLE, LAST) WHOLE(0, Y0); WHOLE(32, Y1); LAST(64, Y3)
#define VECTORS4(WHOLE, LAST) WHOLE(0, Y0); WHOLE(32, Y1); WHOLE(64, Y2); LAST(96, Y3)

#define ZERO(offset, sum) VXORPD sum, sum, sum

// One step of the fold, where y advances along the run, and where it is one number.
#define TIMES(offset, sum) VMOVUPD offset(BX), Y4; VFMADD231PD offset(DX), Y4, sum
#define TIMES_LAST(offset, sum) VMASKMOVPD offset(BX), Y14, Y4; VMASKMOVPD offset(DX), Y14, Y5; VFMADD231PD Y5, Y4, sum
#define MULTIPLY(VECTORS) VECTORS(TIMES, TIMES_LAST)
#define BY(offset, sum) VFMADD231PD offset(BX), Y5, sum
#define BY_LAST(offset, sum) VMASKMOVPD offset(BX), Y14, Y4; VFMADD231PD Y5, Y4, sum
#define SCALE(VECTORS) VBROADCASTSD (DX), Y5; VECTORS(BY, BY_LAST)

// The sums are added to a run of dst, or all to one number.
#define ADD(offset, sum) VADDPD offset(AX), sum, sum; VMOVUPD sum, offset(AX)
#define ADD_LAST(offset, sum) VMASKMOVPD offset(AX), Y14, Y4; VADDPD Y4, sum, sum; VMASKMOVPD sum, Y14, offset(AX)
#define TO_RUN(VECTORS) VECTORS(ADD, ADD_LAST)
#define JOIN(offset, sum) VADDPD sum, Y3, Y3
#define TOTAL(offset, sum) \
	VEXTRACTF128 $1, Y3, X4; \
	VADDPD       X4, X3, X3; \
	VUNPCKHPD    X3, X3, X4; \
	VADDSD       X4, X3, X3; \
	VADDSD       (AX), X3, X3; \
	VMOVSD       X3, (AX)
#define TO_NUMBER(VECTORS) VECTORS(JOIN, TOTAL)

// CELLS does all cells, and returns. CX is the fold's count, and SI and DI are its strides in bytes.
#define CELLS(VECTORS, STEP, FINISH, cell, step) \
cell:                    \
	CELL;                \
	VECTORS(ZERO, ZERO); \
	MOVQ CX, R15;        \
step:                    \
	STEP(VECTORS);       \
	ADDQ SI, BX;         \
	ADDQ DI, DX;         \
	DECQ R15;            \
	JNZ  step;           \
	FINISH(VECTORS);     \
	NEXT(cell)

// SHAPES goes on by the shape in AX.
#define SHAPES(VECTORS, elementwise, elementwiseStep, scaled, scaledStep, dot, dotStep) \
	CMPQ AX, $1;                                                    \
	JEQ  scaled;                                                    \
	JGT  dot;                                                       \
	CELLS(VECTORS, MULTIPLY, TO_RUN, elementwise, elementwiseStep); \
	CELLS(VECTORS, SCALE, TO_RUN, scaled, scaledStep);              \
	CELLS(VECTORS, MULTIPLY, TO_NUMBER, dot, dotStep)

// func foldedAVX2(shape Shape, n, cells int, dst, x, y *float64, dstAt, xAt, yAt *int32, dstLast, xLast, yLast int, fold Fold) (ok bool)
TEXT ·foldedAVX2(SB), NOSPLIT, $0-121
	MOVB $1, ok+120(FP)
	START

	// BX is the length of a run, and DX what its last vector lacks.
	MOVQ    CX, BX
	MOVQ    CX, DX
	NEGQ    DX
	ANDQ    $3, DX
	LEAQ    lanes<>(SB), AX
	VMOVUPD (AX)(DX*8), Y14

	MOVQ shape+0(FP), AX
	MOVQ fold_Count+96(FP), CX
	MOVQ fold_XStride+104(FP), SI
	MOVQ fold_YStride+112(FP), DI
	SHLQ $3, SI
	SHLQ $3, DI
	CMPQ BX, $12
	JGT  four
	CMPQ BX, $8
	JGT  three
	CMPQ BX, $4
	JGT  two
	SHAPES(VECTORS1, elementwise1, elementwiseStep1, scaled1, scaledStep1, dot1, dotStep1)

two:
	SHAPES(VECTORS2, elementwise2, elementwiseStep2, scaled2, scaledStep2, dot2, dotStep2)

three:
	SHAPES(VECTORS3, elementwise3, elementwiseStep3, scaled3, scaledStep3, dot3, dotStep3)

four:
	SHAPES(VECTORS4, elementwise4, elementwiseStep4, scaled4, scaledStep4, dot4, dotStep4)

outside:
	MOVB $0, ok+120(FP)
	VZEROUPPER
	RET
