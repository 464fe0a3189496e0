//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// isolate gives git a session of its own: it has no terminal to prompt on, and
// its helpers, which would outlive it, end with it.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
