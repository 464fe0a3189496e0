package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func onUsageError(c *cli.Context, err error, _ bool) error {
	return usagef("%w; see `%s --help`", err, c.Command.HelpName)
}

func notACommand(c *cli.Context, name string) error {
	return usagef("%q is not a command; see `%s --help`", name, c.Command.HelpName)
}

// showHelp is the action of a command that only has subcommands.
func showHelp(c *cli.Context) error {
	if c.Args().Present() {
		return notACommand(c, c.Args().First())
	}
	return cli.ShowSubcommandHelp(c)
}

// prepare gives every command --config and the same treatment of mistakes.
// A command takes arguments only if its ArgsUsage names them.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.Flags = append(command.Flags, configFlag())
		command.OnUsageError = onUsageError
		command.HideHelpCommand = true
		prepare(command.Subcommands)
		action := command.Action
		switch {
		case action == nil:
			command.Action = showHelp
		case command.ArgsUsage == "":
			command.Action = func(c *cli.Context) error {
				if c.Args().Present() {
					return usagef("stray argument %q; see `%s --help`", c.Args().First(), c.Command.HelpName)
				}
				return action(c)
			}
		}
	}
}
