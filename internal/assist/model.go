// Package assist asks a language model for rules, and trusts nothing that it says.
package assist

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"dqstudio/rules"
)

// Config says where a model is.
type Config struct {
	// URL is a Databricks endpoint's …/invocations, or the base of an OpenAI-compatible API.
	URL string
	// Name is the model's, for a server that has several. Key is sent as a bearer token.
	Name, Key string
	// Client may sign requests itself. Nil is a plain one.
	Client *http.Client
	// Timeout bounds each reply.
	Timeout time.Duration
}

// Model is a chat model behind the OpenAI protocol, which Databricks serves too.
type Model struct {
	config Config
	label  string
}

// New checks the configuration, without calling the model.
func New(config Config) (*Model, error) {
	address, err := url.Parse(config.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return nil, errors.New("the model's endpoint is an http:// or https:// address, or the name of a serving endpoint on Databricks")
	}
	label := cmp.Or(config.Name, address.Host)
	switch path := strings.TrimSuffix(address.Path, "/"); {
	case strings.HasSuffix(path, "/invocations"):
		parts := strings.Split(path, "/")
		label = parts[len(parts)-2]
	case path == "":
		address = address.JoinPath("v1/chat/completions")
	case !strings.HasSuffix(path, "/chat/completions"):
		address = address.JoinPath("chat/completions")
	}
	client := *cmp.Or(config.Client, http.DefaultClient)
	// A signing client would sign a request to wherever it was sent on to.
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	config.URL, config.Client, config.Timeout = address.String(), &client, cmp.Or(config.Timeout, 2*time.Minute)
	return &Model{config, label}, nil
}

// Name is what pages call the model. It holds no secret.
func (m *Model) Name() string { return m.label }

type chatRequest struct {
	Model       string    `json:"model,omitempty"`
	Messages    []message `json:"messages"`
	MaxTokens   int       `json:"max_tokens,omitempty"`
	Temperature *float64  `json:"temperature,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// content is a reply's text, which reasoning models send as a list of blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Type, Text string }
	if json.Unmarshal(data, &blocks) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, block := range blocks {
		if block.Type == "text" {
			*c += content(block.Text)
		}
	}
	return nil
}

const (
	mostReplyTokens = 4000
	mostReplyBytes  = 1 << 20
)

// chat returns the model's next message. Its errors are for users, and quote neither the address nor the server.
func (m *Model) chat(ctx context.Context, messages []message) (string, error) {
	limited, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	request := chatRequest{Model: m.config.Name, Messages: messages, MaxTokens: mostReplyTokens, Temperature: new(0.0)}
	body, status, err := m.post(limited, request)
	if status == http.StatusBadRequest { // Reasoning models refuse a temperature, and some refuse max_tokens.
		body, status, err = m.post(limited, chatRequest{Model: m.config.Name, Messages: messages})
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && limited.Err() != nil:
		return "", m.trouble("did not answer within %s", m.config.Timeout)
	case err != nil:
		return "", m.trouble("could not be reached")
	case status != http.StatusOK:
		return "", m.trouble("%s (HTTP %d)", cmp.Or(refusals[status], "failed"), status)
	}
	var reply struct {
		Choices []struct {
			Message      struct{ Content content }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return "", m.trouble("sent something that is not a chat reply")
	} else if reply.Choices[0].FinishReason == "length" {
		return "", m.trouble("ran out of room for its reply, so ask for fewer rules at once")
	}
	return string(reply.Choices[0].Message.Content), nil
}

var refusals = map[int]string{
	http.StatusBadRequest:      "refused the request, which may be longer than its context",
	http.StatusUnauthorized:    "did not accept the studio's key",
	http.StatusForbidden:       "does not let the studio use it",
	http.StatusNotFound:        "was not found at its endpoint",
	http.StatusTooManyRequests: "is busy",
}

func (m *Model) trouble(format string, args ...any) error {
	return rules.Errorf(rules.ErrBusy, "The language model %s %s. Try again, or use the built-in reader.", m.label, fmt.Sprintf(format, args...))
}

func (m *Model) post(ctx context.Context, chat chatRequest) (body []byte, status int, err error) {
	payload, err := json.Marshal(chat)
	if err != nil {
		return nil, 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.config.URL, bytes.NewReader(payload))
	if err != nil {
		return nil, 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+m.config.Key)
	}
	response, err := m.config.Client.Do(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, mostReplyBytes))
	return body, response.StatusCode, err
}
