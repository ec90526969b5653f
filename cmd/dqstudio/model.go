package main

import (
	"fmt"
	"os"
	"regexp"
	"time"

	"dqstudio/internal/assist"
	"dqstudio/internal/workspace"
)

// modelKeyVariable has no flag, so that the key shows in no list of processes.
const modelKeyVariable = "DQ_LLM_API_KEY"

type modelFlags struct {
	Endpoint string        `name:"llm-endpoint" env:"DQX_LLM_ENDPOINT" placeholder:"NAME|URL" help:"A Databricks serving endpoint, or the address of an OpenAI-compatible API, whose key is read from DQ_LLM_API_KEY. Without one, the built-in reader is used."`
	Name     string        `name:"llm-model" env:"DQ_LLM_MODEL" placeholder:"NAME" help:"The model to ask for, where the API has several."`
	Timeout  time.Duration `name:"llm-timeout" env:"DQ_LLM_TIMEOUT" default:"2m" help:"How long to wait for each reply."`
}

var endpointName = regexp.MustCompile(`^\w[\w-]*$`)

// model returns nil if none is named. A serving endpoint is in the app's workspace or, where that is
// nil, in the one that the environment names.
func (f modelFlags) model(home *workspace.Workspace) (_ *assist.Model, err error) {
	if unlessOff(f.Endpoint) == "" {
		return nil, nil
	}
	if !endpointName.MatchString(f.Endpoint) {
		return assist.New(assist.Config{URL: f.Endpoint, Name: f.Name, Key: os.Getenv(modelKeyVariable), Timeout: f.Timeout})
	}
	if home == nil {
		if home, err = workspace.New(workspace.Config{}); err != nil {
			return nil, fmt.Errorf("the serving endpoint %s needs a Databricks workspace: %w", f.Endpoint, err)
		}
	}
	return assist.New(assist.Config{URL: home.Host() + "/serving-endpoints/" + f.Endpoint + "/invocations", Client: home.AppClient(), Timeout: f.Timeout})
}
