//go:build !purego

#include "textflag.h"
#include "cells_amd64.h"

// TAIL finishes a run with two numbers and one, as CX requires. The macros two
// and single do the arithmetic at offset DI.
#define TAIL(skip2, skip1, two, single) \
	TESTQ $2, CX;  \
	JZ    skip2;   \
	two;           \
	ADDQ  $16, DI; \
skip2:             \
	TESTQ $1, CX;  \
	JZ    skip1;   \
	single;        \
skip1:

#define ADD2(y) \
	VMOVUPD     (BX)(DI*1), X0;      \
	VMOVUPD     (AX)(DI*1), X1;      \
	VFMADD231PD y, X0, X1;           \
	VMOVUPD     X1, (AX)(DI*1)

#define ADD1(y) \
	VMOVSD      (BX)(DI*1), X0;      \
	VMOVSD      (AX)(DI*1), X1;      \
	VFMADD231SD y, X0, X1;           \
	VMOVSD      X1, (AX)(DI*1)

#define ADD4(offset, y) \
	VMOVUPD     offset(BX)(DI*1), Y0; \
	VMOVUPD     offset(AX)(DI*1), Y1; \
	VFMADD231PD y, Y0, Y1;            \
	VMOVUPD     Y1, offset(AX)(DI*1)

// func runsAVX2(shape Shape, n, cells int, dst, x, y *float64, dstAt, xAt, yAt *int32, dstLast, xLast, yLast int) (ok bool)
TEXT ·runsAVX2(SB), NOSPLIT, $0-97
	MOVB $1, ok+96(FP)
	START

	// SI is the bytes of a run that go eight numbers at a time.
	MOVQ CX, SI
	ANDQ $~7, SI
	SHLQ $3, SI

	XORQ DI, DI
	CMPQ CX, $1
	JEQ  scalar
	MOVQ shape+0(FP), AX
	CMPQ AX, $1
	JEQ  scaled
	JGT  dot
	CMPQ CX, $8
	JEQ  eight

elementwise:
	CELL
	XORQ  DI, DI
	TESTQ SI, SI
	JZ    elementwise4

elementwise8:
	ADD4(0, (DX)(DI*1))
	ADD4(32, 32(DX)(DI*1))
	ADDQ $64, DI
	CMPQ DI, SI
	JLT  elementwise8

elementwise4:
	TESTQ $4, CX
	JZ    elementwiseTail
	ADD4(0, (DX)(DI*1))
	ADDQ  $32, DI

elementwiseTail:
	TAIL(elementwise1, elementwise0, ADD2((DX)(DI*1)), ADD1((DX)(DI*1)))
	NEXT(elementwise)

eight:
	CELL
	ADD4(0, (DX))
	ADD4(32, 32(DX))
	NEXT(eight)

scalar:
	CELL
	ADD1((DX))
	NEXT(scalar)

scaled:
	CELL
	VBROADCASTSD (DX), Y2
	XORQ         DI, DI
	TESTQ        SI, SI
	JZ           scaled4

scaled8:
	ADD4(0, Y2)
	ADD4(32, Y2)
	ADDQ $64, DI
	CMPQ DI, SI
	JLT  scaled8

scaled4:
	TESTQ $4, CX
	JZ    scaledTail
	ADD4(0, Y2)
	ADDQ  $32, DI

scaledTail:
	TAIL(scaled1, scaled0, ADD2(X2), ADD1(X2))
	NEXT(scaled)

dot:
	CELL
	VXORPD Y2, Y2, Y2
	XORQ   DI, DI
	CMPQ   CX, $4
	JLT    dot2
	VXORPD Y3, Y3, Y3
	TESTQ  SI, SI
	JZ     dot4

dot8:
	VMOVUPD     (BX)(DI*1), Y0
	VMOVUPD     32(BX)(DI*1), Y1
	VFMADD231PD (DX)(DI*1), Y0, Y2
	VFMADD231PD 32(DX)(DI*1), Y1, Y3
	ADDQ        $64, DI
	CMPQ        DI, SI
	JLT         dot8

dot4:
	TESTQ       $4, CX
	JZ          dotFold
	VMOVUPD     (BX)(DI*1), Y0
	VFMADD231PD (DX)(DI*1), Y0, Y3
	ADDQ        $32, DI

dotFold:
	VADDPD       Y3, Y2, Y2
	VEXTRACTF128 $1, Y2, X3
	VADDPD       X3, X2, X2

dot2:
	TESTQ       $2, CX
	JZ          dot1
	VMOVUPD     (BX)(DI*1), X0
	VFMADD231PD (DX)(DI*1), X0, X2
	ADDQ        $16, DI

dot1:
	TESTQ       $1, CX
	JZ          dot0
	VMOVSD      (BX)(DI*1), X0
	VFMADD231SD (DX)(DI*1), X0, X2

dot0:
	VUNPCKHPD X2, X2, X3
	VADDSD    X3, X2, X2
	VADDSD    (AX), X2, X2
	VMOVSD    X2, (AX)
	NEXT(dot)

outside:
	MOVB $0, ok+96(FP)
	VZEROUPPER
	RET
