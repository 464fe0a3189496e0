package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

// The scripts ask `observe completion words` what may come next. urfave/cli's own
// way appends a flag to the half-typed command, and runs that command if it holds a "--".
const (
	bashScript = `_observe() {
  COMPREPLY=($(compgen -W "$(observe completion words -- "${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _observe observe
`
	zshScript = "autoload -U +X bashcompinit && bashcompinit\n" + bashScript
)

func completionCommand() *cli.Command {
	shell := func(name, setup string, script func(*cli.App) (string, error)) *cli.Command {
		return &cli.Command{
			Name: name, Usage: "print the script for " + name, Description: "Example: " + setup,
			Action: func(c *cli.Context) error {
				text, err := script(c.App)
				fmt.Fprint(c.App.Writer, text)
				return err
			},
		}
	}
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a script that completes commands and flags in your shell",
		Description: `Example: eval "$(observe completion bash)"`,
		Subcommands: []*cli.Command{
			shell("bash", `eval "$(observe completion bash)"`, func(*cli.App) (string, error) { return bashScript, nil }),
			shell("zsh", `eval "$(observe completion zsh)"`, func(*cli.App) (string, error) { return zshScript, nil }),
			shell("fish", "observe completion fish | source", (*cli.App).ToFishCompletion),
			{Name: "words", Hidden: true, ArgsUsage: "TYPED...", Action: printNextWords},
		},
	}
}

// printNextWords lists the verbs and flags that may follow the words typed so far.
func printNextWords(c *cli.Context) error {
	at := &cli.Command{Subcommands: c.App.Commands, Flags: c.App.Flags}
	for _, word := range c.Args().Slice() {
		if below := at.Command(word); below != nil {
			at = below
		}
	}
	for _, verb := range at.VisibleCommands() {
		fmt.Fprintln(c.App.Writer, verb.Name)
	}
	for _, flag := range at.VisibleFlags() {
		fmt.Fprintln(c.App.Writer, "--"+flag.Names()[0])
	}
	return nil
}
