//go:build !linux

package read

func preferHugePages[T any]([]T) {}
