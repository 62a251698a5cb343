//go:build !linux

package lint

func preferHugePages() {}
