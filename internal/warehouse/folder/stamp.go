package folder

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// coarsestClock is the longest time within which a file system may date two changes alike.
const coarsestClock = 2 * time.Second

// Stamp notes when each folder that holds tables was changed. It is nil just after a change.
func (c *Catalog) Stamp() warehouse.Stamp {
	last := c.last.Load()
	if last == nil || !last.isCurrent() {
		last = c.reread()
	}
	type dated struct {
		dir     string
		scope   rules.Scope
		changed time.Time
	}
	var folders []dated
	for dir, changed := range last.folders {
		if last.readAt.Sub(changed) < coarsestClock {
			return nil
		}
		folder := dated{dir, rules.Scope{Catalog: c.name}, changed}
		if dir != c.root {
			folder.scope.Schema = filepath.Base(dir)
		}
		folders = append(folders, folder)
	}
	return func(_ context.Context, in []rules.Scope) bool {
		return !slices.ContainsFunc(folders, func(folder dated) bool {
			return slices.ContainsFunc(in, folder.scope.Overlaps) && !modified(folder.dir).Equal(folder.changed)
		})
	}
}
