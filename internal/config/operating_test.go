package config

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOperatingTablesAsPeopleWriteThem(t *testing.T) {
	dir := t.TempDir()
	c, err := Parse(filepath.Join(dir, "config.toml"), []byte(`
timezone = "Asia/Seoul"
schedule = { daily = "9:30 PM", scheduler = "OpenClaw" }
serve = { listen = "9000" }
watchdog = [{ name = "OpenClaw", health_url = "http://127.0.0.1:1/health/", restart = ["./up", "a/b"], grace = "0s" }]
secret_expiry = [
  { name = "a", expires = 2027-03-01 }, { name = "b", expires = "2027/3/1" },
  { name = "c", expires = "2027.03.01" }, { name = "d", expires = 2027-03-01T10:00:00Z },
]`))
	if err != nil {
		t.Fatal(err)
	}
	if c.Schedule.Daily != "21:30" || c.Schedule.Scheduler != "openclaw" || c.Serve.Listen != "127.0.0.1:9000" {
		t.Errorf("got %+v and %+v", c.Schedule, c.Serve)
	}
	w := c.Watchdogs[0]
	if w.Kind != KindOpenClaw || !strings.HasSuffix(w.HealthURL, "/") || w.Restart[0] != filepath.Join(dir, "up") || w.Restart[1] != "a/b" || w.Grace.Duration != 0 {
		t.Errorf("got %+v", w)
	}
	for _, s := range c.SecretExpiries {
		if !s.Day.Equal(time.Date(2027, 3, 1, 0, 0, 0, 0, c.Zone)) {
			t.Errorf("%s expires on %s", s.Name, s.Day)
		}
	}
}

func TestMistakesInOperatingTablesNameTheKeyAndTheMend(t *testing.T) {
	for text, want := range map[string]string{
		`schedule = { every = "6h", daily = "09:00" }`:                           "schedule: has both",
		`schedule = { daily = "25:00" }`:                                         `schedule.daily: "25:00" is not a time of day`,
		`schedule = { scheduler = "cron" }`:                                      "schedule.scheduler",
		`serve = { listen = "localhost:99999" }`:                                 "serve.listen",
		`watchdog = [{ name = "bot" }]`:                                          "watchdog[1]: has nothing to check",
		`watchdog = [{ name = "../bot", port = 1 }]`:                             "watchdog[1].name",
		`watchdog = [{ name = "hermes" }, { name = "Hermes" }]`:                  "used twice",
		`watchdog = [{ name = "hermes", restart = ["hermes gateway restart"] }]`: "each argument apart",
		`watchdog = [{ name = "hermes", checked_by = ["hermes"] }]`:              "cannot notice its own death",
		`watchdog = [{ name = "hermes", restarts_per_hour = 0 }]`:                "leave restart out",
		`watchdog = [{ name = "hkclaw-lite" }]`:                                  "watchdog[1].home",
		`backup_age = [{ path = "a.tar" }]`:                                      "give both path and max_age",
		`secret_expiry = [{ name = "a" }]`:                                       "give both name and expires",
		`secret_expiry = [{ name = "a", expires = "03/04/2027" }]`:               "secret_expiry[1].expires: not a date",
	} {
		if _, err := Parse("config.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
