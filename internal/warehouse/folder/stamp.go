package folder

import (
	"fmt"
	"time"
)

// coarsestClock is the longest time within which a file system may date two changes alike.
const coarsestClock = 2 * time.Second

// Stamp changes when a file comes to, or leaves, a folder that holds tables. It is "" just after that.
func (c *Catalog) Stamp() string {
	last := c.last.Load()
	if last == nil {
		last = c.reread()
	}
	var sum int64
	for dir := range last.folders {
		changed := modified(dir)
		if time.Since(changed) < coarsestClock {
			return ""
		}
		sum += changed.UnixMicro()
	}
	return fmt.Sprint(len(last.folders), " ", sum)
}
