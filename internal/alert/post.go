package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"
)

// post sends JSON. A webhook's address is a secret, and its answer may repeat it, so an error holds neither.
func (s *Sender) post(ctx context.Context, address string, payload any, sign func(http.Header, []byte)) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "https" && request.URL.Scheme != "http" {
		return &Refusal{Reason: "the channel's address is not an https:// or http:// URL"}
	}
	request.Header.Set("Content-Type", "application/json")
	if sign != nil {
		sign(request.Header, body)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return &Refusal{Reason: unreachable(err)}
	}
	defer response.Body.Close()
	status := response.StatusCode
	if status >= http.StatusOK && status < http.StatusMultipleChoices {
		return nil
	}
	seconds, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64)
	return &Refusal{
		Reason:     fmt.Sprintf("the receiver answered %d %s", status, http.StatusText(status)),
		Final:      status < http.StatusInternalServerError && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout,
		RetryAfter: time.Duration(seconds * float64(time.Second)),
	}
}

func unreachable(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the receiver's host name was not found"
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return "the receiver cannot be reached: " + call.Err.Error()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "the receiver did not answer within " + Timeout.String()
	}
	return "the connection to the receiver failed, or its certificate is not trusted"
}

// awaited has Discord answer only once it has saved a message. Otherwise it reports no failure to.
func awaited(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address // post refuses it
	}
	query := parsed.Query()
	query.Set("wait", "true")
	parsed.RawQuery = query.Encode()
	return parsed.String()
}
