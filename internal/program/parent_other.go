//go:build unix && !linux

package program

import "syscall"

// endWithParent does nothing here: only Linux can ask for it.
func endWithParent(*syscall.SysProcAttr) {}
