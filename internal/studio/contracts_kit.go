package studio

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract/observakit"
)

const kitOrigin = "kit.yml"

// ApplyKit makes a kit.yml's schedule, channels and routes the studio's, in place of those of an earlier one.
func (c *Contracts) ApplyKit(ctx context.Context, kit observakit.Kit) error {
	if err := kit.Problems.Err(); err != nil {
		return err
	}
	if err := c.alerts.Import(ctx, kitOrigin, kit.Alerting, kit.Secrets); err != nil || !kit.Enabled || kit.Every == 0 {
		return err
	}
	return c.schedules.Ensure(ctx, kitOrigin, rules.Schedule{Name: "Contracts", Timing: rules.Timing{Every: kit.Every}, Scope: rules.RunScope{Kind: rules.KindContract}})
}

// ImportKit is ApplyKit for a file that an admin has sent, and returns what it could not take. Such
// a file reads only the variables that a channel may name.
func (c *Contracts) ImportKit(ctx context.Context, caller rules.Caller, data []byte) (observakit.Kit, error) {
	if err := caller.RequireAdmin(); err != nil {
		return observakit.Kit{}, err
	}
	kit, err := observakit.ReadKit(data, func(name string) string {
		if name == "ALERT_EMAIL_TO" || name == "SLACK_CHANNEL" || name == "DISCORD_MENTION" {
			return os.Getenv(name)
		} else if rules.IsAlertVariable(name) && os.Getenv(name) != "" {
			return "${" + name + "}" // It is set, and its value is not for a page.
		}
		return ""
	})
	if err != nil {
		return kit, err
	}
	warn := func(format string, args ...any) {
		kit.Problems = append(kit.Problems, rules.Problem{Warning: true, Message: fmt.Sprintf(format, args...)})
	}
	for _, name := range slices.Sorted(maps.Keys(kit.Secrets)) {
		warn("an address or a secret is written in the file, and is forgotten when the studio stops: put it in the environment variable %s, or start with --kit", name)
	}
	if kit.Folder != "" && c.folder.Path == "" {
		warn("contracts_dir is a folder of the server's: start the studio with --contracts %s, or with --kit", kit.Folder)
	}
	return kit, c.ApplyKit(ctx, kit)
}
