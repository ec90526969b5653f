// Command dqstudio is the data-quality studio: a web app, an API and a command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// Exit statuses.
const (
	exitFine  = 0
	exitNo    = 1
	exitUsage = 2
)

// errAnswerIsNo ends a command that worked and has printed its negative answer.
var errAnswerIsNo = errors.New("the answer is no")

// console is where a command writes: results to out, everything else to err.
type console struct{ out, err io.Writer }

// commands lists the subcommands. Each has a method Run(context.Context, console) error.
type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Serve    serveCommand    `cmd:"" help:"Start the web app and its API."`
	Token    tokenCommand    `cmd:"" help:"Manage API tokens."`
	State    stateCommand    `cmd:"" help:"Back up, restore or move the studio's own data."`
	Check    checkCommand    `cmd:"" help:"Run a DQX checks file on a table."`
	Profile  profileCommand  `cmd:"" help:"Print the statistics of a table's columns."`
	Suggest  suggestCommand  `cmd:"" help:"Print a DQX checks file, from a table's profile or from a description."`
	Contract contractCommand `cmd:"" help:"Validate, run, compare and convert data contracts."`
	Schema   schemaCommand   `cmd:"" help:"Print SQL, a dictionary and rules from table schemas."`
	Pipeline pipelineCommand `cmd:"" help:"Check, lower and migrate Lakeflow pipeline specs."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], console{os.Stdout, os.Stderr})
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, terminal console) int {
	helped := false
	parser := kong.Must(&commands{},
		kong.Name("dqstudio"),
		kong.Description("Write, try, review and export data-quality rules. To look around, run: dqstudio serve --demo"),
		kong.Vars{"defaultState": defaultState, "version": describeVersion()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(terminal.out, terminal.err),
		kong.Exit(func(int) { helped = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(terminal),
	)
	if len(args) == 0 {
		parser.Stdout = terminal.err
		_, _ = parser.Parse([]string{"--help"}) // it goes on to miss the command
		return exitUsage
	}
	command, err := parser.Parse(args)
	if helped {
		return exitFine
	}
	if err != nil {
		err = fmt.Errorf("%w (see dqstudio --help)", err)
	} else {
		err = command.Run()
	}
	switch {
	case err == nil:
		return exitFine
	case errors.Is(err, errAnswerIsNo):
		return exitNo
	default:
		fmt.Fprintln(terminal.err, "dqstudio:", err)
		return exitUsage
	}
}
