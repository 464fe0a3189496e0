package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/snappy"

	"observe/internal/store"
)

var plantedSecret = regexp.MustCompile(`planted-[a-z-]+`)

// carelessServer fails every request with an error that repeats it. asked returns all that it was sent.
func carelessServer(t *testing.T) (address string, asked func() string) {
	var mu sync.Mutex
	var all string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		echo := r.URL.Path + " " + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		mu.Lock()
		defer mu.Unlock()
		all += echo + "\n"
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(map[string]any{"description": echo, "error": map[string]string{"message": echo}})
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return all
	}
}

// TestNoSecretLeaks plants a secret in each place that takes one, and sends a
// digest down a chain of every HTTP route, all of which fail.
func TestNoSecretLeaks(t *testing.T) {
	observe := built(t)
	u, hub := hermesUser(t)
	careless, asked := carelessServer(t)
	for name, secret := range map[string]string{
		"GITHUB_TOKEN": "planted-github-variable", "GH_TOKEN": "planted-gh-variable", "TELEGRAM_BOT_TOKEN": "1:planted-bot-variable",
		"OPENCLAW_GATEWAY_TOKEN": "planted-gateway-variable", "OPENCLAW_GATEWAY_PASSWORD": "planted-password-variable",
		"OBSERVE_SERVE_PASSWORD": "planted-serve-variable", "HTTPS_PROXY": "http://me:planted-proxy@127.0.0.1:1",
	} {
		t.Setenv(name, secret)
	}
	sources := []string{
		u.write("github", "planted-github-file"), u.write("gateway", "planted-gateway-file"), u.write("webhook", "planted-webhook-file"),
		u.write("bot", "1:planted-bot-file"), u.write("password", "planted-serve-file"),
		u.write(".openclaw/openclaw.json", `{gateway: {auth: {token: "planted-own-gateway"}}, channels: {telegram: {botToken: "${BOT}"}}}`),
		u.write(".openclaw/.env", "BOT=1:planted-own-bot"), u.write(".hermes/.env", "TELEGRAM_BOT_TOKEN=1:planted-hermes-bot"),
		u.write(".hermes/config.yaml", "api_key: planted-hermes-key"), u.config,
	}
	config := hub.Config() + "token_file = 'github'\n[serve]\npassword_file = 'password'\n[[project]]\nname = 'hermes'\nrunning = '0.15.0'\n" +
		fmt.Sprintf("[[watchdog]]\nname = 'other'\nhealth_url = '%s/health'\n", careless) +
		"[[watchdog]]\nname = 'dead'\nheartbeat = 'none'\ngrace = '0s'\nrestart = ['not-installed', '--token', 'planted-argument']\n"
	var routes strings.Builder
	for depth, route := range []string{
		"kind = 'openclaw'\ntoken_file = 'gateway'", "kind = 'openclaw'", "kind = 'telegram'",
		"kind = 'hermes'\ntoken_file = 'webhook'", "kind = 'telegram'", "kind = 'telegram'\ntoken_file = 'bot'",
	} {
		fmt.Fprintf(&routes, "[gateway%s]\n%s\ntarget = 42\nurl = %q\nprogram = 'not-installed'\n", strings.Repeat(".fallback", depth), route, careless)
	}
	u.configure(config + routes.String())

	found := map[string]string{}
	backup := filepath.Join(u.home, "backup.tar.gz")
	var commands [][]string
	for _, command := range []string{"run --dry-run", "run", "doctor", "status", "status --json", "outbox", "outbox --json", "outbox retry", "upgrade", "report", "watchdog --dry-run", "watchdog"} {
		commands = append(commands, append(strings.Fields(command), "--now", sampleNow))
	}
	for _, scheduler := range []string{"systemd", "launchd", "windows", "openclaw", "hermes"} {
		commands = append(commands, []string{"schedule", "install", "--print", "--scheduler", scheduler, "--program", "git"})
	}
	for _, args := range append(commands, []string{"backup", "export", backup}) {
		got := u.try(args...)
		if got.code == exitUsage {
			t.Errorf("%s: %s", args, got.stderr)
		}
		found[strings.Join(args, " ")] = got.stdout + got.stderr
	}
	mustContain(t, asked(), "planted-gateway-file", "planted-own-gateway", "planted-own-bot", "planted-hermes-bot", "planted-bot-file")
	mustContain(t, found["outbox --now "+sampleNow], "waiting", "[hidden]")

	mustContain(t, u.do("backup", "import", "--with-config", "--config", filepath.Join(u.home, "new", "config.toml"), backup), "write the value again")
	found["serve"] = served(t, observe, "planted-serve-file")
	mustContain(t, found["serve"], "the digest was not sent", "[hidden]")

	found["the backup"] = unzipped(t, backup)
	err := store.At(filepath.Join(u.home, "data", "store")).Records(func(key string, value []byte) error {
		text, _ := snappy.Decode(nil, value) // not every value is compressed
		found["record "+key] = string(value) + string(text)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(u.home, func(path string, _ fs.DirEntry, err error) error {
		if text, unread := os.ReadFile(path); unread == nil && !slices.Contains(sources, path) {
			found[path] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for place, text := range found {
		if secrets := plantedSecret.FindAllString(text, -1); secrets != nil {
			t.Errorf("%s has %q", place, secrets)
		}
	}
}

// served starts `observe serve`, and returns all that it prints and serves up to the failure of its first run.
func served(t *testing.T, observe, password string) string {
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	defer stop()
	server := exec.CommandContext(ctx, observe, "serve", "--listen", "0", "--now", sampleNow)
	pipe, err := server.StdoutPipe()
	if server.Stderr = server.Stdout; err != nil || server.Start() != nil {
		t.Fatal("the server did not start")
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	var all string
	for lines := bufio.NewScanner(pipe); !strings.Contains(all, "the run failed") && lines.Scan(); {
		all += lines.Text() + "\n"
	}
	address := strings.Replace(strings.Fields(all)[1], "//", "//me:"+password+"@", 1)
	for _, path := range []string{"", "status", "status.json", "healthz"} {
		page, header := fetchPage(t, address+path)
		all += fmt.Sprint(header, page)
	}
	return all
}

func fetchPage(t *testing.T, address string) (string, http.Header) {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("got %s, %v", response.Status, err)
	}
	return string(page), response.Header
}

func unzipped(t *testing.T, path string) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	zipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(zipped)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
