//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA firstPositions<>+0(SB)/8, $0
DATA firstPositions<>+8(SB)/8, $1
DATA firstPositions<>+16(SB)/8, $2
DATA firstPositions<>+24(SB)/8, $3
GLOBL firstPositions<>(SB), RODATA|NOPTR, $32

#define FILL(bits, y) MOVQ $bits, AX; VMOVQ AX, X15; VPBROADCASTQ X15, y

// In each lane Y0 is the greatest value, Y1 its position and Y2 the current position.
#define START \
	FILL(0xfff0000000000000, Y0);     \
	FILL(4, Y3);                      \
	VMOVDQU firstPositions<>(SB), Y2; \
	VMOVDQU Y2, Y1;                   \
	XORQ    AX, AX

// OFFER takes the values in Y4, and ignores NaN.
#define OFFER \
	VCMPPD    $1, Y4, Y0, Y5; \
	VMAXPD    Y0, Y4, Y0;     \
	VBLENDVPD Y5, Y2, Y1, Y1; \
	VPADDQ    Y3, Y2, Y2;     \
	ADDQ      $4, AX

#define FINISH \
	VMOVUPD Y0, searchLanes_greatest(DI); \
	VMOVUPD Y1, searchLanes_position(DI); \
	VZEROUPPER

// func extremesAVX2(lanes *searchLanes, x, up, down []float64)
TEXT ·extremesAVX2(SB), NOSPLIT, $0-80
	MOVQ lanes+0(FP), DI
	MOVQ x_base+8(FP), SI
	MOVQ x_len+16(FP), CX
	MOVQ up_base+32(FP), R8
	MOVQ down_base+56(FP), R9
	FILL(0x7ff0000000000000, Y7)
	START

four:
	VMOVUPD (SI)(AX*8), Y6
	VADDPD  (R8)(AX*8), Y6, Y4
	VADDPD  (R9)(AX*8), Y6, Y6
	VMINPD  Y7, Y6, Y7
	OFFER
	CMPQ    AX, CX
	JLT     four
	VMOVUPD Y7, searchLanes_least(DI)
	FINISH
	RET

// func bestGainAVX2(lanes *searchLanes, top, own float64, x, down, diagonal, row []float64)
TEXT ·bestGainAVX2(SB), NOSPLIT, $0-120
	MOVQ         lanes+0(FP), DI
	VBROADCASTSD top+8(FP), Y8
	VBROADCASTSD own+16(FP), Y9
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	MOVQ         down_base+48(FP), R8
	MOVQ         diagonal_base+72(FP), R9
	MOVQ         row_base+96(FP), R10
	FILL(0x4000000000000000, Y10)     // 2
	FILL(0x3d719799812dea11, Y11)     // MinCurvature
	VXORPD       Y12, Y12, Y12
	START

four:
	VMOVUPD      (SI)(AX*8), Y4
	VADDPD       (R8)(AX*8), Y4, Y4
	VSUBPD       Y4, Y8, Y4
	VMAXPD       Y12, Y4, Y4
	VMULPD       Y4, Y4, Y4
	VADDPD       (R9)(AX*8), Y9, Y6
	VFNMADD231PD (R10)(AX*8), Y10, Y6
	VMAXPD       Y11, Y6, Y6
	VDIVPD       Y6, Y4, Y4
	OFFER
	CMPQ         AX, CX
	JLT          four
	FINISH
	RET
