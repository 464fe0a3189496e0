package main

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// helpCommand is another way to write --help. The library's own leaves out
// a command's subcommands, and treats mistakes in its own way.
func helpCommand() *cli.Command {
	return &cli.Command{
		Name:        "help",
		Aliases:     []string{"h"},
		Usage:       "list the commands, or explain one",
		ArgsUsage:   "[COMMAND...]",
		Description: "Example: observe help backup import",
		Action: func(c *cli.Context) error {
			command := &cli.Command{Subcommands: c.App.Commands}
			for _, name := range c.Args().Slice() {
				if command = command.Command(name); command == nil {
					return notACommand(c.Lineage()[1], name)
				}
			}
			return c.App.RunContext(c.Context, slices.Concat([]string{c.App.Name}, c.Args().Slice(), []string{"--help"}))
		},
	}
}
