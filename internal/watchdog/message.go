package watchdog

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"observe/internal/config"
	"observe/internal/fact"
	"observe/internal/outbox"
	"observe/internal/store"
	"observe/internal/words"
)

// parcelPrefix starts the id of each of the watchdog's messages in the outbox.
const parcelPrefix = "watchdog-"

type message struct {
	headline, context string
	items             []string
}

func (m *message) post(tx *store.Tx, now time.Time) error {
	parcels, err := tx.Parcels()
	if err != nil {
		return err
	}
	stem := parcelPrefix + now.Format("20060102T150405")
	id := stem
	for n := 2; slices.ContainsFunc(parcels, func(p fact.Parcel) bool { return p.ID == id }); n++ {
		id = fmt.Sprint(stem, "-", n)
	}
	return outbox.Add(tx, id, fact.Digest{Headline: m.headline, Context: m.context, Items: m.items}, now)
}

func (w *Watch) say(id string, with words.With) string {
	return w.Config.Language.Say("watchdog."+id, with)
}

func (w *Watch) stamp(t time.Time) string { return t.In(w.Config.Zone).Format("2006-01-02 15:04") }

// length words a length of time in its largest fitting unit.
func (w *Watch) length(d time.Duration) string {
	unit, size := "days", 24*time.Hour
	switch {
	case d < 2*time.Minute:
		unit, size = "seconds", time.Second
	case d < 2*time.Hour:
		unit, size = "minutes", time.Minute
	case d < 48*time.Hour:
		unit, size = "hours", time.Hour
	}
	return w.say(unit, words.With{"Count": max(1, int(d/size))})
}

// outageLine says how and when the outage began, and which version was running.
func (g *guard) outageLine() string {
	id := "died"
	if g.Outage.Hung {
		id = "hung"
	}
	line := g.say(id, words.With{"At": g.stamp(g.Outage.DownAt)})
	if g.Outage.Version != "" {
		line += " · " + g.say("version", words.With{"Version": g.Outage.Version})
	}
	return line
}

func (g *guard) back(isReady bool) *message {
	m := &message{
		headline: g.say("back", words.With{"Name": title(g.w), "Length": g.length(g.Outage.UpAt.Sub(g.Outage.DownAt))}),
		context:  g.outageLine(),
	}
	if g.Outage.Restarts > 0 {
		m.context += " · " + g.say("restarts", words.With{"Count": g.Outage.Restarts})
	}
	if !isReady {
		m.items = []string{g.say("not_ready", nil)}
	}
	return m
}

func (g *guard) staysDown(why obstacle) *message {
	with := words.With{"At": g.stamp(g.RetryAt)}
	if why == capped {
		with["Count"] = len(g.Restarts)
	}
	return &message{
		headline: g.say("down", words.With{"Name": title(g.w)}),
		context:  g.outageLine(),
		items:    []string{g.say(string(why), with)},
	}
}

func (g *guard) stillStarting() *message {
	return &message{headline: g.say("still_starting", words.With{"Name": title(g.w), "Length": g.length(g.now().Sub(g.Since))})}
}

func (g *guard) unchecked() *message {
	return &message{headline: g.say("unchecked", words.With{"Name": title(g.w)}), context: g.say("see_dry_run", nil)}
}

// deliver sends the outbox if it holds a message of the watchdog's. It passes
// over a route whose gateway is down, since a hung one would swallow the message.
// Only a fresh message that cannot leave is an error: gateways switch off a job that keeps failing.
func (w *Watch) deliver(ctx context.Context, fresh bool) error {
	route, waiting := &w.Config.Gateway, false
	err := w.Store.View(func(tx *store.Tx) error {
		parcels, err := tx.Parcels()
		waiting = slices.ContainsFunc(parcels, func(p fact.Parcel) bool {
			return strings.HasPrefix(p.ID, parcelPrefix) && p.DueAt(w.now())
		})
		if err != nil || !waiting {
			return err
		}
		summaries, err := Summaries(w.Config, tx, w.now())
		for i, s := range summaries {
			if route != nil && s.DownSince != nil && carries(w.Config.Watchdogs[i], *route) {
				route = route.Fallback
			}
		}
		return err
	})
	if err != nil || !waiting {
		return err
	}
	err = errors.New("the message stays in the outbox, since its route is the gateway that is down; [gateway.fallback] would give it another")
	if route != nil {
		rerouted := *w.Config
		rerouted.Gateway = *route
		err = outbox.Deliver(ctx, &rerouted, w.Store, w.now(), w.Stdout)
	}
	if !fresh {
		return nil // the outbox keeps the cause, and `observe status` shows it
	}
	return err
}

// carries reports whether a route needs the watched gateway to be running.
func carries(w config.Watchdog, route config.Gateway) bool {
	if w.Kind != route.Kind || route.Kind == config.KindHermes && route.URL == "" { // `hermes send` needs no gateway
		return false
	}
	if w.Kind != config.KindOpenClaw || w.HealthURL == "" || route.URL == "" {
		return w.Name == w.Kind || w.Kind == config.KindHkclaw
	}
	watched, _ := url.Parse(w.HealthURL) // the config has checked both
	routed, _ := url.Parse(route.URL)
	return watched.Port() == routed.Port()
}
