package main

import (
	"context"
	"fmt"
	"os"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

type tokenCommand struct {
	Create tokenCreateCommand `cmd:"" help:"Print a new bearer token for the API."`
}

type tokenCreateCommand struct {
	stateFlags
	User  string   `required:"" placeholder:"EMAIL" help:"Whom the token acts as."`
	Group []string `sep:"none" placeholder:"NAME" help:"A group that the token belongs to. Repeat it for more."`
}

func (t tokenCreateCommand) Run(ctx context.Context, terminal console) error {
	if _, err := os.Stat(t.State); err != nil && t.State == defaultState {
		fmt.Fprintf(terminal.err, "This makes a new state in %s. For a studio that runs elsewhere, give its --state.\n", defaultState)
	}
	stored, err := openState(ctx, t.State)
	if err != nil {
		return err
	}
	defer stored.Close()
	token, err := studio.OperatorToken(ctx, stored.State, rules.Person{Email: t.User, Groups: t.Group})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(terminal.out, token)
	return err
}
