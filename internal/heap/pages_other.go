//go:build !linux || !amd64 || purego

package heap

func useHugePages() {}
