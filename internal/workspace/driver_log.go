package workspace

import (
	"bytes"
	"io"
	"log"

	"github.com/databricks/databricks-sql-go/logger"
)

func init() {
	// The driver logs the text of a failed statement, and errors that quote the rows.
	_ = logger.SetLogLevel("disabled")
	QuietDriver()
}

// QuietDriver keeps out of the standard log what net/http says whenever a warehouse refuses a request:
// the driver then returns both a response and an error, in a layer that no option replaces. The error
// itself reaches the user. Call it again after anything that sets that log's output.
func QuietDriver() { log.SetOutput(withoutDriverNoise{log.Writer()}) }

type withoutDriverNoise struct{ io.Writer }

func (w withoutDriverNoise) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("RoundTripper returned a response & error")) {
		return len(line), nil
	}
	return w.Writer.Write(line)
}
