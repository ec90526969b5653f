package warehouse

import "context"

// Streamer is an Engine whose Query holds a whole result in memory, and which has a slower way
// that does not.
type Streamer interface {
	// Stream is Query for a result of any size.
	Stream(ctx context.Context, statement string, each func(Scanner) error) error
}
