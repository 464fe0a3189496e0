package git

import (
	"os/exec"
	"strconv"
)

// isolate makes git's helpers, which would outlive it, end with it.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
