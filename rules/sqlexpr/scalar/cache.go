package scalar

import (
	"sync"
	"sync/atomic"
)

// remembered keeps what read makes of each text, as a pattern or schema is the same on most rows.
// It starts afresh when it is full.
func remembered[T any](read func(string) (T, error)) func(string) (T, error) {
	const most = 256
	var known sync.Map
	var size atomic.Int64
	return func(text string) (T, error) {
		if found, ok := known.Load(text); ok {
			return found.(T), nil
		}
		made, err := read(text)
		if err == nil {
			if size.Add(1)%most == 0 {
				known.Clear()
			}
			known.Store(text, made)
		}
		return made, err
	}
}
