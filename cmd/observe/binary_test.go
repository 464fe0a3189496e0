package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// built returns a real observe. Call it before HOME is changed, so that Go finds its caches.
func built(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if said, err := exec.Command("go", "build", "-o", dir, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	return filepath.Join(dir, "observe")
}
