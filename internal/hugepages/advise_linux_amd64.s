//go:build !purego

// func growStack()
TEXT ·growStack(SB), $33554432-0
	RET
