package echarts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

const library = "window.echarts = {};"

func pack(name, text string) []byte {
	var tgz bytes.Buffer
	zipped := gzip.NewWriter(&tgz)
	archive := tar.NewWriter(zipped)
	_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))})
	_, _ = io.WriteString(archive, text)
	archive.Close()
	zipped.Close()
	return tgz.Bytes()
}

// registry serves one package, or fails if it has none.
type registry struct {
	tgz   []byte
	asked int
}

func (r *registry) cache(t *testing.T) cache {
	sum := sha256.Sum256([]byte(library))
	open := func(context.Context, string, string) (io.ReadCloser, error) {
		if r.asked++; r.tgz == nil {
			return nil, errors.New("out of reach")
		}
		return io.NopCloser(bytes.NewReader(r.tgz)), nil
	}
	return cache{filepath.Join(t.TempDir(), "observe", "echarts.js"), base64.StdEncoding.EncodeToString(sum[:]), open}
}

func (r *registry) want(t *testing.T, c cache, script string, asked int) {
	t.Helper()
	if got := string(c.script(t.Context())); got != script || r.asked != asked {
		t.Errorf("got %q after %d downloads, want %q after %d", got, r.asked, script, asked)
	}
}

func TestItIsDownloadedOnceAndAgainWhenDamaged(t *testing.T) {
	r := &registry{tgz: pack(scriptPath, library)}
	c := r.cache(t)
	r.want(t, c, library, 1)
	r.want(t, c, library, 1)
	if err := os.WriteFile(c.path, []byte(library[:5]), 0o600); err != nil {
		t.Fatal(err)
	}
	r.want(t, c, library, 2)
}

func TestAFailureIsRetriedOnlyLater(t *testing.T) {
	good := pack(scriptPath, library)
	for name, tgz := range map[string][]byte{
		"out of reach": nil, "another script": pack(scriptPath, "alert(1)"), "no script": pack("package/README", library), "cut short": good[:40],
	} {
		t.Run(name, func(t *testing.T) {
			r := &registry{tgz: tgz}
			c := r.cache(t)
			r.want(t, c, "", 1)
			r.tgz = good
			r.want(t, c, "", 1)
			if err := os.Chtimes(c.path+".failed", time.Time{}, time.Now().Add(-retryAfter)); err != nil {
				t.Fatal(err)
			}
			r.want(t, c, library, 2)
		})
	}
}

func TestAnInterruptionIsNoFailure(t *testing.T) {
	r := &registry{}
	c := r.cache(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	c.script(ctx)
	r.tgz = pack(scriptPath, library)
	r.want(t, c, library, 2)
}

func TestNothingIsDownloadedThatCannotBeKept(t *testing.T) {
	r := &registry{tgz: pack(scriptPath, library)}
	c := r.cache(t)
	if err := os.WriteFile(filepath.Dir(c.path), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.want(t, c, "", 0)
}
