package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"

	"observe/collectors/install"
	"observe/internal/config"
	"observe/internal/fact"
	"observe/internal/profile"
	"observe/internal/textfile"
)

const defaultOpenClawPort = "18789"

// openClawSettings is the user's openclaw.json with the variables that it may
// name. It follows docs/gateway/config-secrets-env.md in the openclaw package.
type openClawSettings struct {
	fact.Settings
	// moved is the file's path if it is not where OpenClaw's command would look.
	moved string
	// problem is why a file that exists could not be read.
	problem error
	dotenv  map[string]string
	// unattended ignores our own environment, whose secrets a scheduled job does not have.
	unattended bool
}

// readOpenClawSettings prefers the file that a project's settings key names, if that one describes a gateway.
func readOpenClawSettings(cfg *config.Config) openClawSettings {
	for _, p := range cfg.Projects {
		if p.Profile != profile.OpenClaw || p.Settings == "" {
			continue
		}
		if settings, err := install.ReadSettings(p.Settings); err == nil && settings["gateway"] != nil {
			return openClawSettings{Settings: settings, moved: p.Settings, dotenv: readDotenv(filepath.Dir(p.Settings))}
		}
	}
	settings, err := install.ReadSettings(install.SettingsPath(profile.OpenClaw))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return openClawSettings{Settings: settings, problem: err, dotenv: readDotenv(install.Home(profile.OpenClaw))}
}

// readDotenv returns the variables in a folder's .env. Its errors would quote a secret, and are dropped.
func readDotenv(dir string) map[string]string {
	text, _ := textfile.Read(filepath.Join(dir, ".env"))
	variables, _ := godotenv.UnmarshalBytes(text)
	return variables
}

func (s openClawSettings) variable(name string) string {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" && !s.unattended {
		return value
	}
	return strings.TrimSpace(cmp.Or(s.dotenv[name], s.Text("env.vars."+name), s.Text("env."+name)))
}

// resolve returns the text at a key, which may name variables. It is "" where
// only OpenClaw can tell, as for a secret that comes from a program.
func (s openClawSettings) resolve(key string) string {
	if s.Text(key+".source") == "env" {
		return s.variable(s.Text(key + ".id"))
	}
	complete := true
	text := regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}`).ReplaceAllStringFunc(s.Text(key), func(reference string) string {
		value := s.variable(strings.Trim(reference, "${}"))
		complete = complete && value != ""
		return value
	})
	if !complete {
		return ""
	}
	return strings.TrimSpace(text)
}

func (s openClawSettings) address() string {
	port := s.resolve("gateway.port")
	if number, ok := s.Value("gateway.port").(float64); ok {
		port = strconv.Itoa(int(number))
	}
	return "http://127.0.0.1:" + cmp.Or(s.variable("OPENCLAW_GATEWAY_PORT"), port, defaultOpenClawPort)
}

// servesPlainHTTP reports whether the gateway can be expected at address.
func (s openClawSettings) servesPlainHTTP() bool {
	return s.problem == nil && s.Text("gateway.mode") != "remote" && s.Value("gateway.tls.enabled") != true
}

// secret returns the gateway's token or password, and whether it could be told. There may be none.
func (s openClawSettings) secret() (secret string, known bool) {
	kinds := map[string][]string{"": {"token", "password"}, "token": {"token"}, "password": {"password"}, "trusted-proxy": {"password"}}
	for _, kind := range kinds[s.Text("gateway.auth.mode")] {
		if key := "gateway.auth." + kind; s.Value(key) != nil {
			secret = s.resolve(key)
			return secret, secret != ""
		}
		if secret = s.variable("OPENCLAW_GATEWAY_" + strings.ToUpper(kind)); secret != "" {
			return secret, true
		}
	}
	return "", true
}

// agent picks the agent to send as, which a gateway that has several must be told:
// the one bound to the account, or else the default one, or else the first.
func (s openClawSettings) agent(channel, account string) string {
	agents := s.Tables("agents.list")
	for _, id := range s.Names("agents.entries") {
		agents = append(agents, fact.Settings{"id": id, "default": s.Value("agents.entries." + id + ".default")})
	}
	if len(agents) < 2 {
		return ""
	}
	account = s.account(channel, account)
	for _, binding := range s.Tables("bindings") {
		bound := cmp.Or(binding.Text("match.accountId"), "default")
		if binding.Text("match.channel") == channel && binding.Value("match.peer") == nil && (bound == account || bound == "*") {
			return binding.Text("agentId")
		}
	}
	marked := slices.IndexFunc(agents, func(agent fact.Settings) bool { return agent["default"] == true })
	return agents[max(marked, 0)].Text("id")
}

// account names the account that OpenClaw would use on a channel when it is given that one, or none.
func (s openClawSettings) account(channel, account string) string {
	key, first := "channels."+channel, ""
	accounts := s.Table(key + ".accounts")
	if len(accounts) > 0 && accounts["default"] == nil && s.Value(key+".botToken") == nil {
		first = slices.Min(slices.Collect(maps.Keys(accounts)))
	}
	return cmp.Or(account, s.Text(key+".defaultAccount"), first, "default")
}

// bot returns the token of a Telegram account, or "", and the Bot API's address if it is not the usual one.
func (s openClawSettings) bot(account string) (token, apiRoot string) {
	const channel = "channels.telegram"
	account = s.account(config.KindTelegram, account)
	own := channel + ".accounts." + account
	token = s.botToken(own)
	if account == "default" {
		token = cmp.Or(token, s.botToken(channel), s.variable(botTokenVariable))
	}
	return token, strings.TrimRight(cmp.Or(s.resolve(own+".apiRoot"), s.resolve(channel+".apiRoot")), "/")
}

func (s openClawSettings) botToken(table string) string {
	file := s.resolve(table + ".tokenFile")
	if file == "" {
		return s.resolve(table + ".botToken")
	}
	file, _ = config.Absolute(file, install.Home(profile.OpenClaw))
	text, _ := textfile.Read(file) // with no token, the caller asks for token_file
	return strings.TrimSpace(string(text))
}

// OpenClawAddress returns where OpenClaw's own settings put its gateway, and whether it speaks plain HTTP there.
func OpenClawAddress(cfg *config.Config) (address string, plainHTTP bool) {
	settings := readOpenClawSettings(cfg)
	return settings.address(), settings.servesPlainHTTP()
}

// NeedsShellSecret reports whether a route finds its secret only in this process's environment.
func NeedsShellSecret(cfg *config.Config, to config.Gateway) bool {
	settings := readOpenClawSettings(cfg)
	secret := func(unattended bool) (secret string) {
		settings.unattended = unattended
		switch to.Kind {
		case config.KindOpenClaw:
			secret, _ = settings.secret()
		case config.KindTelegram:
			secret, _ = settings.bot(to.Account)
		}
		return secret
	}
	return to.TokenFile == "" && secret(false) != "" && secret(true) == ""
}

// OwnChat returns the Telegram chat that a gateway's own settings name as its owner's, or "".
func OwnChat(kind string) string {
	if kind == config.KindHermes {
		return readDotenv(install.Home(profile.Hermes))["TELEGRAM_HOME_CHANNEL"]
	}
	allowed, _ := readOpenClawSettings(&config.Config{}).Value("channels.telegram.allowFrom").([]any)
	if len(allowed) != 1 {
		return ""
	}
	if number, ok := allowed[0].(float64); ok {
		return strconv.FormatInt(int64(number), 10)
	}
	return regexp.MustCompile(`\b\d+$`).FindString(fmt.Sprint(allowed[0]))
}
