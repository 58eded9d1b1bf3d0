//go:build !purego

#include "textflag.h"

#define CONSTANT(name, value) DATA name<>(SB)/8, value; GLOBL name<>(SB), RODATA|NOPTR, $8

CONSTANT(one, $(1.0))
CONSTANT(two, $(2.0))
CONSTANT(low, $(-708.0))
CONSTANT(high, $(709.0))
CONSTANT(tanhHigh, $(40.0))
CONSTANT(sign, $0x8000000000000000)
CONSTANT(log2e, $(1.4426950408889634))
CONSTANT(ln2High, $(0.6931471803691238))
CONSTANT(ln2Low, $(1.9082149292705877e-10))

// Adding 1.5·2^52 + 1023 rounds to a whole number, and leaves its biased exponent in the low bits.
CONSTANT(rounder, $(6755399441056767.0))

CONSTANT(inverseFactorial2, $(0.5))
CONSTANT(inverseFactorial3, $(0.16666666666666666))
CONSTANT(inverseFactorial4, $(0.041666666666666664))
CONSTANT(inverseFactorial5, $(0.008333333333333333))
CONSTANT(inverseFactorial6, $(0.001388888888888889))
CONSTANT(inverseFactorial7, $(0.0001984126984126984))
CONSTANT(inverseFactorial8, $(2.48015873015873e-05))
CONSTANT(inverseFactorial9, $(2.7557319223985893e-06))
CONSTANT(inverseFactorial10, $(2.755731922398589e-07))
CONSTANT(inverseFactorial11, $(2.505210838544172e-08))
CONSTANT(inverseFactorial12, $(2.08767569878681e-09))

// Four vectors go through each step together, to hide its latency. Each has an
// offset and three registers: x, n and p. Y15 holds the step's constant.
#define ALL(OP) OP(0, Y0, Y4, Y8); OP(32, Y1, Y5, Y9); OP(64, Y2, Y6, Y10); OP(96, Y3, Y7, Y11)
#define WITH(name, OP) VBROADCASTSD name<>(SB), Y15; ALL(OP)

#define AT_MOST(offset, x, n, p) VMINPD x, Y15, x
#define SET_N(offset, x, n, p) VMOVAPD Y14, n; VFMADD231PD Y15, x, n
#define UNROUND(offset, x, n, p) VSUBPD Y14, n, p; VPSLLQ $52, n, n
#define REDUCE(offset, x, n, p) VFNMADD231PD Y15, p, x
#define SET_P(offset, x, n, p) VMOVAPD Y15, p
#define HORNER(offset, x, n, p) VFMADD213PD Y15, x, p
#define TERM(name) WITH(name, HORNER)
#define TIMES_X(offset, x, n, p) VMULPD x, p, p

// SPLIT writes x as k·ln 2 + r, and leaves 2^k in n and e^r - 1 in p, by Taylor's series.
#define SPLIT \
	VBROADCASTSD rounder<>(SB), Y14; \
	WITH(log2e, SET_N); \
	ALL(UNROUND); \
	WITH(ln2High, REDUCE); \
	WITH(ln2Low, REDUCE); \
	WITH(inverseFactorial12, SET_P); \
	TERM(inverseFactorial11); \
	TERM(inverseFactorial10); \
	TERM(inverseFactorial9); \
	TERM(inverseFactorial8); \
	TERM(inverseFactorial7); \
	TERM(inverseFactorial6); \
	TERM(inverseFactorial5); \
	TERM(inverseFactorial4); \
	TERM(inverseFactorial3); \
	TERM(inverseFactorial2); \
	TERM(one); \
	ALL(TIMES_X)

#define EXP_LOAD(offset, x, n, p) VMULPD offset(DI), Y13, x

// Below the range, whatever SPLIT made of x is cleared.
#define EXP_STORE(offset, x, n, p) \
	VFMADD213PD n, n, p;            \
	VMULPD      offset(DI), Y13, x; \
	VCMPPD      $1, Y15, x, x;      \
	VANDNPD     p, x, p;            \
	VMOVUPD     p, offset(DI)

// func expAVX2(x []float64, scale float64)
TEXT ·expAVX2(SB), NOSPLIT, $0-32
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD scale+24(FP), Y13
	JMP          next

block:
	ALL(EXP_LOAD)
	WITH(high, AT_MOST)
	SPLIT
	WITH(low, EXP_STORE)
	ADDQ $128, DI

next:
	SUBQ $16, CX
	JGE  block
	VZEROUPPER
	RET

// With m = e^(2|x|) - 1, tanh |x| is m / (m + 2). Y13 holds the sign bit.
#define TANH_LOAD(offset, x, n, p) VANDNPD offset(DI), Y13, x; VADDPD x, x, x
#define MINUS_ONE(offset, x, n, p) VSUBPD Y15, n, x; VFMADD213PD x, n, p
#define TANH_STORE(offset, x, n, p) \
	VADDPD  Y15, p, n;          \
	VDIVPD  n, p, p;            \
	VANDPD  offset(DI), Y13, x; \
	VORPD   x, p, p;            \
	VMOVUPD p, offset(DI)

// func tanhAVX2(x []float64)
TEXT ·tanhAVX2(SB), NOSPLIT, $0-24
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD sign<>(SB), Y13
	JMP          next

block:
	ALL(TANH_LOAD)
	WITH(tanhHigh, AT_MOST)
	SPLIT
	WITH(one, MINUS_ONE)
	WITH(two, TANH_STORE)
	ADDQ $128, DI

next:
	SUBQ $16, CX
	JGE  block
	VZEROUPPER
	RET
